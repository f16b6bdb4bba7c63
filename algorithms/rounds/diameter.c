/* The diameter: every node's breadth-first tree first gathers its own height, which is its root's
 * eccentricity, and then the largest eccentricity of all. */
#include <inttypes.h>

#include "algorithms/common/problem.h"
#include "algorithms/rounds/shared/bfs.h"
#include "algorithms/rounds/shared/forest.h"

enum { WIDEST = NONPARENT + 1 }; /* carries the largest eccentricity in a subtree */

struct state {
    struct forest forest;
    int64_t eccentricity, diameter;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, FOREST_FIELDS,
                  ASYNET_FIELD(struct state, eccentricity, ASYNET_MAYBE, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_FIELD(struct state, diameter, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION));

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The second convergecast needs no request: a node that knows its eccentricity is already in every tree. */
static void pass_up_when_ready(struct asynet_node *node, const struct forest_tree *tree)
{
    struct state *state = asynet_state(node);
    int64_t widest = larger(tree->second_largest, state->eccentricity);

    if (state->eccentricity == ASYNET_NONE || !forest_has_all_replies(tree) ||
        tree->second_replies != tree->children)
        return;
    if (tree->parent == ASYNET_NO_PORT)
        state->diameter = widest;
    else
        asynet_send(node, tree->parent, WIDEST, &(struct forest_value){tree->root, widest});
}

static void learn_eccentricity_when_done(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->eccentricity != ASYNET_NONE || forest_result(node) == ASYNET_NONE)
        return;
    state->eccentricity = forest_result(node);
    for (int i = 0; i < state->forest.trees.count; i++)
        pass_up_when_ready(node, &state->forest.trees.at[i]);
}

static void start(struct asynet_node *node)
{
    int depth = 0;

    forest_start(node, depth);
    learn_eccentricity_when_done(node); /* a lone node needs no round */
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    int depth = asynet_round(node);

    forest_on_search(node, from, body, depth);
}

static void on_widest(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct forest_value *reply = body;
    struct forest_tree *tree = forest_find_or_add(node, reply->root);

    forest_count_bundle(node, from);
    tree->second_replies++;
    tree->second_largest = larger(tree->second_largest, reply->largest);
    pass_up_when_ready(node, tree);
}

/* Theorems. */

static const struct state *state_of(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

static void check_equals_d(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    int64_t found = state_of(run, id)->diameter;

    if (found != ASYNET_NONE && found != asynet_diameter(run) && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s found %" PRId64 ", but D is %d", asynet_name(run, id), found,
                        asynet_diameter(run));
}

static void check_all_learn(struct asynet_run *run)
{
    if (!problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && state_of(run, id)->diameter == ASYNET_NONE) {
            asynet_violated(run, "node %s has no answer", asynet_name(run, id));
            return;
        }
}

/* What every correct node says, or ASYNET_NONE. */
static int64_t common_answer(const struct asynet_run *run)
{
    int64_t answer = ASYNET_NONE;
    bool first = true;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (!asynet_is_correct(run, id))
            continue;
        if (!first && state_of(run, id)->diameter != answer)
            return ASYNET_NONE;
        answer = state_of(run, id)->diameter;
        first = false;
    }
    return answer;
}

static void measure(struct asynet_run *run)
{
    int64_t nodes = asynet_nodes(run), messages = nodes * (2 * asynet_edges(run) + nodes - 1);
    int64_t rounds = bfs_rounds_with_replies(asynet_diameter(run)) + asynet_diameter(run);

    asynet_fact(run, "diameter", common_answer(run));
    forest_measure(run);
    asynet_expect_messages(run, messages, messages, "n(2E + n - 1)");
    asynet_expect_rounds(run, rounds, rounds, rounds ? "3D + 2" : "D");
}

static void report(struct asynet_run *run)
{
    asynet_id centre = 0, rim = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (state_of(run, id)->eccentricity < state_of(run, centre)->eccentricity)
            centre = id;
        if (state_of(run, id)->eccentricity > state_of(run, rim)->eccentricity)
            rim = id;
    }
    if (common_answer(run) == ASYNET_NONE)
        asynet_say(run, "The nodes have not all found the same diameter.");
    else
        asynet_say(run, "The diameter is %" PRId64 ", say all %snodes.", common_answer(run),
                   asynet_faulty_nodes(run) ? "correct " : "");
    if (state_of(run, rim)->eccentricity == ASYNET_NONE)
        asynet_say(run, "Node %s's tree is not done, so its height is unknown.", asynet_name(run, rim));
    else if (rim == centre)
        asynet_say(run, "Every node's tree has height %" PRId64 ".", state_of(run, rim)->eccentricity);
    else
        asynet_say(run,
                   "No tree is taller than node %s's, of height %" PRId64
                   ", or lower than node %s's, of %" PRId64 ".",
                   asynet_name(run, rim), state_of(run, rim)->eccentricity, asynet_name(run, centre),
                   state_of(run, centre)->eccentricity);
    asynet_blank_line(run);
    forest_report(run);
}

const struct asynet_algorithm sync_diameter = {
    .name = "diameter",
    .summary = "every node learns the diameter, from a breadth-first tree of its own",
    .idea = "Every node builds a tree of its own, as aggregate does, and gathers the largest depth: its "
            "distance from the farthest node. Each tree is then used again, to gather the largest of those "
            "distances, which is the diameter that floodmax has to be told.",
    .cost =
        "n(2E + n - 1) messages in 3D + 2 rounds. That is O(nE); it is O(D · E) only if a round's traffic "
        "on an edge counts as one message.",
    .source = "Lynch, Distributed Algorithms: applications of SynchBFS",
    .sample = "grid:3x3",
    .model = {ASYNET_UNDIRECTED, ASYNET_ROUNDS},
    .state = &state_record,
    .messages =
        (const struct asynet_message_type[]){
            [SEARCH] = {"search", on_search, &forest_tag_record},
            [PARENT] = {"parent", forest_on_parent, &forest_value_record},
            [NONPARENT] = {"nonparent", forest_on_nonparent, &forest_tag_record},
            [WIDEST] = {"widest", on_widest, &forest_value_record},
            {0}},
    .configure = forest_configure,
    .start = start,
    .compute = learn_eccentricity_when_done,
    .checks.properties =
        (const struct asynet_property[]){
            {"equals-diameter", "a node's answer is D", check_equals_d, NULL, ASYNET_ANY_ORDER},
            {"all-answer", "in the end every correct node has an answer", NULL, check_all_learn,
             ASYNET_LIVENESS},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"One tree is not enough: that of the middle of a line is half as tall as the diameter.",
             "-t line:7 --delay 10ms", NULL, "or lower than node 3's, of 3"},
            {"On a dense graph all trees cross each edge together, and the two ways to count are far apart.",
             "-t complete:10", NULL, "it took 450 messages"},
            {0}},
};
