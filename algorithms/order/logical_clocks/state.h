/* The stamps, state and settings of the logical clocks. */
#ifndef ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H
#define ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H

#include "algorithms/order/shared/workload.h"

enum { STAMPED };    /* messages */
enum { NEXT_EVENT }; /* timers */

/* Every event is a note of one of these types. */
enum { LOCAL_EVENT, SEND_EVENT, RECEIVE_EVENT };

struct state {
    int32_t lamport;
    int32_t *vector;
    int32_t events_begun;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, lamport, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_PER_NODE(struct state, vector, ASYNET_INT),
                  ASYNET_FIELD(struct state, events_begun, ASYNET_INT, .hidden = true));

/* The body of the message, and of every note. */
struct stamps {
    int32_t lamport;
    int32_t *vector;
};

static const struct asynet_record stamps_record =
    ASYNET_RECORD(struct stamps, ASYNET_FIELD(struct stamps, lamport, ASYNET_INT),
                  ASYNET_PER_NODE(struct stamps, vector, ASYNET_INT));

struct settings {
    int32_t events;
    int64_t pause_us;
};

static const struct asynet_record settings_record =
    ASYNET_RECORD(struct settings,
                  ASYNET_FIELD(struct settings, events, ASYNET_INT, .initial = "4", .least = 1,
                               .most = 100000, .help = "local events and sends at each node"),
                  ASYNET_FIELD(struct settings, pause_us, ASYNET_DURATION, .initial = "60ms",
                               .most = ORDER_LONGEST_PAUSE, .help = "the longest wait before each"));

/* checks.c */
extern const struct asynet_property logical_clocks_properties[];
void logical_clocks_measure(struct asynet_run *run);
void logical_clocks_report(struct asynet_run *run);

#endif
