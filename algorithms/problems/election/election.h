/* What elections share, for algorithms that claim more. All read the state's `status`. */
#ifndef ALGORITHMS_PROBLEMS_ELECTION_ELECTION_H
#define ALGORITHMS_PROBLEMS_ELECTION_ELECTION_H

#include <asynet/asynet.h>

bool election_leads(const struct asynet_run *run, asynet_id id); /* it is up, and says that it leads */
asynet_id election_favourite(const struct asynet_run *run); /* the largest UID among the nodes that are up */
asynet_id election_largest(struct asynet_run *run); /* among all nodes; cheap enough for an invariant */

/* The parts of asynet_election_problem. `facts.leader` is null unless there is exactly one. */
void election_check_outcome(struct asynet_run *run);
void election_measure(struct asynet_run *run);
void election_report(struct asynet_run *run);

/* A property for those whose state has a `max_uid`. */
void election_check_max_uid(struct asynet_run *run);
void election_check_max_uid_known(struct asynet_run *run);

#define ELECTION_MAX_UID                                                                                \
    {                                                                                                   \
        "max-uid", "no max_uid is ever above the largest UID, and in the end each equals it",           \
            election_check_max_uid, election_check_max_uid_known, ASYNET_LIVENESS | ASYNET_EFFECTS_ONLY \
    }

#endif
