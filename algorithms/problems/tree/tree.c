/* Spanning trees, breadth-first or not: in the end the parents form one tree with the run's root. */
#include "algorithms/problems/tree/tree.h"

#include "algorithms/common/problem.h"

/* A node's id, read as a port, names another neighbour. */
static bool require_parent_ports(struct asynet_run *run)
{
    if (!problem_require_field(run, "parent"))
        return false;
    if (asynet_find_field(run, "parent")->type != ASYNET_NODE)
        return true;
    asynet_violated(run, "the state's field \"parent\" is a node, but must be a port");
    return false;
}

static const char *show_dead_parent(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        asynet_id parent = tree_parent(run, id);

        if (asynet_is_up(run, id) && parent != ASYNET_NO_NODE && !asynet_is_up(run, parent))
            return asynet_text(run, ", but only through node %s, which is down", asynet_name(run, parent));
    }
    return "";
}

static const char *show_reached(struct asynet_run *run)
{
    if (asynet_faulty_nodes(run))
        return asynet_text(run, "every node that is up%s", show_dead_parent(run));
    if (asynet_nodes(run) == 1)
        return "the only node";
    return asynet_text(run, "all %s", asynet_count(run, asynet_nodes(run), "node"));
}

enum { CYCLE_NODES_NAMED = 8 };

/* The nodes that follow `first` on its cycle. */
static const char *show_cycle(struct asynet_run *run, asynet_id first)
{
    const char *text = "";
    int count = 0;

    for (asynet_id id = tree_parent(run, first); id != first; id = tree_parent(run, id))
        if (++count < CYCLE_NODES_NAMED)
            text =
                asynet_text(run, "%s%s%s", text, count > 1 ? ", " : "", problem_witness(run, id, "parent"));
    return count < CYCLE_NODES_NAMED ? text
                                     : asynet_text(run, "%s and %s", text,
                                                   asynet_count(run, count - CYCLE_NODES_NAMED + 1, "other"));
}

/* The fault lies where its parents end, or come round. */
static void blame_outsider(struct asynet_run *run, asynet_id id)
{
    bool *is_passed = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *is_passed);
    asynet_id top = id;

    for (; !is_passed[top] && tree_parent(run, top) != ASYNET_NO_NODE; top = tree_parent(run, top))
        is_passed[top] = true;
    if (is_passed[top])
        asynet_violated(run, "the parents of %s do not lead to the root, but in a cycle through %s",
                        problem_witness(run, top, "parent"), show_cycle(run, top));
    else if (top != id)
        asynet_violated(run, "the parents of node %s do not lead to the root, but end at node %s",
                        asynet_name(run, id), asynet_name(run, top));
    else
        asynet_violated(
            run, tree_contains(run, id) ? "the parent of node %s is no neighbour" : "node %s has no parent",
            asynet_name(run, id));
}

void tree_check_spans(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);
    asynet_id root = asynet_root_of(run);

    if (!require_parent_ports(run))
        return;
    if (tree_parent_port(run, root) != ASYNET_NO_PORT) {
        asynet_violated(
            run, "the root, %s, has a parent",
            asynet_witness_step(run, root, asynet_bookmarked(run, root, "parent"), asynet_name(run, root)));
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depths[id] == TREE_OUTSIDE && asynet_is_up(run, id)) {
            blame_outsider(run, id);
            return;
        }
    asynet_holds(run, "the parents form one tree that reaches %s", show_reached(run));
}

void tree_check_children(struct asynet_run *run)
{
    size_t offset = asynet_find_field(run, "children")->offset;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct asynet_node *node = asynet_node(run, id);
        const bool *children = *(bool *const *)((const char *)asynet_state_of(run, id) + offset);

        for (asynet_port port = 0; asynet_is_up(run, id) && port < asynet_degree(node); port++) {
            asynet_id other = asynet_neighbour(node, port);

            if (!asynet_is_up(run, other) || children[port] == (tree_parent(run, other) == id))
                continue;
            asynet_violated(run, "node %s %s %s as a child, but the parent of %s is %s", asynet_name(run, id),
                            children[port] ? "counts" : "does not count", asynet_name(run, other),
                            asynet_name(run, other), asynet_name(run, tree_parent(run, other)));
            return;
        }
    }
}

static asynet_id first_misplaced(struct asynet_run *run, const int32_t *depths)
{
    const int32_t *hops = asynet_hops(run, asynet_root_of(run));

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depths[id] != hops[id] && asynet_is_up(run, id))
            return id;
    return ASYNET_NO_NODE;
}

/* A live node whose link to its parent leads only the other way. */
static asynet_id first_against_a_link(const struct asynet_run *run)
{
    for (asynet_id id = 0; asynet_is_directed(run) && id < asynet_nodes(run); id++) {
        if (!asynet_is_up(run, id) || tree_parent(run, id) == ASYNET_NO_NODE)
            continue;

        const struct asynet_node *parent = asynet_node(run, tree_parent(run, id));

        if (!asynet_can_send(parent, asynet_port_to(parent, id)))
            return id;
    }
    return ASYNET_NO_NODE;
}

static void check_breadth_first(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);
    asynet_id id = first_misplaced(run, depths), unreached = first_against_a_link(run);

    if (!require_parent_ports(run))
        return;
    if (unreached != ASYNET_NO_NODE)
        asynet_violated(run, "no link leads to %s from its parent, %s",
                        problem_witness(run, unreached, "parent"),
                        asynet_name(run, tree_parent(run, unreached)));
    else if (id != ASYNET_NO_NODE)
        asynet_violated(run, "%s is %s, but %s from the root", problem_witness(run, id, "parent"),
                        depths[id] == TREE_OUTSIDE ? "outside the tree"
                                                   : asynet_text(run, "at depth %d", depths[id]),
                        asynet_count(run, asynet_hops(run, asynet_root_of(run))[id], "hop"));
}

static void measure(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);

    asynet_fact_bool(run, "breadth_first",
                     first_misplaced(run, depths) == ASYNET_NO_NODE &&
                         first_against_a_link(run) == ASYNET_NO_NODE);
    asynet_fact(run, "height", tree_largest_depth(run, depths));
}

#define SPANS                                                                                  \
    {                                                                                          \
        "spanning-tree", "in the end the parents form one tree that reaches every node", NULL, \
            tree_check_spans, ASYNET_LIVENESS | ASYNET_EFFECTS_ONLY                            \
    }

const struct asynet_checks asynet_spanning_tree_problem = {
    .observe = tree_observe,
    .properties = (const struct asynet_property[]){SPANS, {0}},
    .measure = measure,
    .report = tree_report,
};

const struct asynet_checks asynet_bfs_tree_problem = {
    .observe = tree_observe,
    .properties =
        (const struct asynet_property[]){SPANS,
                                         {"breadth-first",
                                          "in the end each node's depth is its distance from the root", NULL,
                                          check_breadth_first, ASYNET_LIVENESS | ASYNET_EFFECTS_ONLY},
                                         {0}},
    .measure = measure,
    .report = tree_report,
};
