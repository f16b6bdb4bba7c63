/* A run's trace, within the studio's limits, and what an answer shows of it. */
#ifndef CLI_STUDIO_ANSWERS_RECORDING_H
#define CLI_STUDIO_ANSWERS_RECORDING_H

#include "base/os/files.h"
#include "cli/studio/answers/reply.h"
#include "engine/trace/tracer.h"

/* It starts as zeros. */
struct recording {
    struct draft draft;
    struct tracer tracer;
    int64_t events;
    json_t *unsent; /* if this is an array, each event is appended to it */
};

bool recording_begin(struct recording *recording, struct asynet_run *run);
/* Concludes the run, and ends its trace. False if it failed. */
bool recording_end(struct recording *recording);

/* What the trace holds so far, as the member `name`. */
bool add_data(struct reply *reply, const char *name, FILE *trace, struct failure *failure);
/* Of a run whose trace has ended: its `html` for a page, and else its `data`, and its `outcome` unless it
 * failed. False if it did. */
bool add_recording(struct reply *reply, struct recording *recording);

/* Of a concluded run. A new reference. */
json_t *describe_outcome(const struct asynet_run *run);
void fail_at_event_limit(struct asynet_run *run);

static inline enum status status_of(const struct asynet_run *run)
{
    return run_is_ok(run) ? STATUS_OK : STATUS_VIOLATED;
}

#endif
