/* What the problems with weights know of a run, for algorithms that claim more. */
#ifndef ALGORITHMS_PROBLEMS_WEIGHTS_WEIGHTS_H
#define ALGORITHMS_PROBLEMS_WEIGHTS_WEIGHTS_H

#include <asynet/asynet.h>

static inline const char *show_weight(struct asynet_run *run, double weight)
{
    return asynet_text(run, "%.15g", weight);
}

/* "0-5 (weight 7)" */
static inline const char *show_weighted_link(struct asynet_run *run, asynet_id id, asynet_port port)
{
    const struct asynet_node *node = asynet_node(run, id);

    return asynet_text(run, "%s-%s (weight %s)", asynet_name(run, id),
                       asynet_name(run, asynet_neighbour(node, port)),
                       show_weight(run, asynet_weight(node, port)));
}

/* The state's `branches`. */
const bool *mst_branches(const struct asynet_run *run, asynet_id id);

/* How often a node took a new `dist` after its first. */
struct corrections {
    int64_t all, most; /* of all nodes, and of the worst */
    asynet_id worst;
};

struct corrections paths_corrections(struct asynet_run *run);

#endif
