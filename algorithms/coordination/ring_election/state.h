/* What ring-election shares with its checks. */
#ifndef ALGORITHMS_COORDINATION_RING_ELECTION_STATE_H
#define ALGORITHMS_COORDINATION_RING_ELECTION_STATE_H

#include <asynet/asynet.h>

enum { ELECTION, ELECTED, HEARTBEAT, NEW_ELECTION, NEW_ELECTED };
enum { BEAT, SILENCE /* and one more, for the other port */ };

struct state {
    enum asynet_status status;
    int64_t leader_uid;
    bool participant;
    int64_t nominee; /* the last UID that it sent */

    /* For repairs. */
    int64_t epoch; /* of the latest election that it knows of; the first is 0 */
    bool *dead;    /* neighbours that have fallen silent */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_STATUS(struct state),
    ASYNET_FIELD(struct state, leader_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION | ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, participant, ASYNET_BOOL, .look = ASYNET_LOOK_COLOUR | ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, nominee, ASYNET_MAYBE, .hidden = true),
    ASYNET_FIELD(struct state, epoch, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, dead, ASYNET_BOOL, .hidden = true));

struct candidate {
    int64_t uid;
};

static const struct asynet_record candidate_record =
    ASYNET_RECORD(struct candidate, ASYNET_FIELD(struct candidate, uid, ASYNET_INT, .forgeable = true));

struct new_candidate {
    int64_t uid, epoch;
};

static const struct asynet_record new_candidate_record = ASYNET_RECORD(
    struct new_candidate, ASYNET_FIELD(struct new_candidate, uid, ASYNET_INT, .forgeable = true),
    ASYNET_FIELD(struct new_candidate, epoch, ASYNET_INT));

struct settings {
    bool *initiators;
    bool repair;
    int64_t timeout_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_PER_NODE(struct settings, initiators, ASYNET_BOOL, .help = "who calls an election",
                    .initial = "all"),
    ASYNET_FIELD(struct settings, repair, ASYNET_BOOL, .initial = "no",
                 .help = "the ring closes over a crashed node, and elects again"),
    ASYNET_FIELD(
        struct settings, timeout_us, ASYNET_DURATION, .least = ASYNET_MS, .most = 3600000 * ASYNET_MS,
        .help =
            "for repair: the silence after which a neighbour is dead; by default twice the largest delay plus 200ms"));

extern const struct asynet_property ring_election_properties[];

void ring_election_configure(struct asynet_run *run, void *values);
bool ring_election_settled(struct asynet_run *run);
void ring_election_measure(struct asynet_run *run);
void ring_election_report(struct asynet_run *run);

#endif
