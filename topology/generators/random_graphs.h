/* Random graphs. Each is connected, and follows from the seed. */
#ifndef TOPOLOGY_GENERATORS_RANDOM_GRAPHS_H
#define TOPOLOGY_GENERATORS_RANDOM_GRAPHS_H

#include "base/numbers.h"
#include "topology/topology.h"

struct recipe {
    int64_t n, k;
    double p;
    struct random *random;
};

/* Erdős and Rényi: each pair is linked with probability p; then one more link joins each stray component. */
void make_random(struct topology *topology, const struct recipe *recipe);
/* Every node has k neighbours. */
void make_regular(struct topology *topology, const struct recipe *recipe);
/* Barabási and Albert: each new node links to k others, chosen in proportion to their degrees. */
void make_scale_free(struct topology *topology, const struct recipe *recipe);
/* Watts and Strogatz: a ring of nodes linked to their k nearest, each link rewired with probability p. */
void make_small_world(struct topology *topology, const struct recipe *recipe);

#endif
