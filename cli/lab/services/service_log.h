/* Takes a service's output from a pipe, and keeps its end, and with --logs all of it.
 *
 * A service is not handed the file itself, since `echo >/dev/stderr` would open that anew and empty it. */
#ifndef CLI_LAB_SERVICES_SERVICE_LOG_H
#define CLI_LAB_SERVICES_SERVICE_LOG_H

#include <uv.h>

#include "base/os/files.h"
#include "cli/lab/plan.h"

struct service_log {
    const struct output_file *kept;
    struct failure *failure; /* for a write that fails later */

    int reader, writer; /* the pipe, which outlives restarts */
    uv_poll_t poll;
    char tail[LOG_TAIL_BYTES];
    size_t tail_size;
};

/* The first two members are set. It runs as long as the process. */
bool service_log_open(struct service_log *log, uv_loop_t *loop);
/* Takes all that was written until now. */
void service_log_drain(struct service_log *log);
/* Its last lines, to follow a failure's text. */
const char *service_log_tail(struct service_log *log, struct arena *arena);

#endif
