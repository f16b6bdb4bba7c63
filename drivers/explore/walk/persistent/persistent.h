/* Persistent sets, after Godefroid and Valmari. Say that nothing which the other nodes can do, for as long as
 * some nodes stand still, makes a difference to the next steps of those. Then any run can be reordered to
 * begin with such a step, and only those steps need be followed.
 *
 * What the others can do is not known beforehand. But the walk is depth first: once it has followed one
 * choice, it has the future after it, and that includes all that could have come before. So a set begins as
 * one node, and grows until nothing outside it can interfere. */
#ifndef DRIVERS_EXPLORE_WALK_PERSISTENT_PERSISTENT_H
#define DRIVERS_EXPLORE_WALK_PERSISTENT_PERSISTENT_H

#include "drivers/explore/walk/persistent/future.h"
#include "drivers/sim/chooser.h"

/* A state whose choices are being followed. Sets are of node_bit(). */
struct situation {
    const struct topology *topology;
    uint32_t active;                          /* the nodes that have a choice */
    uint32_t busy_senders[FUTURE_NODE_LIMIT]; /* per node: those from which it has a message coming */
    int choices[FUTURE_NODE_LIMIT];

    uint32_t followed;  /* the nodes whose choices have been */
    struct touch touch; /* of those choices */
    struct future future;
};

void situation_init(struct situation *situation, const struct topology *topology,
                    const struct choice *choices, size_t count);

/* The node whose set has the fewest choices left to follow, if the future is as the situation has it. `left`
 * gets the nodes of those choices, and so none once a persistent set has been followed. */
asynet_id persistent_choose(const struct situation *situation, uint32_t *left);

#endif
