/* Election without knowing n or D: every node roots a breadth-first tree that gathers the largest UID. */
#include "algorithms/common/progress.h"
#include "algorithms/rounds/shared/bfs.h"
#include "algorithms/rounds/shared/forest.h"

struct state {
    struct forest forest;
    enum asynet_status status;
    int64_t max_uid;
    int64_t decided_in_round;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, FOREST_FIELDS, ASYNET_STATUS(struct state),
                  ASYNET_FIELD(struct state, max_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_FIELD(struct state, decided_in_round, ASYNET_MAYBE, .hidden = true));

static void decide_when_done(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->status != ASYNET_UNKNOWN || forest_result(node) == ASYNET_NONE)
        return;
    state->max_uid = forest_result(node);
    state->status = state->max_uid == asynet_uid(node) ? ASYNET_LEADER : ASYNET_NONLEADER;
    state->decided_in_round = asynet_round(node);
}

static void start(struct asynet_node *node)
{
    forest_start(node, asynet_uid(node));
    decide_when_done(node); /* a lone node needs no round */
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    forest_on_search(node, from, body, asynet_uid(node));
}

static void measure(struct asynet_run *run)
{
    int64_t messages = 2 * asynet_edges(run) * asynet_nodes(run),
            rounds = bfs_rounds_with_replies(asynet_diameter(run));

    forest_measure(run);
    asynet_expect_messages(run, messages, messages, "2nE");
    asynet_expect_rounds(run, rounds, rounds, rounds ? "2D + 2" : "D");
}

static int64_t round_decided(struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return state->decided_in_round;
}

static void report(struct asynet_run *run)
{
    asynet_say(run, "A node decides when its own tree is done, so central ones decide first.");
    forest_report(run);
    progress_draw(run, progress_count(run, round_decided), "have decided");
}

const struct asynet_algorithm sync_bfs_election = {
    .name = "bfs-election",
    .summary = "elects the largest UID with a breadth-first tree from every node, knowing neither n nor D",
    .idea = "Every node builds a tree of its own, as aggregate does, and gathers the largest UID. The last "
            "reply tells it that it has heard from everyone, so it needs no bound on the diameter. It leads "
            "if the UID is its own.",
    .cost = "2nE messages in 2D + 2 rounds; O(D · E) if a round's traffic on an edge counts as one message.",
    .source = "Lynch, Distributed Algorithms: applications of SynchBFS",
    .sample = "grid:3x3",
    .model = {ASYNET_UNDIRECTED, ASYNET_ROUNDS},
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){
            [SEARCH] = {"search", on_search, &forest_tag_record},
            [PARENT] = {"parent", forest_on_parent, &forest_value_record},
            [NONPARENT] = {"nonparent", forest_on_nonparent, &forest_tag_record},
            {0}},
    .configure = forest_configure,
    .start = start,
    .compute = decide_when_done,
    .problem = &asynet_election_problem,
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The line on which floodmax can elect two leaders: here there is no diameter to get wrong. The "
             "price is 120 messages, against 50.",
             "-t line:6 --uids 5,0,1,2,3,4", NULL, "120 = 2nE"},
            {"Every tree needs every node, so after one early crash nobody decides.",
             "-t ring:6 --delay 10ms --at 'round 2 crash 3'", "largest-uid-leads", "No node leads"},
            {0}},
};
