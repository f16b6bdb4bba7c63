/* Questions about the shape of a topology. Arrays that come back are the caller's to free. */
#ifndef TOPOLOGY_GRAPH_H
#define TOPOLOGY_GRAPH_H

#include "topology/topology.h"

enum direction { FORWARD, BACKWARD, EITHER_WAY };

/* Hops from `source` to each node, or -1 where there is no way. */
int32_t *graph_hops(const struct topology *topology, int32_t source, enum direction direction);

/* Labels each node with the least one that it is connected to, ignoring direction. `is_open` may close arcs.
 */
int32_t *graph_components(const struct topology *topology, bool (*is_open)(const void *context, int32_t arc),
                          const void *context);
/* The label of the component with the most nodes. */
int32_t graph_largest_component(const struct topology *topology, const int32_t *labels,
                                int32_t *component_count);

/* Each node's port to the next one round the ring, or NULL if the topology is no ring. */
int32_t *graph_ring_ports(const struct topology *topology);

#endif
