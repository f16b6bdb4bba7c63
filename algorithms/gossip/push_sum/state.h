/* What push-sum shares with its checks. */
#ifndef ALGORITHMS_GOSSIP_PUSH_SUM_STATE_H
#define ALGORITHMS_GOSSIP_PUSH_SUM_STATE_H

#include <asynet/asynet.h>

struct settings {
    double epsilon;
    int64_t period_us;    /* of a turn */
    int64_t unit;         /* 1, in fixed point */
    int64_t least_weight; /* halving a lighter one would round its estimate too coarsely */
};

/* In fixed point, so that halving and adding lose nothing. */
struct mass {
    int64_t sum, weight;
};

struct share {
    struct mass mass;
    int turn; /* the sender's; it tells the observer how long a share has been on its way */
};

struct state {
    double estimate;
    struct mass mass;
    int turn;
};

extern const struct asynet_record push_sum_mass_record;
extern const struct asynet_property push_sum_properties[];

static inline double push_sum_ratio(struct mass mass)
{
    return (double)mass.sum / (double)mass.weight;
}

bool push_sum_settled(struct asynet_run *run);
void push_sum_observe(struct asynet_run *run);
void push_sum_measure(struct asynet_run *run);
void push_sum_report(struct asynet_run *run);

#endif
