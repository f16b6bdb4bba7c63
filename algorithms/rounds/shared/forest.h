/* A breadth-first tree from every node at once, each gathering the largest of some value at its root, as
 * aggregate does. Messages name their tree by its root's UID, so no node needs to know n or D. */
#ifndef ALGORITHMS_ROUNDS_SHARED_FOREST_H
#define ALGORITHMS_ROUNDS_SHARED_FOREST_H

#include <asynet/asynet.h>

/* The algorithm's table of messages begins with these. */
enum { SEARCH, PARENT, NONPARENT };

/* This node's place in one tree. */
struct forest_tree {
    asynet_port parent;
    int unanswered; /* searches */
    int64_t depth;  /* none until the node is marked */
    int64_t root;
    int64_t largest; /* in the subtree, so far */
    int children;
    int second_replies; /* these two are for a second convergecast up the same tree */
    int64_t second_largest;
};

static const struct asynet_record forest_tree_record = ASYNET_RECORD(
    struct forest_tree, ASYNET_FIELD(struct forest_tree, parent, ASYNET_PORT),
    ASYNET_FIELD(struct forest_tree, depth, ASYNET_MAYBE),
    ASYNET_FIELD(struct forest_tree, unanswered, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct forest_tree, root, ASYNET_INT), ASYNET_FIELD(struct forest_tree, largest, ASYNET_INT),
    ASYNET_FIELD(struct forest_tree, children, ASYNET_INT),
    ASYNET_FIELD(struct forest_tree, second_replies, ASYNET_INT),
    ASYNET_FIELD(struct forest_tree, second_largest, ASYNET_INT));

/* The first member of the state. A bundle is all that one neighbour sends in one round: the textbook counts
 * that as one message. */
struct forest {
    ASYNET_LIST(struct forest_tree) trees; /* by ascending root */
    int *last_heard;                       /* the round, for each port */
    int64_t bundles;                       /* received */
};

#define FOREST_FIELDS                                                                                   \
    ASYNET_LIST_OF(struct forest, trees, ASYNET_STRUCT, .record = &forest_tree_record, .hidden = true), \
        ASYNET_PER_PORT(struct forest, last_heard, ASYNET_INT, .hidden = true),                         \
        ASYNET_FIELD(struct forest, bundles, ASYNET_INT, .hidden = true)

/* The body of a search or a nonparent reply. */
struct forest_tag {
    int64_t root;
};

static const struct asynet_record forest_tag_record =
    ASYNET_RECORD(struct forest_tag, ASYNET_FIELD(struct forest_tag, root, ASYNET_INT));

/* The body of a parent reply. */
struct forest_value {
    int64_t root, largest;
};

static const struct asynet_record forest_value_record =
    ASYNET_RECORD(struct forest_value, ASYNET_FIELD(struct forest_value, root, ASYNET_INT),
                  ASYNET_FIELD(struct forest_value, largest, ASYNET_INT, .forgeable = true));

/* The handlers. `value` is what this node contributes to the tree. */
void forest_start(struct asynet_node *node, int64_t value);
void forest_on_search(struct asynet_node *node, asynet_port from, const void *body, int64_t value);
void forest_on_parent(struct asynet_node *node, asynet_port from, const void *body);
void forest_on_nonparent(struct asynet_node *node, asynet_port from, const void *body);

/* For the handler of any further message. The pointer lasts until another tree is added. */
void forest_count_bundle(struct asynet_node *node, asynet_port from);
struct forest_tree *forest_find_or_add(struct asynet_node *node, int64_t root);

bool forest_has_all_replies(const struct forest_tree *tree);
/* The largest value in the network once this node's own tree is done, and until then ASYNET_NONE. */
int64_t forest_result(struct asynet_node *node);

/* Refuses a network that is too large. */
void forest_configure(struct asynet_run *run, void *settings);
/* The cost in bundles: as a fact, and in words. */
void forest_measure(struct asynet_run *run);
void forest_report(struct asynet_run *run);

#endif
