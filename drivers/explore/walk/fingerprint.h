/* Hashes of a run's state: equal where the rest of the run, and every verdict on it, must be equal. */
#ifndef DRIVERS_EXPLORE_WALK_FINGERPRINT_H
#define DRIVERS_EXPLORE_WALK_FINGERPRINT_H

#include "drivers/explore/explorer.h"

/* The parts of a fingerprint that a step updates. */
struct prints {
    uint64_t nodes, notes;
    uint64_t checks; /* what they have seen: their memory, and the notes */
    size_t note_count;
};

struct node_print_change {
    asynet_id node;
    uint64_t hash, note_count;
};

/* Each node's share of those, and the way back to what it was. */
struct node_prints {
    const struct explorer *explorer;
    bool notes_are_by_node;
    uint64_t *hashes, *note_counts;
    VECTOR(struct node_print_change) undo;
};

/* Of a run that has not begun. */
struct prints node_prints_init(struct node_prints *nodes, const struct explorer *explorer,
                               bool notes_are_by_node);
/* After a choice at this node, or at no node. Returns whether a node has changed, or made a note. */
bool prints_update(struct prints *prints, struct node_prints *nodes, asynet_id node);
/* Back to when `undo` had this count. */
void node_prints_undo(struct node_prints *nodes, size_t count);
void node_prints_free(struct node_prints *nodes);

/* The verdicts, and all of the world but its nodes and notes. */
uint64_t fingerprint_shared(const struct explorer *explorer);

/* Equal where a run can go on as it did before, whatever the time, the counts and the notes. */
uint64_t fingerprint_lap(const struct explorer *explorer);

/* What tells two endings apart: the parents for a tree, and else all that the nodes show. */
uint64_t fingerprint_outcome(const struct asynet_run *run);
bool builds_a_tree(const struct asynet_run *run);

#endif
