/* What gossip shares with its checks. */
#ifndef ALGORITHMS_GOSSIP_GOSSIP_STATE_H
#define ALGORITHMS_GOSSIP_GOSSIP_STATE_H

#include <asynet/asynet.h>

enum { RUMOUR, ASK };

struct state {
    bool informed;
};

static const struct asynet_record state_record = ASYNET_RECORD(struct state, ASYNET_INFORMED(struct state));

struct settings {
    enum { PUSH_PULL, PUSH, PULL } mode;
    int fanout;
    int64_t rounds; /* or ASYNET_NONE */
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, mode, ASYNET_ENUM,
                               .labels = ASYNET_LABELS("push-pull", "push", "pull"), .initial = "push-pull",
                               .help = "informed nodes tell (push), the others ask (pull), or both"),
                  ASYNET_FIELD(struct settings, fanout, ASYNET_INT, .initial = "1", .least = 1,
                               .help = "the neighbours that a node calls in a round"),
                  ASYNET_FIELD(struct settings, rounds, ASYNET_MAYBE, .least = 1, .most = INT32_MAX - 1,
                               .help = "stop after this many; by default, when all are informed"));

extern const struct asynet_property gossip_properties[];

bool gossip_settled(struct asynet_run *run);
void gossip_observe(struct asynet_run *run);
void gossip_measure(struct asynet_run *run);
void gossip_report(struct asynet_run *run);

#endif
