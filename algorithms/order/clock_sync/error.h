/* How wrong a clock truly is, which no client can see. An adjustment is a client's note of an estimate. */
#ifndef ALGORITHMS_ORDER_CLOCK_SYNC_ERROR_H
#define ALGORITHMS_ORDER_CLOCK_SYNC_ERROR_H

#include "algorithms/order/clock_sync/state.h"

/* How fast a clock runs, where 1 is true time. */
double clock_pace(const struct asynet_run *run, asynet_id id);

/* How far a clock is ahead of the server's, uncorrected. */
int64_t clock_skew(const struct asynet_run *run, asynet_id id, int64_t time_us);

/* How far it is ahead with this adjustment, and the most that the theorem allows. */
int64_t clock_error(const struct asynet_run *run, const struct asynet_note *adjustment, int64_t time_us);
int64_t clock_error_bound(const struct asynet_run *run, const struct asynet_note *adjustment,
                          int64_t time_us);

/* From a client to the server, and back. */
int64_t clock_forward_delay(const struct asynet_run *run, asynet_id client);
int64_t clock_back_delay(const struct asynet_run *run, asynet_id client);

#endif
