/* What push-sum shares with its checks. */
#ifndef ALGORITHMS_GOSSIP_PUSH_SUM_STATE_H
#define ALGORITHMS_GOSSIP_PUSH_SUM_STATE_H

#include <asynet/asynet.h>

/* In fixed point, so that halving and adding lose nothing. */
struct mass {
    int64_t sum, weight;
};

static const struct asynet_record mass_record =
    ASYNET_RECORD(struct mass, ASYNET_FIELD(struct mass, sum, ASYNET_INT, .fixed_point = true),
                  ASYNET_FIELD(struct mass, weight, ASYNET_INT, .fixed_point = true));

struct state {
    double estimate;
    struct mass mass;
    int turn;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_FIELD(struct state, estimate, ASYNET_REAL, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, mass, ASYNET_STRUCT, .record = &mass_record, .hidden = true),
    ASYNET_FIELD(struct state, turn, ASYNET_INT, .hidden = true));

struct share {
    struct mass mass;
    int turn; /* the sender's; it tells the observer how long a share has been on its way */
};

static const struct asynet_record share_record =
    ASYNET_RECORD(struct share, ASYNET_FIELD(struct share, mass, ASYNET_STRUCT, .record = &mass_record),
                  ASYNET_FIELD(struct share, turn, ASYNET_INT, .hidden = true));

struct settings {
    double epsilon;
    int64_t period_us;    /* of a turn */
    int64_t unit;         /* 1, in fixed point */
    int64_t least_weight; /* halving a lighter one would round its estimate too coarsely */
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, epsilon, ASYNET_REAL, .initial = "0.01",
                 .help = "stop when every estimate is this close to the average"),
    ASYNET_FIELD(struct settings, period_us, ASYNET_DURATION, .least = ASYNET_MS, .most = 3600000 * ASYNET_MS,
                 .help = "of a turn; raise it on links of a low rate; default d, or 20ms if that is longer"),
    ASYNET_FIELD(struct settings, unit, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct settings, least_weight, ASYNET_INT, .hidden = true));

static inline double push_sum_ratio(struct mass mass)
{
    return (double)mass.sum / (double)mass.weight;
}

extern const struct asynet_property push_sum_properties[];

bool push_sum_settled(struct asynet_run *run);
void push_sum_observe(struct asynet_run *run);
void push_sum_measure(struct asynet_run *run);
void push_sum_report(struct asynet_run *run);

#endif
