/* Breadth-first search a layer at a time. The root starts a phase only when the one before is over, so no
 * search along a long path can overtake one along a short path, and nothing needs correcting. */
#include "algorithms/async/shared/ending.h"
#include "algorithms/problems/tree/tree.h"

enum { GO, SEARCH, YES, NO, DONE };

struct state {
    asynet_port parent;
    int64_t depth;
    bool *children;
    int32_t phase;
    int32_t awaited; /* answers in that phase */
    bool found;      /* a new node below this one, in that phase */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_PARENT(struct state),
                  ASYNET_FIELD(struct state, depth, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
                  ASYNET_PER_PORT(struct state, children, ASYNET_BOOL),
                  ASYNET_FIELD(struct state, phase, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, found, ASYNET_BOOL, .hidden = true));

struct phase {
    int32_t number; /* and the depth of the layer that it adds */
};

static const struct asynet_record phase_record =
    ASYNET_RECORD(struct phase, ASYNET_FIELD(struct phase, number, ASYNET_INT));

struct done {
    bool found;
};

static const struct asynet_record done_record =
    ASYNET_RECORD(struct done, ASYNET_FIELD(struct done, found, ASYNET_BOOL));

static void end_phase(struct asynet_node *node);

/* The deepest layer searches; the layers above it pass the word down. */
static void begin_phase(struct asynet_node *node, int32_t phase)
{
    struct state *state = asynet_state(node);
    bool deepest = state->depth == phase - 1;

    state->phase = phase;
    state->found = false;
    state->awaited = 0;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (deepest && port != state->parent) {
            asynet_send(node, port, SEARCH, &(struct phase){phase});
            state->awaited++;
        } else if (!deepest && state->children[port]) {
            asynet_send(node, port, GO, &(struct phase){phase});
            state->awaited++;
        }
    if (state->awaited == 0)
        end_phase(node);
}

static void end_phase(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (!asynet_is_root(node))
        asynet_send(node, state->parent, DONE, &(struct done){state->found});
    else if (state->found)
        begin_phase(node, state->phase + 1);
    else
        ending_declare(node);
}

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (!asynet_is_root(node))
        return;
    state->depth = 0;
    begin_phase(node, 1);
}

static void on_go(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct phase *phase = body;
    const struct state *state = asynet_state(node);

    if (from == state->parent && phase->number > state->phase) /* else a duplicate, or after a restart */
        begin_phase(node, phase->number);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct phase *phase = body;
    struct state *state = asynet_state(node);

    if (state->depth == ASYNET_NONE) {
        state->parent = from;
        state->depth = phase->number;
        asynet_send(node, from, YES, NULL);
    } else {
        asynet_send(node, from, NO, NULL);
    }
}

static void count_answer(struct asynet_node *node, bool found)
{
    struct state *state = asynet_state(node);

    state->found |= found;
    if (state->awaited == 0)
        return; /* a duplicate, or from before a restart */
    state->awaited--;
    if (state->awaited == 0)
        end_phase(node);
}

static void on_yes(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->children[from] = true;
    count_answer(node, true);
}

static void on_no(struct asynet_node *node, asynet_port from, const void *body)
{
    count_answer(node, false);
}

static void on_done(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct done *done = body;

    count_answer(node, done->found);
}

/* Theorems. */

static void check_breadth_first_so_far(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node, parent = tree_parent(run, id);
    const struct state *state = asynet_state_of(run, id);
    const int32_t *hops = asynet_hops(run, asynet_root_of(run));

    if (tree_contains(run, id) && state->depth != hops[id])
        asynet_violated(run, "node %s took depth %d, but is %s from the root", asynet_name(run, id),
                        (int)state->depth, asynet_count(run, hops[id], "hop"));
    else if (parent != ASYNET_NO_NODE && hops[parent] != hops[id] - 1)
        asynet_violated(run, "node %s took %s for its parent, which is no nearer the root",
                        asynet_name(run, id), asynet_name(run, parent));
}

static void measure(struct asynet_run *run)
{
    const int32_t *hops = asynet_hops(run, asynet_root_of(run));
    int64_t phases = asynet_eccentricity(run) + 1, messages = 2 * flood_messages(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (id != asynet_root_of(run))
            messages += 2 * (phases - hops[id]);
    asynet_fact(run, "phases", asynet_read(run, asynet_root_of(run), "phase"));
    asynet_expect_messages(run, messages, messages, "2(2m - (n - 1)) + 2 Σ (e + 1 - depth(v)) over v ≠ root");
    ending_expect_by(run, phases * (phases + 1) * asynet_largest_delay(run), "(e + 1)(e + 2) · d");
}

static void report(struct asynet_run *run)
{
    const struct state *root = asynet_state_of(run, asynet_root_of(run));

    if (ending_time(run) == ASYNET_NONE) {
        asynet_say(run, "The root is still in phase %d, and waits for %s.", root->phase,
                   asynet_count(run, root->awaited, "answer"));
        return;
    }
    asynet_say(run, "The root was sure at %s, when phase %d found no new node.",
               asynet_duration(run, ending_time(run)), root->phase);
    asynet_say(run, "Searching took %s, and keeping the phases apart took %s.",
               asynet_count(run, 2 * asynet_sent_of_type(run, SEARCH), "message"),
               asynet_count(run, asynet_sent_of_type(run, GO) + asynet_sent_of_type(run, DONE), "message"));
}

const struct asynet_algorithm layered_bfs = {
    .name = "layered-bfs",
    .summary = "a breadth-first tree, built a layer at a time with no corrections",
    .idea =
        "In phase k the root sends go down the tree, and the nodes at depth k - 1 search all neighbours but "
        "their parent. A node outside the tree answers yes and joins it; any other answers no. Whether any "
        "node joined is gathered back to the root, which starts the next phase, or ends if none did.",
    .cost =
        "O(m + n · e) messages: 2(2m - (n - 1)) to search, and two on each link of the tree in each later "
        "phase. The root ends within (e + 1)(e + 2) · d.",
    .source = "Lynch, Distributed Algorithms: LayeredBFS",
    .sample = "grid:3x3",
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[GO] = {"go", on_go, &phase_record},
                                                     [SEARCH] = {"search", on_search, &phase_record},
                                                     [YES] = {"yes", on_yes},
                                                     [NO] = {"no", on_no},
                                                     [DONE] = {"done", on_done, &done_record},
                                                     {0}},
    .notes = ending_notes,
    .start = start,
    .problem = &asynet_bfs_tree_problem,
    .checks.properties =
        (const struct asynet_property[]){
            {"always-shortest", "at every step the tree so far is breadth-first", check_breadth_first_so_far,
             NULL, ASYNET_ANY_ORDER},
            TREE_CHILDREN,
            {"root-ends-last", "the root ends, and only when no message is on its way",
             ending_check_quiescent, ending_check_declared, ASYNET_LIVENESS | ASYNET_ANY_ORDER},
            {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The delays that mislead spanning-tree and async-bfs only slow it down: every phase crosses the slow "
             "link twice. In return it is never wrong, and the root is sure.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms", NULL, "when phase 4 found no new node"},
            {"One lost answer, and its phase never ends.",
             "-t ring:6 --delay 10ms --channel raw --at '0ms drop 2-1 yes'", "root-ends-last",
             "The root is still in phase 2"},
            {0}},
};
