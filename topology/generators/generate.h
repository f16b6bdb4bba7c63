/* Topologies from a few words: ring:6 or grid:3x4. */
#ifndef TOPOLOGY_GENERATORS_GENERATE_H
#define TOPOLOGY_GENERATORS_GENERATE_H

#include "topology/topology.h"

struct generator_usage {
    const char *name, *arguments;
};

/* The generators, from 0 on, until NULL. */
const struct generator_usage *generator_usage(size_t index);

bool is_generator_spec(const char *spec);
/* Without making the graph. 0 if the spec is no valid one. */
int64_t generator_node_count(const char *spec);
/* Fills in an empty topology, whose `directed` is set, and leaves it unfinished. */
bool generate_topology(struct topology *topology, const char *spec, uint64_t seed, struct failure *failure);

#endif
