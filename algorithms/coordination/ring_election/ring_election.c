/* Chang and Roberts's election on a ring: a UID travels until it meets a larger one, so only the largest
 * comes home. */
#include "algorithms/coordination/ring_election/state.h"

static asynet_port predecessor(const struct asynet_node *node)
{
    return asynet_degree(node) - 1 - asynet_successor(node);
}

static bool is_alone(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    return asynet_degree(node) == 0 ||
           (state->dead[asynet_successor(node)] && state->dead[predecessor(node)]);
}

/* To the next live node. If the successor is dead, the only way there is backwards. */
static void pass_on(struct asynet_node *node, int type, int64_t uid)
{
    const struct state *state = asynet_state(node);
    asynet_port next = asynet_successor(node);

    if (state->epoch == 0)
        asynet_send(node, next, type, &(struct candidate){uid});
    else
        asynet_send(node, state->dead[next] ? predecessor(node) : next,
                    type == ELECTION ? NEW_ELECTION : NEW_ELECTED,
                    &(struct new_candidate){uid, state->epoch});
}

/* Sends a UID on. On FIFO channels each is larger than the last that this node sent. One that is not is a
 * copy made by a faulty channel, and is dropped so that copies do not multiply. */
static void nominate(struct asynet_node *node, int64_t uid)
{
    struct state *state = asynet_state(node);

    if (state->participant && uid <= state->nominee)
        return;
    state->participant = true;
    state->nominee = uid;
    pass_on(node, ELECTION, uid);
}

/* Takes note of the leader, and passes the news on. It stops where it began, at a node that knows already. */
static void learn_and_announce(struct asynet_node *node, int64_t uid)
{
    struct state *state = asynet_state(node);

    if (state->status != ASYNET_UNKNOWN)
        return;
    state->status = uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    state->leader_uid = uid;
    if (!is_alone(node))
        pass_on(node, ELECTED, uid);
}

static void hear_candidate(struct asynet_node *node, int64_t uid)
{
    const struct state *state = asynet_state(node);

    if (uid > asynet_uid(node))
        nominate(node, uid);
    else if (uid == asynet_uid(node))
        learn_and_announce(node, uid);
    else if (!state->participant)
        nominate(node, asynet_uid(node));
}

static void on_election(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    if (state->epoch == 0)
        hear_candidate(node, ((const struct candidate *)body)->uid);
}

static void on_elected(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct state *state = asynet_state(node);

    if (state->epoch == 0)
        learn_and_announce(node, ((const struct candidate *)body)->uid);
}

/* Repair. Neighbours watch each other's heartbeats. Any death may have swallowed a message, so whoever
 * notices one calls a new election, in an epoch above all that it has seen. The highest epoch thus loses
 * nothing. */

static void beat(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (!state->dead[port])
            asynet_send(node, port, HEARTBEAT, NULL);
    asynet_set_timer(node, BEAT, (settings->timeout_us + 1) / 2);
}

static void on_heartbeat(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (!state->dead[from])
        asynet_set_timer(node, SILENCE + from, settings->timeout_us);
}

static void enter_epoch(struct state *state, int64_t epoch)
{
    *state = (struct state){ASYNET_UNKNOWN, ASYNET_NONE, false, ASYNET_NONE, epoch, state->dead};
}

static void notice_death(struct asynet_node *node, asynet_port port)
{
    struct state *state = asynet_state(node);

    state->dead[port] = true;
    enter_epoch(state, state->epoch + 1);
    if (is_alone(node))
        learn_and_announce(node, asynet_uid(node));
    else
        nominate(node, asynet_uid(node));
}

static void on_first_silent(struct asynet_node *node)
{
    notice_death(node, 0);
}

static void on_second_silent(struct asynet_node *node)
{
    notice_death(node, 1);
}

/* A message that comes from the successor is going backwards, to the far side of the gap. */
static void receive_anew(struct asynet_node *node, asynet_port from, int type,
                         const struct new_candidate *candidate)
{
    struct state *state = asynet_state(node);

    if (state->dead[from] || candidate->epoch < state->epoch)
        return;
    if (candidate->epoch > state->epoch)
        enter_epoch(state, candidate->epoch);
    if (from == asynet_successor(node) && !state->dead[predecessor(node)])
        asynet_send(node, predecessor(node), type, candidate);
    else if (type == NEW_ELECTION)
        hear_candidate(node, candidate->uid);
    else
        learn_and_announce(node, candidate->uid);
}

static void on_new_election(struct asynet_node *node, asynet_port from, const void *body)
{
    receive_anew(node, from, NEW_ELECTION, body);
}

static void on_new_elected(struct asynet_node *node, asynet_port from, const void *body)
{
    receive_anew(node, from, NEW_ELECTED, body);
}

static void start(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    if (is_alone(node))
        learn_and_announce(node, asynet_uid(node));
    else if (settings->initiators[asynet_self(node)])
        nominate(node, asynet_uid(node));
    if (!settings->repair)
        return;
    beat(node);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        asynet_set_timer(node, SILENCE + port, settings->timeout_us);
}

const struct asynet_algorithm ring_election = {
    .name = "ring-election",
    .summary = "UIDs go round a ring, and only the largest comes home",
    .idea =
        "An initiator sends its UID to its successor. A node forwards a larger UID than its own. It replaces "
        "a smaller one with its own if it has not yet taken part, and else drops it. The node whose UID "
        "comes back is elected, and announces that round the ring. With repair=yes, a node whose neighbour falls silent calls a new election, and what cannot pass the gap goes back round to its other side. That tolerates crashes, if heartbeats beat the timeout and the live nodes stay connected.",
    .cost = "With one initiator, 2n to 3n - 1 messages. With all, 3n - 1 to n(n + 1)/2 + n.",
    .source = "Chang and Roberts, 1979; Vaidya, CS 425: leader election",
    .sample = "ring:6",
    .model = {ASYNET_RING, .tolerates = ASYNET_CRASHES_IF_REPAIR},
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [ELECTION] = {"election", on_election, &candidate_record},
            [ELECTED] = {"elected", on_elected, &candidate_record},
            [HEARTBEAT] = {"heartbeat", on_heartbeat, NULL, true},
            [NEW_ELECTION] = {"new-election", on_new_election, &new_candidate_record},
            [NEW_ELECTED] = {"new-elected", on_new_elected, &new_candidate_record},
            {0}},
    .timers = (const struct asynet_timer_type[]){[BEAT] = {"beat", beat, true},
                                                 [SILENCE] = {"first-silent", on_first_silent, true},
                                                 [SILENCE + 1] = {"second-silent", on_second_silent, true},
                                                 {0}},
    .configure = ring_election_configure,
    .start = start,
    .settled = ring_election_settled,
    .problem = &asynet_election_problem,
    .checks = {NULL, ring_election_properties, ring_election_measure, ring_election_report},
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
            {"With repair the ring closes over the gap.", "-t ring:8 --at '0ms crash 3' --set repair=yes",
             NULL, "Node 7 (UID 7) leads"},
            {"And when the leader dies, its neighbours call a new election.",
             "-t ring:8 --delay 10ms --at '1s crash 7' --set repair=yes", NULL, "Node 6 (UID 6) leads"},
            {"Two gaps make two rings, and each elects a leader.",
             "-t ring:8 --at '0ms crash 1' --at '0ms crash 5' --set repair=yes", "one-leader",
             "the live nodes stay connected"},
            {0}},
};
