/* The weights of links: where they come from, and the trees and paths that are least by them. */
#ifndef TOPOLOGY_WEIGHTS_H
#define TOPOLOGY_WEIGHTS_H

#include "topology/topology.h"

#define LARGEST_WEIGHT 1e12 /* either side of 0, so that sums of whole weights stay exact */

struct weight_range {
    double low, high; /* whole, unless they are equal */
};

#define DEFAULT_WEIGHTS ((struct weight_range){1, 100})

bool weight_parse(const char *text, double *weight, struct failure *failure);
bool weight_range_parse(const char *text, struct weight_range *range, struct failure *failure); /* 1..100 */

/* Gives each link that has no weight one from the range. A link's draw is the same whichever others have one.
 */
void weights_draw(struct topology *topology, struct weight_range range, uint64_t seed);
size_t weights_missing(const struct topology *topology);
/* Makes the weights what a list of the links can state: the way back has the link's weight unless it is a
 * link itself, and each has 15 digits at most. Every link must have one. */
bool weights_settle(struct topology *topology, struct failure *failure);

/* These need settled weights, and return memory for the caller to free. */

/* Per node, by Dijkstra's algorithm; NULL if a weight is negative. */
double *weights_distances(const struct topology *topology, int32_t from);

enum minimum { IN_NO_MINIMUM_TREE, IN_ANOTHER_MINIMUM_TREE, IN_KRUSKALS_TREE };

/* Per arc, of enum minimum. Ties go by the lower of the ends' UIDs, and then by the higher. Without `uids`, a
 * node's is its number. */
uint8_t *weights_minimum_trees(const struct topology *topology, const int64_t *uids);

#endif
