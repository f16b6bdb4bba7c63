#include "algorithms/order/clock_sync/error.h"

#include <math.h>

double clock_pace(const struct asynet_run *run, asynet_id id)
{
    const int64_t span_us = INT64_C(1) << 44;

    return (double)(asynet_clock_of(run, id, span_us) - asynet_clock_of(run, id, 0)) / (double)span_us;
}

int64_t clock_skew(const struct asynet_run *run, asynet_id id, int64_t time_us)
{
    return asynet_clock_of(run, id, time_us) - asynet_clock_of(run, asynet_root_of(run), time_us);
}

int64_t clock_error(const struct asynet_run *run, const struct asynet_note *adjustment, int64_t time_us)
{
    const struct estimate *estimate = adjustment->body;

    return clock_skew(run, adjustment->node, time_us) + estimate->offset_us;
}

int64_t clock_error_bound(const struct asynet_run *run, const struct asynet_note *adjustment, int64_t time_us)
{
    const struct estimate *estimate = adjustment->body;
    double drift = fabs(clock_pace(run, asynet_root_of(run)) / clock_pace(run, adjustment->node) - 1);
    int64_t age_us = asynet_clock_of(run, adjustment->node, time_us) - estimate->asked_us;

    return estimate->round_trip_us / 2 + llround(drift * (double)age_us);
}

int64_t clock_forward_delay(const struct asynet_run *run, asynet_id client)
{
    return asynet_delay(run, client, asynet_port_to(asynet_node(run, client), asynet_root_of(run)));
}

int64_t clock_back_delay(const struct asynet_run *run, asynet_id client)
{
    asynet_id server = asynet_root_of(run);

    return asynet_delay(run, server, asynet_port_to(asynet_node(run, server), client));
}
