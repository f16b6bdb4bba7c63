/* Persistent sets, after Godefroid and Valmari. Say that nothing which the other nodes can do, for as long as
 * some nodes stand still, makes a difference to the next steps of those. Then any run can be reordered to
 * begin with such a step, and only those steps need be followed.
 *
 * What the others can do is not known beforehand. But the walk is depth first: once it has followed one
 * choice, it has the footprint of all that can come after, and that includes all that could have come before.
 * So a set begins as one node, and grows until nothing outside it can interfere. */
#ifndef DRIVERS_EXPLORE_WALK_PERSISTENT_H
#define DRIVERS_EXPLORE_WALK_PERSISTENT_H

#include "drivers/explore/walk/footprint.h"
#include "drivers/sim/chooser.h"

enum { PERSISTENT_NODE_LIMIT = 32 };

/* What may happen in one state. */
struct situation {
    const struct topology *topology;
    const struct choice *choices;
    size_t count;
    uint32_t busy_senders[PERSISTENT_NODE_LIMIT]; /* per node: those from which it has a message coming */
};

void situation_survey(struct situation *situation);

/* Adds to the nodes those that can interfere with them, if the future holds such steps. `touch` is that of
 * the nodes' own choices, as far as they have been followed. */
uint32_t persistent_close(const struct situation *situation, uint32_t nodes, const struct touch *touch,
                          struct footprint future);

/* What each node went on to do from each of its states, as far as this process has seen. Only the speed of a
 * walk rests on it. It starts as zeros. */
struct experience {
    struct lesson *slots;
};

void experience_add(struct experience *experience, const struct topology *topology, asynet_id node,
                    uint64_t node_print, struct footprint future);
void experience_free(struct experience *experience);

/* The node, among those with a choice, that promises the smallest set. */
asynet_id persistent_guess(const struct situation *situation, const struct experience *experience,
                           const uint64_t *node_prints);

#endif
