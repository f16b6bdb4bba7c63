/* The messages, state and settings of the bully algorithm. */
#ifndef ALGORITHMS_COORDINATION_BULLY_STATE_H
#define ALGORITHMS_COORDINATION_BULLY_STATE_H

#include "algorithms/coordination/shared/leader.h"

enum { ELECTION, ANSWER, COORDINATOR, HEARTBEAT }; /* messages */
enum { NO_ANSWER, NO_LEADER, BEAT };               /* timers */
enum { SUSPECTED, ANNOUNCED, YIELDED };            /* notes */

struct state {
    enum asynet_status status; /* unknown during an election */
    int64_t leader_uid;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state),
    ASYNET_FIELD(struct state, leader_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION | ASYNET_LOOK_PROGRESS));

struct election {
    int64_t suspect_uid; /* the leader that the caller has given up on, if any */
};

static const struct asynet_record election_record =
    ASYNET_RECORD(struct election, ASYNET_FIELD(struct election, suspect_uid, ASYNET_MAYBE));

struct settings {
    int64_t timeout_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(
        struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS, .most = 3600000 * ASYNET_MS,
        .help = "the wait for an answer; a leader is given up after twice this; default 2d + 200ms"));

/* checks.c */
bool bully_settled(struct asynet_run *run);
void bully_observe(struct asynet_run *run);
extern const struct asynet_property bully_properties[];
void bully_measure(struct asynet_run *run);
void bully_report(struct asynet_run *run);

#endif
