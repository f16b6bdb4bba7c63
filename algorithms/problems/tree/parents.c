/* Reads the tree from the nodes' parents, and keeps when each was chosen. */
#include "algorithms/problems/tree/races.h"
#include "algorithms/problems/tree/tree.h"

asynet_port tree_parent_port(const struct asynet_run *run, asynet_id id)
{
    return (asynet_port)asynet_read(run, id, "parent");
}

asynet_id tree_parent(const struct asynet_run *run, asynet_id id)
{
    return asynet_neighbour(asynet_node(run, id), tree_parent_port(run, id));
}

bool tree_contains(const struct asynet_run *run, asynet_id id)
{
    return id == asynet_root_of(run) || tree_parent_port(run, id) != ASYNET_NO_PORT;
}

enum { NOT_YET_KNOWN = -2 };

/* Climbs from `id` to a node whose depth is known, and then numbers the path. On the way up each node is
 * taken to be outside the tree. That stands if the path breaks off, or runs in a circle and so meets itself.
 */
static void find_depths_above(asynet_id id, const asynet_id *parents, int32_t *depths)
{
    asynet_id top = id;
    int length = 0;

    while (top != ASYNET_NO_NODE && depths[top] == NOT_YET_KNOWN) {
        depths[top] = TREE_OUTSIDE;
        top = parents[top];
        length++;
    }
    if (top == ASYNET_NO_NODE || depths[top] == TREE_OUTSIDE)
        return;
    for (; id != top; id = parents[id])
        depths[id] = depths[top] + length--;
}

static void find_depths(struct asynet_run *run, int32_t *depths)
{
    int nodes = asynet_nodes(run);
    asynet_id *parents = asynet_check_scratch(run, (size_t)nodes, sizeof *parents);

    for (asynet_id id = 0; id < nodes; id++) {
        parents[id] = tree_parent(run, id);
        depths[id] = NOT_YET_KNOWN;
    }
    depths[asynet_root_of(run)] = 0;
    for (asynet_id id = 0; id < nodes; id++)
        find_depths_above(id, parents, depths);
}

/* Several checks ask for the depths at the end, when they can no longer change. A search has many ends. */
struct final_tree {
    int32_t *depths;
    bool is_known;
};

static const struct asynet_record final_tree_record =
    ASYNET_RECORD(struct final_tree, ASYNET_PER_NODE(struct final_tree, depths, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct final_tree, is_known, ASYNET_BOOL, .hidden = true));

const int32_t *tree_depths(struct asynet_run *run)
{
    if (!asynet_came_to_rest(run) || !asynet_is_timed(run)) {
        int32_t *depths = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *depths);

        find_depths(run, depths);
        return depths;
    }

    struct final_tree *tree = asynet_memory(run, &final_tree_record);

    if (!tree->is_known)
        find_depths(run, tree->depths);
    tree->is_known = true;
    return tree->depths;
}

int tree_largest_depth(const struct asynet_run *run, const int32_t *depths)
{
    int height = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (depths[id] > height)
            height = depths[id];
    return height;
}

int tree_height(struct asynet_run *run)
{
    return tree_largest_depth(run, tree_depths(run));
}

const struct tree_history *tree_history(struct asynet_run *run)
{
    return asynet_memory(run, &tree_history_record);
}

int64_t flood_messages(const struct asynet_run *run)
{
    return 2 * asynet_links(run) - (asynet_nodes(run) - 1);
}

void tree_observe(struct asynet_run *run)
{
    struct tree_history *history = asynet_memory(run, &tree_history_record);
    const struct asynet_step *step = asynet_step(run);
    asynet_id id = step->node;
    asynet_port before = history->parents[id], now = tree_parent_port(run, id);

    history->parents[id] = now;
    history->chose = now != ASYNET_NO_PORT && now != before;
    races_observe(run, history->chose ? now : ASYNET_NO_PORT);
    if (!history->chose)
        return;
    if (before != ASYNET_NO_PORT)
        history->corrections++;
    asynet_bookmark(run, "parent");
    history->chosen_us[id] = history->last_choice_us = step->time_us;
}
