/* The messages, state and settings of clock synchronization. */
#ifndef ALGORITHMS_ORDER_CLOCK_SYNC_STATE_H
#define ALGORITHMS_ORDER_CLOCK_SYNC_STATE_H

#include "algorithms/order/shared/workload.h"

enum { REQUEST, REPLY }; /* messages */
enum { NEXT_EXCHANGE };  /* timers */
enum { ADJUST };         /* notes */

struct state {
    int64_t offset_us, round_trip_us;
    int32_t requests;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_FIELD(struct state, offset_us, ASYNET_DURATION, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, round_trip_us, ASYNET_DURATION),
    ASYNET_FIELD(struct state, requests, ASYNET_INT, .hidden = true));

struct request {
    int64_t t1; /* it left, by the client's clock */
};

static const struct asynet_record request_record =
    ASYNET_RECORD(struct request, ASYNET_FIELD(struct request, t1, ASYNET_DURATION));

struct reply {
    int64_t t1, t2, t3; /* by the server's clock, the request came at t2 and the reply left at t3 */
};

static const struct asynet_record reply_record = ASYNET_RECORD(
    struct reply, ASYNET_FIELD(struct reply, t1, ASYNET_DURATION),
    ASYNET_FIELD(struct reply, t2, ASYNET_DURATION), ASYNET_FIELD(struct reply, t3, ASYNET_DURATION));

/* What a client learns from one exchange. It is the body of every note. */
struct estimate {
    int64_t offset_us; /* its own clock plus this is its idea of the server's */
    int64_t round_trip_us;
    int64_t asked_us; /* by its own clock */
};

static const struct asynet_record estimate_record =
    ASYNET_RECORD(struct estimate, ASYNET_FIELD(struct estimate, offset_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct estimate, round_trip_us, ASYNET_DURATION),
                  ASYNET_FIELD(struct estimate, asked_us, ASYNET_DURATION));

struct settings {
    int32_t exchanges;
    int64_t period_us;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, exchanges, ASYNET_INT, .initial = "4", .least = 1,
                               .most = 100000, .help = "how often each client asks"),
                  ASYNET_FIELD(struct settings, period_us, ASYNET_DURATION, .initial = "250ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "between its requests"));

/* checks.c and report.c */
extern const struct asynet_property clock_sync_properties[];
void clock_sync_measure(struct asynet_run *run);
void clock_sync_report(struct asynet_run *run);

#endif
