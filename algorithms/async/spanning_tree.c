/* The asynchronous spanning tree: the sender of the first search to arrive is the parent. */
#include "algorithms/problems/tree/tree.h"

enum { SEARCH };

struct state {
    asynet_port parent;
};

static const struct asynet_record state_record = ASYNET_RECORD(struct state, ASYNET_PARENT(struct state));

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        asynet_send_all(node, SEARCH, NULL);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) || state->parent != ASYNET_NO_PORT)
        return;
    state->parent = from;
    asynet_send_all_but(node, from, SEARCH, NULL);
}

/* Theorems. Each invariant held before the step, so it looks only at the node that took it. */

static bool is_in_tree(const struct asynet_run *run, asynet_id id)
{
    const struct state *state = asynet_state_of(run, id);

    return id == asynet_root_of(run) || state->parent != ASYNET_NO_PORT;
}

static void check_tree_so_far(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;
    const struct tree_history *history = tree_history(run);

    if (history->corrections) {
        asynet_violated(run, "node %s changed its parent", asynet_name(run, id));
    } else if (history->chose) {
        asynet_id parent = tree_parent(run, id);

        if (parent == ASYNET_NO_NODE || !is_in_tree(run, parent))
            asynet_violated(run, "node %s chose a parent outside the tree", asynet_name(run, id));
    } else if (!is_in_tree(run, id)) {
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            if (asynet_in_flight(run, id, port))
                asynet_violated(run, "node %s searches, but is outside the tree", asynet_name(run, id));
    }
}

static void check_frontier(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);
    const struct asynet_node *node = asynet_node(run, step->node);
    /* The root joins at its start. Its later steps without a message are a snapshot's. */
    bool joined =
        tree_history(run)->chose || (!step->message && asynet_is_root(node) && !asynet_markers_sent(run));

    if (step->message && !is_in_tree(run, step->node))
        asynet_violated(run, "node %s took a search, but stayed outside the tree",
                        asynet_name(run, step->node));
    for (asynet_port port = 0; joined && port < asynet_degree(node); port++)
        if (!asynet_in_flight(run, step->node, port) && !is_in_tree(run, asynet_neighbour(node, port)))
            asynet_violated(run, "node %s is in the tree, but no search is on its way to %s",
                            asynet_name(run, step->node), asynet_name(run, asynet_neighbour(node, port)));
}

static void measure(struct asynet_run *run)
{
    asynet_expect_messages(run, flood_messages(run), flood_messages(run), "2m - (n - 1)");
    asynet_expect_time(run, "the last parent was chosen", tree_history(run)->last_choice_us,
                       asynet_eccentricity(run) * asynet_largest_delay(run), "e · d");
}

const struct asynet_algorithm spanning_tree = {
    .name = "spanning-tree",
    .summary = "a flood in which the first search to arrive names the parent",
    .idea = "The root sends a search to every neighbour. A node takes the sender of its first search for "
            "its parent, and searches all its other neighbours. The tree follows the fastest paths, which "
            "need not be the shortest: it is breadth-first only by luck.",
    .cost = "2m - (n - 1) messages. The last parent is chosen within e · d, however tall the tree turns out.",
    .source = "Lynch, Distributed Algorithms: AsynchSpanningTree",
    .sample = "ring:6",
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search}, {0}},
    .start = start,
    .problem = &asynet_spanning_tree_problem,
    .checks.properties =
        (const struct asynet_property[]){
            {"tree-so-far", "at every step the parents form a tree that holds the root and every sender",
             check_tree_so_far, NULL, ASYNET_FAULT_FREE | ASYNET_ANY_ORDER},
            {"frontier", "at every step each tree node's neighbour is in the tree, or a search is on its way",
             check_frontier, NULL, ASYNET_FAULT_FREE | ASYNET_ANY_ORDER},
            {0}},
    .checks.measure = measure,
    .experiments =
        (const struct asynet_experiment[]){
            {"With one slow link the long way round wins, and the tree is not breadth-first.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms", NULL,
             "Not breadth-first: 0-1-2-3-4-5 (50 ms) beat the link 0-5 (200 ms)"},
            {"With equal delays it is.", "-t ring:6 --delay 10ms", NULL, "Breadth-first"},
            {"The reliable channel hides heavy loss.", "-t tree:15 --delay 10ms --loss 40%", NULL,
             "reaches all 15 nodes"},
            {"Without it, the same loss leaves nodes out.",
             "-t tree:15 --delay 10ms --loss 40% --channel raw", "spanning-tree",
             "\"every message sent is received\", is broken"},
            {0}},
};
