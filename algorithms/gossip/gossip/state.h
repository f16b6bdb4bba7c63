/* What gossip shares with its checks. */
#ifndef ALGORITHMS_GOSSIP_GOSSIP_STATE_H
#define ALGORITHMS_GOSSIP_GOSSIP_STATE_H

#include <asynet/asynet.h>

enum { RUMOUR, ASK };

struct settings {
    enum { PUSH_PULL, PUSH, PULL } mode;
    int fanout;
    int64_t rounds; /* or ASYNET_NONE */
};

struct state {
    bool informed;
};

extern const struct asynet_property gossip_properties[];

bool gossip_settled(struct asynet_run *run);
void gossip_observe(struct asynet_run *run);
void gossip_measure(struct asynet_run *run);
void gossip_report(struct asynet_run *run);

#endif
