/* What the tree problems know of a run, for algorithms that claim more. All read the state's `parent`. */
#ifndef ALGORITHMS_PROBLEMS_TREE_TREE_H
#define ALGORITHMS_PROBLEMS_TREE_TREE_H

#include <asynet/asynet.h>

asynet_port tree_parent_port(const struct asynet_run *run, asynet_id id);
asynet_id tree_parent(const struct asynet_run *run, asynet_id id);
bool tree_contains(const struct asynet_run *run, asynet_id id); /* it is the root, or has a parent */

enum { TREE_OUTSIDE = -1 }; /* the depth of a node whose parents do not lead to the root */

/* Each node's depth. It lasts until the check returns. */
const int32_t *tree_depths(struct asynet_run *run);
int tree_largest_depth(const struct asynet_run *run, const int32_t *depths);
int tree_height(struct asynet_run *run);

struct tree_history {
    int64_t *chosen_us;   /* when each node last chose a parent */
    asynet_port *parents; /* as they were after each node's latest step */
    int64_t last_choice_us;
    int64_t corrections; /* choices after a node's first */
    bool chose;          /* in the latest step */
};

static const struct asynet_record tree_history_record =
    ASYNET_RECORD(struct tree_history, ASYNET_PER_NODE(struct tree_history, chosen_us, ASYNET_DURATION),
                  ASYNET_PER_NODE(struct tree_history, parents, ASYNET_PORT),
                  ASYNET_FIELD(struct tree_history, last_choice_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct tree_history, corrections, ASYNET_INT),
                  ASYNET_FIELD(struct tree_history, chose, ASYNET_BOOL, .hidden = true));

/* Kept for an algorithm whose problem is a tree. Ask here, not with asynet_memory(): each file's copy of the
 * table would name another memory. */
const struct tree_history *tree_history(struct asynet_run *run);

/* B = 2m - (n - 1): the cost of a flood in which each node tells all neighbours but its parent. */
int64_t flood_messages(const struct asynet_run *run);

/* A property for those whose state has `children`, a set of ports. */
void tree_check_children(struct asynet_run *run);

#define TREE_CHILDREN                                                                              \
    {                                                                                              \
        "children", "in the end child pointers mirror parent pointers", NULL, tree_check_children, \
            ASYNET_LIVENESS | ASYNET_ANY_ORDER                                                     \
    }

/* Parts of the problems. */
void tree_observe(struct asynet_run *run);
void tree_check_spans(struct asynet_run *run);
void tree_report(struct asynet_run *run);
void tree_explain_detour(struct asynet_run *run, const int32_t *depths); /* some node must be too deep */

#endif
