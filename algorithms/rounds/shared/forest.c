#include "algorithms/rounds/shared/forest.h"

const struct asynet_record forest_tag_record =
    ASYNET_RECORD(struct forest_tag, ASYNET_FIELD(struct forest_tag, root, ASYNET_INT));

const struct asynet_record forest_value_record =
    ASYNET_RECORD(struct forest_value, ASYNET_FIELD(struct forest_value, root, ASYNET_INT),
                  ASYNET_FIELD(struct forest_value, largest, ASYNET_INT, .forgeable = true));

const struct asynet_record forest_tree_record =
    ASYNET_RECORD(struct forest_tree, WAVE_FIELDS, ASYNET_FIELD(struct forest_tree, root, ASYNET_INT),
                  ASYNET_FIELD(struct forest_tree, largest, ASYNET_INT),
                  ASYNET_FIELD(struct forest_tree, children, ASYNET_INT),
                  ASYNET_FIELD(struct forest_tree, second_replies, ASYNET_INT),
                  ASYNET_FIELD(struct forest_tree, second_largest, ASYNET_INT));

static struct forest_tree *find_or_add(struct forest *forest, int64_t root)
{
    int low = 0, high = forest->trees.count;

    while (low < high) {
        int middle = (low + high) / 2;

        if (forest->trees.at[middle].root < root)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == forest->trees.count || forest->trees.at[low].root != root)
        ((struct forest_tree *)asynet_insert(&forest->trees, low, NULL))->root = root;
    return &forest->trees.at[low];
}

struct forest_tree *forest_receive(struct asynet_node *node, asynet_port from, int64_t root)
{
    struct forest *forest = asynet_state(node);

    forest->bundles += forest->last_heard[from] != asynet_round(node);
    forest->last_heard[from] = asynet_round(node);
    return find_or_add(forest, root);
}

static void join(struct asynet_node *node, struct forest_tree *tree, asynet_port parent, int64_t value)
{
    tree->largest = value;
    wave_mark(node, &tree->wave, parent, SEARCH, &(struct forest_tag){tree->root});
}

static void take_reply(struct asynet_node *node, struct forest_tree *tree)
{
    if (wave_take_reply(&tree->wave))
        asynet_send(node, tree->wave.parent, PARENT, &(struct forest_value){tree->root, tree->largest});
}

void forest_configure(struct asynet_run *run, void *settings)
{
    enum { MOST_NODES = 10000 };

    if (asynet_nodes(run) > MOST_NODES)
        asynet_refuse(run, "every node keeps a tree for every other, so it takes at most %d nodes",
                      MOST_NODES);
}

void forest_start(struct asynet_node *node, int64_t value)
{
    join(node, find_or_add(asynet_state(node), asynet_uid(node)), ASYNET_NO_PORT, value);
}

void forest_on_search(struct asynet_node *node, asynet_port from, const void *body, int64_t value)
{
    const struct forest_tag *search = body;
    struct forest_tree *tree = forest_receive(node, from, search->root);

    if (!wave_is_marked(&tree->wave))
        join(node, tree, from, value);
    else
        asynet_send(node, from, NONPARENT, search);
}

void forest_on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct forest_value *reply = body;
    struct forest_tree *tree = forest_receive(node, from, reply->root);

    tree->children++;
    if (reply->largest > tree->largest)
        tree->largest = reply->largest;
    take_reply(node, tree);
}

void forest_on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct forest_tag *reply = body;

    take_reply(node, forest_receive(node, from, reply->root));
}

int64_t forest_result(struct asynet_node *node)
{
    const struct forest_tree *own = find_or_add(asynet_state(node), asynet_uid(node));

    return wave_is_done(&own->wave) ? own->largest : ASYNET_NONE;
}

static int64_t count_bundles(const struct asynet_run *run)
{
    int64_t bundles = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        bundles += ((const struct forest *)asynet_state_of(run, id))->bundles;
    return bundles;
}

void forest_measure(struct asynet_run *run)
{
    asynet_fact(run, "bundled_messages", count_bundles(run));
}

void forest_report(struct asynet_run *run)
{
    asynet_say(run, "Growing %s took %s, which is O(nE).", asynet_count(run, asynet_nodes(run), "tree"),
               asynet_count(run, asynet_sent(run), "message"));
    asynet_say(run, "If a round's traffic on an edge counts as one, it took %s, which is O(D · E).",
               asynet_count(run, count_bundles(run), "message"));
}
