/* Hashes of a run's state: equal where the rest of the run, and every verdict on it, must be equal. */
#ifndef DRIVERS_EXPLORE_FINGERPRINT_H
#define DRIVERS_EXPLORE_FINGERPRINT_H

#include "drivers/explore/explorer.h"

/* One node, with its layers and timers. A step changes only its own node's. */
uint64_t fingerprint_node(const struct explorer *explorer, asynet_id id);
/* What the checks have seen: their memory, and `notes`, which the caller has folded over the notes. */
uint64_t fingerprint_checks(const struct explorer *explorer, uint64_t notes);
uint64_t fingerprint_note(const struct explorer *explorer, const struct asynet_note *note, uint64_t notes);
/* The messages in flight, the counts and the verdicts. */
uint64_t fingerprint_rest(const struct explorer *explorer);

/* What tells two endings apart: the parents for a tree, and else all that the nodes show. */
uint64_t fingerprint_outcome(const struct asynet_run *run);
bool builds_a_tree(const struct asynet_run *run);

#endif
