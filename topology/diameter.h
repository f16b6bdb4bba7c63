/* The diameter in hops. A few searches find that of most graphs, but a random one needs a search from a good
 * part of its nodes. */
#ifndef TOPOLOGY_DIAMETER_H
#define TOPOLOGY_DIAMETER_H

#include "topology/graph.h"

struct diameter {
    int32_t least, most; /* equal if it is known */
};

/* Of the component that holds `member`, which must be strongly connected unless direction is ignored. After
 * one search it gives up at the deadline, which is by monotonic_us(), or NEVER. */
struct diameter diameter_find(const struct topology *topology, int32_t member, enum direction direction,
                              int64_t deadline_us);
/* The diameter, or a bound above it after a fixed amount of work, and so the same on every machine. */
int32_t diameter_bound(const struct topology *topology);

#endif
