#include "algorithms/rounds/shared/forest.h"

#include "algorithms/common/sorted.h"

static int by_root(const void *one, const void *other)
{
    const struct forest_tree *a = one, *b = other;

    return compare_numbers(a->root, b->root);
}

struct forest_tree *forest_find_or_add(struct asynet_node *node, int64_t root)
{
    struct forest *forest = asynet_state(node);
    struct forest_tree unmarked = {.root = root, .parent = ASYNET_NO_PORT, .depth = ASYNET_NONE};
    struct forest_tree *known = sorted_find(&forest->trees, &unmarked, by_root);

    if (known)
        return known;
    sorted_add(&forest->trees, &unmarked, by_root);
    return sorted_find(&forest->trees, &unmarked, by_root);
}

void forest_count_bundle(struct asynet_node *node, asynet_port from)
{
    struct forest *forest = asynet_state(node);

    if (forest->last_heard[from] != asynet_round(node))
        forest->bundles++;
    forest->last_heard[from] = asynet_round(node);
}

static void mark(struct asynet_node *node, struct forest_tree *tree, asynet_port parent, int64_t value)
{
    tree->parent = parent;
    tree->depth = asynet_round(node);
    tree->unanswered = asynet_degree(node);
    tree->largest = value;
    asynet_send_all(node, SEARCH, &(struct forest_tag){tree->root});
}

void forest_start(struct asynet_node *node, int64_t value)
{
    mark(node, forest_find_or_add(node, asynet_uid(node)), ASYNET_NO_PORT, value);
}

void forest_on_search(struct asynet_node *node, asynet_port from, const void *body, int64_t value)
{
    const struct forest_tag *search = body;
    struct forest_tree *tree = forest_find_or_add(node, search->root);

    forest_count_bundle(node, from);
    if (tree->depth == ASYNET_NONE)
        mark(node, tree, from, value);
    else
        asynet_send(node, from, NONPARENT, search);
}

static void count_reply(struct asynet_node *node, struct forest_tree *tree)
{
    tree->unanswered--;
    if (tree->unanswered == 0 && tree->parent != ASYNET_NO_PORT)
        asynet_send(node, tree->parent, PARENT, &(struct forest_value){tree->root, tree->largest});
}

void forest_on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct forest_value *reply = body;
    struct forest_tree *tree = forest_find_or_add(node, reply->root);

    forest_count_bundle(node, from);
    tree->children++;
    if (reply->largest > tree->largest)
        tree->largest = reply->largest;
    count_reply(node, tree);
}

void forest_on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct forest_tag *reply = body;

    forest_count_bundle(node, from);
    count_reply(node, forest_find_or_add(node, reply->root));
}

bool forest_has_all_replies(const struct forest_tree *tree)
{
    return tree->depth != ASYNET_NONE && tree->unanswered <= 0;
}

int64_t forest_result(struct asynet_node *node)
{
    const struct forest *forest = asynet_state(node);
    const struct forest_tree *own =
        sorted_find(&forest->trees, &(struct forest_tree){.root = asynet_uid(node)}, by_root);

    return own && forest_has_all_replies(own) ? own->largest : ASYNET_NONE;
}

void forest_configure(struct asynet_run *run, void *settings)
{
    enum { MOST_NODES = 10000 };

    if (asynet_nodes(run) > MOST_NODES)
        asynet_refuse(run, "every node keeps a tree for every other, so it takes at most %d nodes",
                      MOST_NODES);
}

static int64_t total_bundles(const struct asynet_run *run)
{
    int64_t bundles = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        bundles += ((const struct forest *)asynet_state_of(run, id))->bundles;
    return bundles;
}

void forest_measure(struct asynet_run *run)
{
    asynet_fact(run, "bundled_messages", total_bundles(run));
}

void forest_report(struct asynet_run *run)
{
    asynet_say(run, "Growing %s took %s, which is O(nE).", asynet_count(run, asynet_nodes(run), "tree"),
               asynet_count(run, asynet_sent(run), "message"));
    asynet_say(run, "If a round's traffic on an edge counts as one, it took %s, which is O(D · E).",
               asynet_count(run, total_bundles(run), "message"));
}
