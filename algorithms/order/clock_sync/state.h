/* What clock-sync shows to its checks. */
#ifndef ALGORITHMS_ORDER_CLOCK_SYNC_STATE_H
#define ALGORITHMS_ORDER_CLOCK_SYNC_STATE_H

#include "algorithms/order/shared/table.h"

struct clock_sync_settings {
    int32_t exchanges;
    int64_t period_us;
};

/* What a client learns from one exchange. It is the body of every note. */
struct estimate {
    int64_t offset_us; /* its own clock plus this is its idea of the server's */
    int64_t round_trip_us;
    int64_t asked_us; /* by its own clock */
};

extern const struct asynet_property clock_sync_properties[];
void clock_sync_measure(struct asynet_run *run);
void clock_sync_report(struct asynet_run *run);

#endif
