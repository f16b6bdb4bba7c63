#include "algorithms/problems/tree/tree.h"

#include "algorithms/common/problem.h"

static const struct asynet_record history_record =
    ASYNET_RECORD(struct tree_history, ASYNET_PER_NODE(struct tree_history, chosen_us, ASYNET_DURATION),
                  ASYNET_PER_NODE(struct tree_history, delays_us, ASYNET_DURATION),
                  ASYNET_PER_NODE(struct tree_history, parents, ASYNET_INT),
                  ASYNET_FIELD(struct tree_history, last_choice_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct tree_history, corrections, ASYNET_INT),
                  ASYNET_FIELD(struct tree_history, chose, ASYNET_BOOL, .hidden = true));

static asynet_port parent_port(const struct asynet_run *run, asynet_id id)
{
    return (asynet_port)asynet_read(run, id, "parent");
}

asynet_id tree_parent(const struct asynet_run *run, asynet_id id)
{
    return asynet_neighbour(asynet_node(run, id), parent_port(run, id));
}

int64_t tree_link_delay(const struct asynet_run *run, asynet_id from, asynet_id to)
{
    return asynet_delay(run, from, asynet_port_to(asynet_node(run, from), to));
}

bool tree_holds(const struct asynet_run *run, asynet_id id)
{
    return id == asynet_root_of(run) || parent_port(run, id) != ASYNET_NO_PORT;
}

const int32_t *tree_depths(struct asynet_run *run)
{
    enum { ADRIFT = -1, UNSEEN = -3 }; /* an unseen node holds UNSEEN less its parent */
    int32_t *depths = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *depths);
    asynet_id *path = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *path);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        depths[id] = id == asynet_root_of(run) ? 0 : UNSEEN - tree_parent(run, id);
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        asynet_id above = id;
        int length = 0;

        /* Marking the path as it is climbed makes a cycle end at a node that is adrift. */
        while (above != ASYNET_NO_NODE && depths[above] < ADRIFT) {
            path[length] = above;
            above = UNSEEN - depths[above];
            depths[path[length++]] = ADRIFT;
        }
        for (int32_t depth = above == ASYNET_NO_NODE ? ADRIFT : depths[above]; depth != ADRIFT && length;)
            depths[path[--length]] = ++depth;
    }
    return depths;
}

static int deepest(const struct asynet_run *run, const int32_t *depths)
{
    int height = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depths[id] > height)
            height = depths[id];
    return height;
}

int tree_height(struct asynet_run *run)
{
    return deepest(run, tree_depths(run));
}

const struct tree_history *tree_history(struct asynet_run *run)
{
    return asynet_memory(run, &history_record);
}

int64_t flood_messages(const struct asynet_run *run)
{
    return 2 * asynet_links(run) - (asynet_nodes(run) - 1);
}

static void observe(struct asynet_run *run)
{
    struct tree_history *history = asynet_memory(run, &history_record);
    const struct asynet_step *step = asynet_step(run);
    int32_t parent = parent_port(run, step->node) + 1;

    history->chose = parent && parent != history->parents[step->node];
    if (history->chose) {
        history->corrections += history->parents[step->node] != 0;
        history->chosen_us[step->node] = history->last_choice_us = step->time_us;
        if (tree_parent(run, step->node) != ASYNET_NO_NODE)
            history->delays_us[step->node] = tree_link_delay(run, tree_parent(run, step->node), step->node);
    }
    history->parents[step->node] = parent;
}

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

static const char *tell_dead_parent(struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        asynet_id parent = tree_parent(run, id);

        if (asynet_is_up(run, id) && parent != ASYNET_NO_NODE && !asynet_is_up(run, parent))
            return asynet_text(run, ", but only through node %s, which is down", asynet_name(run, parent));
    }
    return "";
}

static void check_spans(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);
    asynet_id root = asynet_root_of(run);

    if (!require_parent_ports(run))
        return;
    if (parent_port(run, root) != ASYNET_NO_PORT) {
        asynet_violated(run, "the root, %s, has a parent", asynet_name(run, root));
        return;
    }
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depths[id] < 0 && asynet_is_up(run, id)) {
            asynet_violated(run,
                            tree_holds(run, id) ? "the parents of node %s do not lead to the root"
                                                : "node %s has no parent",
                            asynet_name(run, id));
            return;
        }
    asynet_holds(run, "the parents form one tree that reaches %s",
                 asynet_faulty_nodes(run) ? asynet_text(run, "every node that is up%s", tell_dead_parent(run))
                 : asynet_nodes(run) == 1
                     ? "the only node"
                     : asynet_text(run, "all %s", asynet_count(run, asynet_nodes(run), "node")));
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
        asynet_violated(run, "no link leads to node %s from its parent, %s", asynet_name(run, unreached),
                        asynet_name(run, tree_parent(run, unreached)));
    else if (id != ASYNET_NO_NODE)
        asynet_violated(run, "node %s is %s, but %s from the root", asynet_name(run, id),
                        depths[id] < 0 ? "outside the tree" : asynet_text(run, "at depth %d", depths[id]),
                        asynet_count(run, asynet_hops(run, asynet_root_of(run))[id], "hop"));
}

static void measure(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run);

    asynet_fact_bool(run, "breadth_first",
                     first_misplaced(run, depths) == ASYNET_NO_NODE &&
                         first_against_a_link(run) == ASYNET_NO_NODE);
    asynet_fact(run, "height", deepest(run, depths));
}

#define SPANS                                                                                               \
    {                                                                                                       \
        "spanning-tree", "in the end the parents form one tree that reaches every node", NULL, check_spans, \
            ASYNET_LIVENESS                                                                                 \
    }

const struct asynet_checks asynet_spanning_tree_problem = {
    .observe = observe,
    .properties = (const struct asynet_property[]){SPANS, {0}},
    .measure = measure,
    .report = tree_report,
};

const struct asynet_checks asynet_bfs_tree_problem = {
    .observe = observe,
    .properties =
        (const struct asynet_property[]){SPANS,
                                         {"breadth-first",
                                          "in the end each node's depth is its distance from the root", NULL,
                                          check_breadth_first, ASYNET_LIVENESS},
                                         {0}},
    .measure = measure,
    .report = tree_report,
};
