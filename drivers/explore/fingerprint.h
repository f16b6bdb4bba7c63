/* Hashes of a run's state: equal where the rest of the run, and every verdict on it, must be equal. */
#ifndef DRIVERS_EXPLORE_FINGERPRINT_H
#define DRIVERS_EXPLORE_FINGERPRINT_H

#include "drivers/explore/explorer.h"

/* What the world's own hashes must tell apart in this search. */
struct sight explorer_sight(const struct explorer *explorer);
/* What the checks have seen: their memory, and `notes`, which the caller has folded over the notes. */
uint64_t fingerprint_checks(const struct explorer *explorer, uint64_t notes);
/* The verdicts, and all of the world but its nodes and notes. */
uint64_t fingerprint_shared(const struct explorer *explorer);

/* What tells two endings apart: the parents for a tree, and else all that the nodes show. */
uint64_t fingerprint_outcome(const struct asynet_run *run);
bool builds_a_tree(const struct asynet_run *run);

#endif
