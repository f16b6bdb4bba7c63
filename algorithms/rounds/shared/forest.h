/* A breadth-first tree from every node at once, each gathering the largest of some value at its root.
 * Messages name their tree by its root's UID, so no node needs to know n or D. */
#ifndef ALGORITHMS_ROUNDS_SHARED_FOREST_H
#define ALGORITHMS_ROUNDS_SHARED_FOREST_H

#include "algorithms/rounds/shared/bfs.h"

enum { SEARCH, PARENT, NONPARENT, FOREST_MESSAGE_TYPES };

struct forest_tag {
    int64_t root;
};

struct forest_value {
    int64_t root, largest;
};

/* This node's place in one tree. */
struct forest_tree {
    struct wave wave;
    int64_t root;
    int64_t largest; /* in the subtree, so far */
    int children;
    int second_replies; /* these two are for a second convergecast up the same tree */
    int64_t second_largest;
};

/* The first member of the state. */
struct forest {
    ASYNET_LIST(struct forest_tree) trees; /* by ascending root */
    int *last_heard;                       /* the round, for each port */
    int64_t bundles;                       /* pairs of a port and a round in which it brought anything */
};

extern const struct asynet_record forest_tag_record, forest_value_record, forest_tree_record;

#define FOREST_FIELDS                                                                                   \
    ASYNET_LIST_OF(struct forest, trees, ASYNET_STRUCT, .record = &forest_tree_record, .hidden = true), \
        ASYNET_PER_PORT(struct forest, last_heard, ASYNET_INT, .hidden = true),                         \
        ASYNET_FIELD(struct forest, bundles, ASYNET_INT, .hidden = true)

/* `value` is what this node contributes to the tree. */
void forest_configure(struct asynet_run *run, void *settings);
void forest_start(struct asynet_node *node, int64_t value);
void forest_on_search(struct asynet_node *node, asynet_port from, const void *body, int64_t value);
void forest_on_parent(struct asynet_node *node, asynet_port from, const void *body);
void forest_on_nonparent(struct asynet_node *node, asynet_port from, const void *body);

/* The tree that a message from this port names. The pointer lasts until the next call. */
struct forest_tree *forest_receive(struct asynet_node *node, asynet_port from, int64_t root);

/* The largest value in the network once this node's own tree is done, and until then ASYNET_NONE. */
int64_t forest_result(struct asynet_node *node);

/* The cost, if all that crosses an edge in one round counts as one message: as a fact, and in words. */
void forest_measure(struct asynet_run *run);
void forest_report(struct asynet_run *run);

#endif
