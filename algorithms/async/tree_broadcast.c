/* Broadcast down a spanning tree. Every search gets a reply, so that parents learn their children. The parent
 * reply waits until the subtree is built, so that the root knows when to begin. */
#include "algorithms/async/shared/ending.h"
#include "algorithms/problems/tree/tree.h"

enum { SEARCH, PARENT, NONPARENT, BROADCAST };

struct state {
    asynet_port parent;
    bool *children;
    bool informed;
    int32_t awaited; /* replies */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_PARENT(struct state), ASYNET_PER_PORT(struct state, children, ASYNET_BOOL),
    ASYNET_INFORMED(struct state), ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true));

static void inform_subtree(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->informed)
        return;
    state->informed = true;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (state->children[port])
            asynet_send(node, port, BROADCAST, NULL);
}

static void finish_subtree(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_is_root(node)) {
        ending_declare(node);
        inform_subtree(node);
    } else {
        asynet_send(node, state->parent, PARENT, NULL);
    }
}

static void join(struct asynet_node *node, asynet_port parent)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->awaited = asynet_is_root(node) ? asynet_degree(node) : asynet_degree(node) - 1;
    asynet_send_all_but(node, parent, SEARCH, NULL);
    if (state->awaited == 0)
        finish_subtree(node);
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        join(node, ASYNET_NO_PORT);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (asynet_is_root(node) || state->parent != ASYNET_NO_PORT)
        asynet_send(node, from, NONPARENT, NULL);
    else
        join(node, from);
}

static void count_reply(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->awaited == 0)
        return; /* a duplicate, or from before a restart */
    state->awaited--;
    if (state->awaited == 0)
        finish_subtree(node);
}

static void on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->children[from] = true;
    count_reply(node);
}

static void on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    count_reply(node);
}

static void on_broadcast(struct asynet_node *node, asynet_port from, const void *body)
{
    inform_subtree(node);
}

/* Theorems. */

struct receipts {
    int32_t *counts;
    int64_t last_us;
};

static const struct asynet_record receipts_record =
    ASYNET_RECORD(struct receipts, ASYNET_PER_NODE(struct receipts, counts, ASYNET_INT),
                  ASYNET_FIELD(struct receipts, last_us, ASYNET_DURATION));

static struct receipts *receipts_of(struct asynet_run *run)
{
    return asynet_memory(run, &receipts_record);
}

/* The root has the broadcast from the moment that it sends it. */
static void observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);

    if (ending_is_now(run) || (step->message && step->message->type == BROADCAST)) {
        receipts_of(run)->counts[step->node]++;
        receipts_of(run)->last_us = step->time_us;
    }
}

static void check_at_most_once(struct asynet_run *run)
{
    asynet_id id = asynet_step(run)->node;

    if (receipts_of(run)->counts[id] > 1)
        asynet_violated(run, "node %s received the broadcast twice", asynet_name(run, id));
}

static asynet_id first_left_out(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!receipts_of(run)->counts[id] && asynet_is_up(run, id))
            return id;
    return ASYNET_NO_NODE;
}

static void check_at_least_once(struct asynet_run *run)
{
    asynet_id id = first_left_out(run);

    if (id != ASYNET_NO_NODE)
        asynet_violated(run, "node %s does not have the broadcast", asynet_name(run, id));
}

static int64_t broadcast_time(struct asynet_run *run)
{
    return receipts_of(run)->last_us - ending_time(run);
}

static void measure(struct asynet_run *run)
{
    int64_t messages = 2 * flood_messages(run) + asynet_nodes(run) - 1;

    asynet_expect_messages(run, messages, messages, "2(2m - (n - 1)) + n - 1");
    if (ending_time(run) == ASYNET_NONE)
        return;
    asynet_fact_real(run, "broadcast_ms", (double)broadcast_time(run) / ASYNET_MS);
    asynet_expect_time(run, "from its start, the broadcast ended", broadcast_time(run),
                       tree_height(run) * asynet_largest_delay(run), "height · d");
}

static void report(struct asynet_run *run)
{
    asynet_id left_out = first_left_out(run);

    if (ending_time(run) == ASYNET_NONE)
        asynet_say(run, "There was no broadcast: the root still waits for replies.");
    else if (left_out != ASYNET_NO_NODE)
        asynet_say(run, "The broadcast began at %s, and has not reached node %s.",
                   asynet_duration(run, ending_time(run)), asynet_name(run, left_out));
    else
        asynet_say(run, "The broadcast began at %s and took %s, down %s; a breadth-first tree has %d.",
                   asynet_duration(run, ending_time(run)), asynet_duration(run, broadcast_time(run)),
                   asynet_count(run, tree_height(run), "level"), asynet_eccentricity(run));
}

const struct asynet_algorithm tree_broadcast = {
    .name = "tree-broadcast",
    .summary = "builds a spanning tree with child pointers, then broadcasts down it",
    .idea = "The tree grows as in spanning-tree, but every search is answered: by nonparent at once, or by "
            "parent when the subtree below is built. With all its replies in, the root sends the broadcast "
            "along the child pointers. A tall tree was built by fast links, and nothing says that they stay "
            "fast.",
    .cost =
        "2(2m - (n - 1)) messages for the tree, and n - 1 for the broadcast. That takes up to height · d, "
        "and the height can be n - 1 whatever the diameter.",
    .source = "Lynch, Distributed Algorithms: AsynchSpanningTree with child pointers, used for broadcast",
    .sample = "grid:3x3",
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search},
                                                     [PARENT] = {"parent", on_parent},
                                                     [NONPARENT] = {"nonparent", on_nonparent},
                                                     [BROADCAST] = {"broadcast", on_broadcast},
                                                     {0}},
    .notes = ending_notes,
    .start = start,
    .problem = &asynet_spanning_tree_problem,
    .checks.observe = observe,
    .checks.properties =
        (const struct asynet_property[]){TREE_CHILDREN,
                                         {"received-once", "every node receives the broadcast exactly once",
                                          check_at_most_once, check_at_least_once,
                                          ASYNET_LIVENESS | ASYNET_ANY_ORDER},
                                         {0}},
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"The long way round is fast, so the tree is tall, and the broadcast is fast too.",
             "-t ring:5 --delay 10ms --link 0-4:delay=200ms", NULL, "down 4 levels"},
            {"When that way turns slow once the parents are chosen, the broadcast takes height · d, though no "
             "node is more than 2 hops away.",
             "-t ring:5 --delay 10ms --link 0-4:delay=200ms --at '300ms link 0-1:delay=200ms' "
             "--at '300ms link 1-2:delay=200ms' --at '300ms link 2-3:delay=200ms' "
             "--at '300ms link 3-4:delay=200ms'",
             NULL, "down 4 levels; a breadth-first tree has 2"},
            {0}},
};
