/* What floodmax and opt-floodmax share with their checks. */
#ifndef ALGORITHMS_ROUNDS_FLOODMAX_STATE_H
#define ALGORITHMS_ROUNDS_FLOODMAX_STATE_H

#include <asynet/asynet.h>

struct state {
    enum asynet_status status;
    int64_t max_uid;
    bool new_info; /* max_uid has changed since it was last sent */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_STATUS(struct state),
                  ASYNET_FIELD(struct state, max_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_FIELD(struct state, new_info, ASYNET_BOOL, .hidden = true));

struct settings {
    int64_t diameter;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(
        struct settings, diameter, ASYNET_MAYBE, .most = INT32_MAX - 1,
        .help =
            "the rounds before deciding; any upper bound on D works; default D, or a bound on a huge graph"));

extern const struct asynet_property sync_floodmax_properties[], sync_opt_floodmax_properties[];

void sync_floodmax_observe(struct asynet_run *run);
void sync_floodmax_measure(struct asynet_run *run);
void sync_opt_floodmax_measure(struct asynet_run *run);
void sync_floodmax_report(struct asynet_run *run);

#endif
