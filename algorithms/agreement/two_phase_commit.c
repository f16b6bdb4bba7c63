/* Two-phase commit: the root gathers votes, and decides. Who has voted yes can only wait for that decision.
 */
#include "algorithms/common/problem.h"

enum { PREPARE, VOTE, DECISION, ACK, QUERY }; /* messages */
enum { GIVE_UP, ASK_AGAIN };                  /* timers */
enum { TIMED_OUT };                           /* notes */

struct state {
    enum { WORKING, COLLECTING, IN_DOUBT, ABORTED, COMMITTED } phase;
    int64_t decision;
    bool *yes_votes, *acks; /* at the coordinator */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state,
    ASYNET_FIELD(struct state, phase, ASYNET_ENUM,
                 .labels = ASYNET_LABELS("working", "collecting", "in-doubt", "aborted", "committed"),
                 .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION, .chosen = COMMITTED,
                 .stable = ASYNET_BY_SETTING),
    ASYNET_FIELD(struct state, decision, ASYNET_MAYBE, .stable = ASYNET_BY_SETTING),
    ASYNET_PER_PORT(struct state, yes_votes, ASYNET_BOOL), ASYNET_PER_PORT(struct state, acks, ASYNET_BOOL));

/* The body of a vote, and of the decision. */
struct verdict {
    int32_t commit;
};

static const struct asynet_record verdict_record =
    ASYNET_RECORD(struct verdict, ASYNET_FIELD(struct verdict, commit, ASYNET_INT, .forgeable = true));

struct settings {
    int64_t timeout_us;
    bool stable;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(
        struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS, .most = 3600000 * ASYNET_MS,
        .help =
            "the wait for a prepare or for the votes; a node in doubt asks after twice this; default 2d + 200ms"),
    ASYNET_FIELD(struct settings, stable, ASYNET_BOOL, .initial = "yes",
                 .help = "keep votes and the decision over a restart"));

static int64_t timeout_us(const struct asynet_node *node)
{
    return ((const struct settings *)asynet_settings(node))->timeout_us;
}

static void tell_decision(struct asynet_node *node, asynet_port port)
{
    const struct state *state = asynet_state(node);

    asynet_send(node, port, DECISION, &(struct verdict){state->decision == ASYNET_COMMIT});
}

/* The coordinator stores its decision before any other node can hear of it. */
static void decide(struct asynet_node *node, bool commit)
{
    struct state *state = asynet_state(node);

    state->phase = commit ? COMMITTED : ABORTED;
    state->decision = commit ? ASYNET_COMMIT : ASYNET_ABORT;
    asynet_cancel_timer(node, GIVE_UP);
    asynet_cancel_timer(node, ASK_AGAIN);
    for (asynet_port port = 0; asynet_is_root(node) && port < asynet_degree(node); port++)
        tell_decision(node, port);
}

/* Safe for a coordinator that has not decided, and for a participant that has not voted. */
static void give_up(struct asynet_node *node)
{
    asynet_note(node, TIMED_OUT, NULL);
    decide(node, false);
}

/* The coordinator. */

static void commit_if_unanimous(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (!state->yes_votes[port])
            return;
    decide(node, true);
}

static void call_vote(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (!asynet_input(node)) {
        decide(node, false);
        return;
    }
    state->phase = COLLECTING;
    asynet_set_timer(node, GIVE_UP, timeout_us(node));
    asynet_send_all(node, PREPARE, NULL);
    commit_if_unanimous(node);
}

static void on_vote(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct verdict *vote = body;
    struct state *state = asynet_state(node);

    if (state->phase != COLLECTING)
        return;
    state->yes_votes[from] = vote->commit;
    if (vote->commit)
        commit_if_unanimous(node);
    else
        decide(node, false);
}

static void on_query(struct asynet_node *node, asynet_port from, const void *body)
{
    if (((const struct state *)asynet_state(node))->decision != ASYNET_NONE)
        tell_decision(node, from);
}

/* With all of these, a database could forget the transaction. */
static void on_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    ((struct state *)asynet_state(node))->acks[from] = true;
}

/* A participant. */

/* A yes is a promise to commit if told to, so it is stored before it is sent. */
static void on_prepare(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->phase == WORKING && asynet_input(node)) {
        state->phase = IN_DOUBT;
        asynet_cancel_timer(node, GIVE_UP);
        asynet_set_timer(node, ASK_AGAIN, 2 * timeout_us(node));
    } else if (state->phase == WORKING) {
        decide(node, false);
    }
    asynet_send(node, from, VOTE, &(struct verdict){state->phase != ABORTED});
}

static void on_decision(struct asynet_node *node, asynet_port from, const void *body)
{
    if (((const struct state *)asynet_state(node))->decision == ASYNET_NONE)
        decide(node, ((const struct verdict *)body)->commit);
    asynet_send(node, from, ACK, NULL);
}

static void ask_again(struct asynet_node *node)
{
    asynet_send(node, asynet_port_to(node, asynet_root(node)), QUERY, NULL);
    asynet_set_timer(node, ASK_AGAIN, 2 * timeout_us(node));
}

/* After a restart a node goes on from its stored phase. A coordinator that had not decided has lost the
 * votes, and aborts. */
static void start(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    if (asynet_is_root(node) && state->phase == WORKING)
        call_vote(node);
    else if (asynet_is_root(node))
        decide(node, state->phase == COMMITTED);
    else if (state->phase == WORKING)
        asynet_set_timer(node, GIVE_UP, timeout_us(node));
    else if (state->phase == IN_DOUBT)
        ask_again(node);
}

/* Theorems. */

static void configure(struct asynet_run *run, void *values)
{
    struct settings *settings = values;

    if (!settings->timeout_us)
        settings->timeout_us = 2 * asynet_largest_delay(run) + 200 * ASYNET_MS;
    if (asynet_degree(asynet_node(run, asynet_root_of(run))) < asynet_nodes(run) - 1)
        asynet_refuse(run,
                      "the root coordinates, and needs a link to every node, as in star:5 or complete:5");
}

static bool is_in_doubt(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && ((const struct state *)asynet_state_of(run, id))->phase == IN_DOUBT;
}

/* Asking again is of use only where the coordinator can answer. */
static bool settled(struct asynet_run *run)
{
    asynet_id root = asynet_root_of(run);

    for (asynet_id id = 0;
         asynet_is_up(run, root) && !asynet_is_byzantine(run, root) && id < asynet_nodes(run); id++)
        if (is_in_doubt(run, id) && !asynet_is_byzantine(run, id) &&
            !asynet_is_cut(run, id, asynet_port_to(asynet_node(run, id), root)))
            return false;
    return true;
}

static void check_unblocked(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && asynet_read(run, id, "decision") == ASYNET_NONE)
            asynet_violated(run,
                            is_in_doubt(run, id)
                                ? "node %s voted yes, and is blocked without the decision of %s"
                                : "node %s never decided, with %s as the coordinator",
                            asynet_name(run, id), asynet_name(run, asynet_root_of(run)));
}

static void measure(struct asynet_run *run)
{
    asynet_id root = asynet_root_of(run);
    int64_t others = asynet_nodes(run) - 1;
    int timeouts, blocked = 0;
    const struct asynet_note *notes = asynet_notes(run, &timeouts);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        blocked += is_in_doubt(run, id);
    asynet_fact(run, "in_doubt", blocked);
    if (blocked && !asynet_is_up(run, root) && asynet_came_to_rest(run))
        asynet_assumption_broken(run, "a crashed coordinator comes back, but node %s stayed down",
                                 asynet_name(run, root));
    if (timeouts && !asynet_faulty_nodes(run))
        asynet_assumption_broken(run, "messages beat the timeout, but node %s waited in vain",
                                 asynet_name(run, notes[0].node));
    if (timeouts || asynet_sent_of_type(run, QUERY))
        return;
    if (asynet_input(asynet_node(run, root)))
        asynet_expect_messages(run, 4 * others, 4 * others, "3(n - 1), and n - 1 acks");
    else
        asynet_expect_messages(run, 2 * others, 2 * others, "n - 1 aborts, and n - 1 acks");
}

static void report(struct asynet_run *run)
{
    int timeouts;
    const struct asynet_note *notes = asynet_notes(run, &timeouts);

    if (timeouts)
        asynet_say(run, "At %s node %s stopped waiting for %s, and aborted.",
                   asynet_duration(run, notes[0].time_us), asynet_name(run, notes[0].node),
                   notes[0].node == asynet_root_of(run) ? "the votes" : "a prepare");
    if (asynet_sent_of_type(run, QUERY))
        asynet_say(run, "Nodes in doubt asked for the decision %s.",
                   asynet_count(run, asynet_sent_of_type(run, QUERY), "time"));
}

#define WILLING "-t star:4 --delay 10ms --inputs 1,1,1,1"

const struct asynet_algorithm two_phase_commit = {
    .name = "two-phase-commit",
    .summary = "all commit or all abort, though nodes restart; but a dead coordinator blocks the rest",
    .idea =
        "The root asks all to prepare. A node whose input is 0 votes no and aborts. Any other stores its yes, sends it, and is then in doubt: "
        "it may neither commit nor abort by itself. The root commits if all votes are yes, aborts at a no or a timeout, "
        "stores that, and tells all. A node in doubt asks again until it is told.",
    .cost = "3(n - 1) messages in three delays, and n - 1 acks.",
    .source = "Gray, Notes on Data Base Operating Systems, 1978; Lynch, Distributed Algorithms",
    .sample = "star:5",
    .model =
        {ASYNET_UNDIRECTED, ASYNET_TIMEOUTS, ASYNET_CRASHES | ASYNET_RESTARTS_IF_STABLE | ASYNET_RAW_CHANNEL,
         "a link from the root to every node; that messages beat the timeout, but only in order to commit; and that a crashed coordinator comes back, but only in order to end"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[PREPARE] = {"prepare", on_prepare},
                                                     [VOTE] = {"vote", on_vote, &verdict_record},
                                                     [DECISION] = {"decision", on_decision, &verdict_record},
                                                     [ACK] = {"ack", on_ack},
                                                     [QUERY] = {"query", on_query, .background = true},
                                                     {0}},
    .timers = (const struct asynet_timer_type[]){[GIVE_UP] = {"give-up", give_up},
                                                 [ASK_AGAIN] = {"ask-again", ask_again, .background = true},
                                                 {0}},
    .notes = (const struct asynet_note_type[]){[TIMED_OUT] = {"timeout"}, {0}},
    .inputs_below = 20,
    .configure = configure,
    .start = start,
    .settled = settled,
    .problem = &asynet_atomic_commit_problem,
    .checks = {.properties =
                   (const struct asynet_property[]){{"not-blocked", "in the end every live node has decided",
                                                     NULL, check_unblocked, ASYNET_LIVENESS},
                                                    {0}},
               .measure = measure,
               .report = report},
    .experiments =
        (const struct asynet_experiment[]){
            {"One no aborts all.", "-t star:4 --inputs 1,1,0,1", NULL, "All 4 nodes aborted"},
            {"The coordinator crashes after the votes. All said yes, and none may decide.",
             WILLING " --at '15ms crash 0'", "not-blocked", "3 live nodes did not decide"},
            {"They go on once it is back. It had not decided, so it aborts.",
             WILLING " --at '15ms crash 0' --at '2s restart 0'", NULL, "All 4 nodes aborted"},
            {"If it had told one node to commit, it finds that in its store, and tells the rest.",
             WILLING " --at '15ms crash 0 after 1 sends' --at '2s restart 0'", NULL, "All 4 nodes committed"},
            {"Without stable storage a participant forgets its yes, and aborts what the others commit.",
             WILLING " --set stable=no --at '25ms restart 2'", "agreement", "node 2 aborted"},
            {"A slow vote looks like a crash, and costs the commit.",
             WILLING " --link 0-3:delay=80ms --set timeout=100ms", "non-triviality",
             "stopped waiting for the votes"},
            {0}},
};
