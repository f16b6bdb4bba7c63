/* All that can still happen after a state, in brief: what its steps touch, and what must happen first. */
#ifndef DRIVERS_EXPLORE_WALK_PERSISTENT_FUTURE_H
#define DRIVERS_EXPLORE_WALK_PERSISTENT_FUTURE_H

#include <stdatomic.h>

#include "drivers/explore/walk/footprint.h"

enum { FUTURE_NODE_LIMIT = 32 };

#define FOR_EACH_IN_SET(member, set)                                                                        \
    for (uint64_t unseen = (set), (member); unseen && ((member) = (uint64_t)__builtin_ctzll(unseen), true); \
         unseen &= unseen - 1)

/* A `needs` says what lies in the causal past of an event, however it comes about. Its bits are first for the
 * nodes, that they take another step, and then for as many arcs as fit, that their last message arrives. */
struct future {
    struct footprint footprint;
    uint64_t send_needs[64];                /* for each bit of `sent_on` */
    uint64_t read_needs[FUTURE_NODE_LIMIT]; /* for each of the `readers` */
};

/* One step, as the future needs to know it. */
struct future_step {
    struct footprint footprint;
    uint64_t needs;  /* its node, and an arc whose last message it took */
    uint64_t serves; /* its node, and the arcs on which it sent */
};

/* `emptied` is that arc, or -1. */
struct future_step future_step_of(const struct topology *topology, asynet_id node, int32_t emptied,
                                  struct footprint footprint);
/* Adds a step, and all that can follow it. */
void future_add(struct future *future, const struct future_step *step, const struct future *after);

/* Where the walkers keep the needs of finished states. Fill in the size. */
struct archive {
    size_t most_bytes;
    struct shelves *shelves;
};

/* A future in the archive. */
struct filed_future {
    struct footprint footprint;
    uint64_t place;
};

void archive_open(struct archive *archive);
void archive_close(struct archive *archive);
size_t archive_bytes(const struct archive *archive); /* that are in use */
/* False if it is full. */
bool archive_put(struct archive *archive, const struct future *future, struct filed_future *filed);
void archive_get(const struct archive *archive, const struct filed_future *filed, struct future *future);

#endif
