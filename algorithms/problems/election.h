/* What elections share, for algorithms that claim more. All read the state's `status`. */
#ifndef ALGORITHMS_PROBLEMS_ELECTION_H
#define ALGORITHMS_PROBLEMS_ELECTION_H

#include <asynet/asynet.h>

bool election_leads(const struct asynet_run *run, asynet_id id); /* it is up, and says that it leads */
asynet_id election_favourite(const struct asynet_run *run); /* the largest UID among the nodes that are up */

/* The parts of asynet_election_problem. `facts.leader` is null unless there is exactly one. */
void election_check_outcome(struct asynet_run *run);
void election_measure(struct asynet_run *run);
void election_report(struct asynet_run *run);

#endif
