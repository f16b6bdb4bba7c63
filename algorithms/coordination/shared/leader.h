/* For elections in which every node learns who won, as its state's `leader_uid`. */
#ifndef ALGORITHMS_COORDINATION_SHARED_LEADER_H
#define ALGORITHMS_COORDINATION_SHARED_LEADER_H

#include "algorithms/problems/election/election.h"

void leader_check_known(struct asynet_run *run);

/* clang-format off */
#define LEADER_KNOWN \
    {"leader-known", "in the end all live nodes name the largest live UID", NULL, leader_check_known, \
     ASYNET_LIVENESS | ASYNET_ANY_ORDER}
/* clang-format on */

#endif
