/* OptFloodMax without rounds: a node passes its max_uid on whenever it grows. No node can tell that the last
 * UID has come, so the root takes snapshots until one finds none in flight, and then tells all to decide. */
#include "algorithms/async/shared/ending.h"
#include "algorithms/problems/election/election.h"
#include "algorithms/problems/tree/tree.h"

enum { UID, SEARCH, REPORT, DECIDE };

struct report {
    int32_t snapshot;
    int64_t in_flight; /* UIDs that it caught on the way to the nodes of a subtree */
};

static const struct asynet_record report_record =
    ASYNET_RECORD(struct report, ASYNET_FIELD(struct report, snapshot, ASYNET_INT),
                  ASYNET_FIELD(struct report, in_flight, ASYNET_INT));

struct state {
    enum asynet_status status;
    int64_t max_uid;

    /* The tree up which snapshots are gathered. Every neighbour but a child sends one search. */
    asynet_port parent;
    bool *children;
    int32_t searches;

    struct report sum; /* for the latest snapshot */
    int32_t shares;    /* added to that sum so far: one is its own, and one comes from each child */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_STATUS(struct state),
                  ASYNET_FIELD(struct state, max_uid, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_FIELD(struct state, parent, ASYNET_PORT, .hidden = true),
                  ASYNET_PER_PORT(struct state, children, ASYNET_BOOL, .hidden = true),
                  ASYNET_FIELD(struct state, searches, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, sum, ASYNET_STRUCT, .record = &report_record, .hidden = true),
                  ASYNET_FIELD(struct state, shares, ASYNET_INT, .hidden = true));

struct uid {
    int64_t max_uid;
};

static const struct asynet_record uid_record =
    ASYNET_RECORD(struct uid, ASYNET_FIELD(struct uid, max_uid, ASYNET_INT, .forgeable = true));

/* The flood. */

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->max_uid = asynet_uid(node);
    asynet_send_all(node, UID, &(struct uid){state->max_uid});
    if (asynet_is_root(node)) {
        asynet_send_all(node, SEARCH, NULL);
        asynet_snapshot(node);
    }
}

static void on_uid(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct uid *uid = body;
    struct state *state = asynet_state(node);

    if (uid->max_uid <= state->max_uid)
        return;
    state->max_uid = uid->max_uid;
    asynet_send_all_but(node, from, UID, uid);
}

static void decide_and_tell_children(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->status != ASYNET_UNKNOWN)
        return;
    state->status = state->max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (state->children[port])
            asynet_send(node, port, DECIDE, NULL);
}

static void on_decide(struct asynet_node *node, asynet_port from, const void *body)
{
    decide_and_tell_children(node);
}

/* Finding its end. A node starts before it takes a marker and is idle between messages, so a snapshot need
 * only look at the channels. */

static void judge_snapshot(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    if (state->sum.in_flight != 0) {
        asynet_snapshot(node);
    } else {
        ending_declare(node);
        decide_and_tell_children(node);
    }
}

/* A neighbour that has sent no search is a child, or its search is still to come: either way the node waits.
 */
static void report_if_complete(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);
    int children = asynet_degree(node) - state->searches;

    if (state->shares != 1 + children)
        return;
    if (asynet_is_root(node))
        judge_snapshot(node);
    else if (state->parent != ASYNET_NO_PORT)
        asynet_send(node, state->parent, REPORT, &state->sum);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (!asynet_is_root(node) && state->parent == ASYNET_NO_PORT) {
        state->parent = from;
        asynet_send_all_but(node, from, SEARCH, NULL);
    }
    state->searches++;
    report_if_complete(node);
}

/* Shares are numbered, so that no duplicate makes a node report twice. */
static void add_share(struct asynet_node *node, const struct report *share)
{
    struct state *state = asynet_state(node);

    if (share->snapshot < state->sum.snapshot || state->status != ASYNET_UNKNOWN)
        return;
    if (share->snapshot > state->sum.snapshot) {
        state->sum = (struct report){share->snapshot, 0};
        state->shares = 0;
    }
    state->sum.in_flight += share->in_flight;
    state->shares++;
    report_if_complete(node);
}

static void on_recorded(struct asynet_node *node, const struct asynet_cut *cut)
{
    struct report share = {cut->number, 0};

    for (int i = 0; i < cut->message_count; i++)
        if (cut->messages[i].type == UID)
            share.in_flight++;
    add_share(node, &share);
}

static void on_report(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->children[from] = true;
    add_share(node, body);
}

/* Theorems. */

static int count_snapshots(const struct asynet_run *run)
{
    const struct asynet_cut *cut = asynet_cut_of(run, asynet_root_of(run));

    return cut ? cut->number : 0;
}

static void check_true_end(struct asynet_run *run)
{
    for (asynet_id id = 0; ending_is_now(run) && id < asynet_nodes(run); id++)
        if (!asynet_has_started(run, id))
            asynet_violated(run, "the end was declared before node %s started", asynet_name(run, id));
    ending_check_none_in_flight(run, UID, "a UID");
}

static void check_markers(struct asynet_run *run)
{
    const struct state *root = asynet_state_of(run, asynet_root_of(run));
    const char *markers = asynet_count(run, asynet_markers_sent(run), "marker");
    const char *snapshots = asynet_count(run, root->sum.snapshot, "snapshot");

    if (asynet_markers_sent(run) == root->sum.snapshot * asynet_edges(run))
        asynet_holds(run, "%s = 2m · %s", markers, snapshots);
    else
        asynet_violated(run, "%s, which is not 2m · the %s that node %s gathered", markers, snapshots,
                        asynet_name(run, asynet_root_of(run)));
}

static void measure(struct asynet_run *run)
{
    int64_t nodes = asynet_nodes(run), edges = asynet_edges(run), tree = flood_messages(run);

    asynet_fact(run, "snapshots", count_snapshots(run));
    ending_measure(run);
    asynet_expect_messages(run, edges + tree + 2 * (nodes - 1),
                           nodes * edges + tree + (count_snapshots(run) + 1) * (nodes - 1),
                           "2m to 2mn UIDs, and those that find the end");
}

static void report(struct asynet_run *run)
{
    int64_t uids = asynet_sent_of_type(run, UID);

    if (ending_time(run) == ASYNET_NONE)
        asynet_say(run, "The root has no snapshot that shows the end, so no node may decide.");
    else
        asynet_say(run, "The root declared the end at %s, when a snapshot caught no UID in flight.",
                   asynet_duration(run, ending_time(run)));
    asynet_say(run, "The flood took %s, where simulated rounds take at least %s.",
               asynet_count(run, uids, "message"),
               asynet_count(run, asynet_eccentricity(run) * asynet_edges(run), "message"));
    asynet_say(run, "Looking for its end took %s: %s and %s.",
               asynet_count(run, count_snapshots(run), "snapshot"),
               asynet_count(run, asynet_markers_sent(run), "marker"),
               asynet_count(run, asynet_sent(run) - uids, "more message"));
}

const struct asynet_algorithm async_opt_floodmax = {
    .name = "async-opt-floodmax",
    .summary = "elects the largest UID with no rounds; snapshots detect the end",
    .idea =
        "A node sends its UID, and then its max_uid whenever that grows. The flood dies out by itself, but "
        "no node can tell when. So the root takes Chandy-Lamport snapshots, one after another, and adds up "
        "over a spanning tree the UIDs that each caught in flight. Once there are none, there never will "
        "be, and it tells all nodes to decide. Nobody needs to know n or the diameter.",
    .cost =
        "O(nm) messages: up to 2mn UIDs, 2m - (n - 1) to build the tree and n - 1 to decide. Each snapshot "
        "takes 2m markers and n - 1 reports.",
    .source = "Lynch, Distributed Algorithms: OptFloodMax, with termination detected by global snapshots",
    .sample = "grid:4x4",
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[UID] = {"uid", on_uid, &uid_record},
                                                     [SEARCH] = {"search", on_search},
                                                     [REPORT] = {"report", on_report, &report_record},
                                                     [DECIDE] = {"decide", on_decide},
                                                     {0}},
    .notes = ending_notes,
    .start = start,
    .recorded = on_recorded,
    .problem = &asynet_election_problem,
    .checks.properties =
        (const struct asynet_property[]){
            ELECTION_MAX_UID,
            {"true-end", "the end is declared, once all have started and no UID is in flight", check_true_end,
             ending_check_declared, ASYNET_LIVENESS},
            {"marker-count", "each snapshot takes 2m markers", NULL, check_markers,
             ASYNET_LIVENESS | ASYNET_FAULT_FREE},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"It sends fewer messages than async-floodmax on the same network, but pays in markers to learn "
             "that it is done.",
             "-t grid:5x5 --uids shuffled --delay 10ms --link 0-1:delay=200ms", NULL,
             "simulated rounds take at least 640 messages"},
            {"When markers overtake the largest UID, no snapshot sees it, and the end is declared too soon.",
             "-t line:3 --delay 10ms --channel raw --at '0ms hold 2-1 800ms uid'", "true-end", "2 leaders"},
            {0}},
};
