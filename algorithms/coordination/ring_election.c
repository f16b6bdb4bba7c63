/* Chang and Roberts's election on a ring: a UID travels until it meets a larger one, so only the largest
 * comes home. */
#include "algorithms/coordination/shared/leader.h"

enum { ELECTION, ELECTED };

struct state {
    enum asynet_status status;
    int64_t leader_uid;
    bool participant;
    int64_t nominee; /* the last UID that it sent */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state),
    ASYNET_FIELD(struct state, leader_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION | ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, participant, ASYNET_BOOL, .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, nominee, ASYNET_MAYBE, .hidden = true));

struct candidate {
    int64_t uid;
};

static const struct asynet_record candidate_record =
    ASYNET_RECORD(struct candidate, ASYNET_FIELD(struct candidate, uid, ASYNET_INT, .forgeable = true));

struct settings {
    bool *initiators;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings, ASYNET_PER_NODE(struct settings, initiators, ASYNET_BOOL,
                                                   .help = "who calls an election", .initial = "all"));

/* Sends a UID on. On FIFO channels each is larger than the last that this node sent. One that is not is a
 * copy made by a faulty channel, and is dropped so that copies do not multiply. */
static void nominate(struct asynet_node *node, int64_t uid)
{
    struct state *state = asynet_state(node);

    if (state->participant && uid <= state->nominee)
        return;
    state->participant = true;
    state->nominee = uid;
    asynet_send(node, asynet_successor(node), ELECTION, &(struct candidate){uid});
}

/* Takes note of the leader, and passes the news on. It stops where it began, at a node that knows already. */
static void learn_and_announce(struct asynet_node *node, int64_t uid)
{
    struct state *state = asynet_state(node);

    if (state->status != ASYNET_UNKNOWN)
        return;
    state->status = uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    state->leader_uid = uid;
    if (asynet_successor(node) != ASYNET_NO_PORT)
        asynet_send(node, asynet_successor(node), ELECTED, &(struct candidate){uid});
}

static void start(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (asynet_successor(node) == ASYNET_NO_PORT)
        learn_and_announce(node, asynet_uid(node));
    else if (settings->initiators[asynet_self(node)])
        nominate(node, asynet_uid(node));
}

static void on_election(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct candidate *candidate = body;
    const struct state *state = asynet_state(node);

    if (candidate->uid > asynet_uid(node))
        nominate(node, candidate->uid);
    else if (candidate->uid == asynet_uid(node))
        learn_and_announce(node, candidate->uid);
    else if (!state->participant)
        nominate(node, asynet_uid(node));
}

static void on_elected(struct asynet_node *node, asynet_port from, const void *body)
{
    learn_and_announce(node, ((const struct candidate *)body)->uid);
}

/* Theorems. */

static int count_initiators(const struct asynet_run *run)
{
    const struct settings *settings = asynet_settings_of(run);
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += settings->initiators[id];
    return count;
}

static void configure(struct asynet_run *run, void *settings)
{
    if (!count_initiators(run))
        asynet_refuse(run, "initiators names no node, so no election would begin");
}

static void check_one_announcement(struct asynet_run *run)
{
    if (asynet_sent_of_type(run, ELECTED) > asynet_nodes(run))
        asynet_violated(run, "node %s announced, when one lap of announcements was already sent",
                        asynet_name(run, asynet_step(run)->node));
}

static void measure(struct asynet_run *run)
{
    int64_t n = asynet_nodes(run), worst = n * (n + 1) / 2 + n, initiators = count_initiators(run);

    if (n == 1)
        asynet_expect_messages(run, 0, 0, "a lone node's messages");
    else if (initiators == 1)
        asynet_expect_messages(run, 2 * n, 3 * n - 1, "2n to 3n - 1");
    else if (initiators == n)
        asynet_expect_messages(run, 3 * n - 1, worst, "3n - 1 to n(n + 1)/2 + n");
    else
        asynet_expect_messages(run, 2 * n, worst, "2n to n(n + 1)/2 + n");
}

static void report(struct asynet_run *run)
{
    int64_t n = asynet_nodes(run), hops = asynet_sent_of_type(run, ELECTION);
    asynet_id favourite = election_favourite(run);

    if (n == 1 || favourite == ASYNET_NO_NODE)
        return;
    asynet_blank_line(run);
    if (!election_leads(run, favourite) || hops < n) {
        asynet_say(run, "The largest UID, node %s's, has not come home: it must pass every node and link.",
                   asynet_name(run, favourite));
        return;
    }
    asynet_say(run, "Its UID went round in %s, and the announcement took %s.", asynet_count(run, n, "hop"),
               asynet_count(run, asynet_sent_of_type(run, ELECTED), "hop"));
    asynet_say(run, "With %s, smaller UIDs travelled %s before they met a larger one%s.",
               asynet_count(run, count_initiators(run), "initiator"), asynet_count(run, hops - n, "hop"),
               n > 2 && hops == n * (n + 1) / 2 ? ": the worst case" : "");
}

const struct asynet_algorithm ring_election = {
    .name = "ring-election",
    .summary = "UIDs go round a ring, and only the largest comes home",
    .idea =
        "An initiator sends its UID to its successor. A node forwards a larger UID than its own. It replaces "
        "a smaller one with its own if it has not yet taken part, and else drops it. The node whose UID "
        "comes back is elected, and announces that round the ring.",
    .cost = "With one initiator, 2n to 3n - 1 messages. With all, 3n - 1 to n(n + 1)/2 + n.",
    .source = "Chang and Roberts, 1979; Vaidya, CS 425: leader election",
    .sample = "ring:6",
    .model = {ASYNET_RING},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){[ELECTION] = {"election", on_election, &candidate_record},
                                             [ELECTED] = {"elected", on_elected, &candidate_record},
                                             {0}},
    .configure = configure,
    .start = start,
    .problem = &asynet_election_problem,
    .checks.properties =
        (const struct asynet_property[]){
            LEADER_KNOWN,
            {"one-announcement", "announcements take at most one lap", check_one_announcement, NULL, 0},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"Descending UIDs are the worst case: each travels all the way to the largest.",
             "-t ring:8 --uids descending", NULL, "28 hops before they met a larger one: the worst case"},
            {"Ascending ones are the best: all but the largest die after one hop.",
             "-t ring:8 --uids ascending", NULL, "smaller UIDs travelled 7 hops"},
            {"If the winner alone begins, it takes just two laps.", "-t ring:8 --set initiators=7", NULL,
             "16, within 16 to 23"},
            {"One crash breaks the ring.", "-t ring:8 --at '0ms crash 3'", "largest-uid-leads",
             "has not come home"},
            {0}},
};
