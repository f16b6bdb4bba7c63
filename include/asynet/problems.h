/* Standard problems. An algorithm that names one as its `.problem` inherits the properties, facts and report.
 * It declares the fields and notes that the problem reads, under the names given here. */
#ifndef ASYNET_PROBLEMS_H
#define ASYNET_PROBLEMS_H

#include <asynet/check.h>

/* State: `parent`, a port. In the end the parents form one tree, with the run's root. */
extern const struct asynet_checks asynet_spanning_tree_problem;
/* The same, and each node is as few hops from the root as it can be. */
extern const struct asynet_checks asynet_bfs_tree_problem;

/* State: `status`. There are never two leaders, and in the end the largest UID leads and all others know that
 * they do not. */
extern const struct asynet_checks asynet_election_problem;

enum asynet_status { ASYNET_UNKNOWN, ASYNET_LEADER, ASYNET_NONLEADER };

#define ASYNET_STATUS(owner) \
    ASYNET_FIELD(owner, status, ASYNET_ENUM, .labels = ASYNET_LABELS("unknown", "leader", "nonleader"))

#endif
