/* What floodmax and opt-floodmax share with their checks. */
#ifndef ALGORITHMS_ROUNDS_FLOODMAX_STATE_H
#define ALGORITHMS_ROUNDS_FLOODMAX_STATE_H

#include <asynet/asynet.h>

struct settings {
    int64_t diameter;
};

struct state {
    enum asynet_status status;
    int64_t max_uid;
    bool new_info; /* max_uid has changed since it was last sent */
};

extern const struct asynet_property sync_floodmax_properties[], sync_opt_floodmax_properties[];

void sync_floodmax_observe(struct asynet_run *run);
void sync_floodmax_measure(struct asynet_run *run);
void sync_opt_floodmax_measure(struct asynet_run *run);
void sync_floodmax_report(struct asynet_run *run);

#endif
