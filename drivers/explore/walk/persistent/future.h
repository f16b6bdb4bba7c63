/* All that can still happen after a state, in brief: what its steps touch, and what must happen first. */
#ifndef DRIVERS_EXPLORE_WALK_PERSISTENT_FUTURE_H
#define DRIVERS_EXPLORE_WALK_PERSISTENT_FUTURE_H

#include "drivers/explore/walk/footprint.h"
#include "drivers/explore/walk/shelf.h"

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

/* That of a finished state, with its needs on a shelf. */
struct filed_future {
    struct footprint footprint;
    const uint64_t *needs;
};

/* False if the shelf is full. */
bool future_file(const struct future *future, struct shelf *shelf, struct filed_future *filed);
void future_fetch(struct future *future, const struct filed_future *filed);

#endif
