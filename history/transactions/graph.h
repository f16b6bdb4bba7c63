/* Which transactions must come before which, and the search for a cycle in that. */
#ifndef HISTORY_TRANSACTIONS_GRAPH_H
#define HISTORY_TRANSACTIONS_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum dependency {
    WRITE_WRITE = 1,      /* the second wrote after the first */
    WRITE_READ = 2,       /* the second read what the first wrote */
    READ_WRITE = 4,       /* the second wrote what the first did not yet see */
    READ_LATER_WRITE = 8, /* the same, where only real time tells that the write was later */
    REAL_TIME = 16,       /* the first ended before the second began */
    ONWARD = 32,          /* out of a junction, with the meaning of the edge that led into it */
};

struct edge {
    int32_t from, to;
    enum dependency kind;
    int32_t
        version; /* that the dependency is about, or -1: what was read for WRITE_READ, else what `to` wrote */
};

/* The first vertices are the transactions. The others are junctions, which join many to many with few edges,
 * and make no cycle among themselves. */
struct dependency_graph {
    int32_t transactions, vertices;
    VECTOR(struct edge) edges;
};

struct cycle {
    VECTOR(struct edge) edges; /* between transactions, in order; none if there is no cycle */
};

/* A shortest cycle of these kinds; in a huge tangle, the shortest that a bounded search meets. If `spaced`,
 * no READ_WRITE follows another. The caller frees its edges. */
struct cycle graph_find_cycle(const struct dependency_graph *graph, unsigned kinds, bool spaced);

#endif
