/* What the bully algorithm and its checks share. */
#ifndef ALGORITHMS_COORDINATION_BULLY_STATE_H
#define ALGORITHMS_COORDINATION_BULLY_STATE_H

#include "algorithms/coordination/shared/leader.h"

enum { ELECTION, ANSWER, COORDINATOR, HEARTBEAT }; /* messages */
enum { SUSPECTED, ANNOUNCED, YIELDED };            /* notes */

struct settings {
    int64_t timeout_us;
};

struct state {
    enum asynet_status status; /* unknown during an election */
    int64_t leader_uid;
};

bool bully_settled(struct asynet_run *run);
void bully_observe(struct asynet_run *run);
extern const struct asynet_property bully_properties[];
void bully_measure(struct asynet_run *run);
void bully_report(struct asynet_run *run);

#endif
