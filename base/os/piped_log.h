/* Takes a program's log from a pipe. It keeps the end, and passes all of it on to a file, if there is one.
 *
 * The program is not handed the file itself, since `echo >/dev/stderr` would open that anew and empty it. */
#ifndef BASE_OS_PIPED_LOG_H
#define BASE_OS_PIPED_LOG_H

#include <uv.h>

#include "base/os/files.h"

struct piped_log {
    const char *path; /* of the file, or NULL for none */
    int file;
    struct failure *failure; /* for a write that fails later */

    int reader, writer; /* the pipe, which outlives restarts */
    uv_poll_t poll;
    char tail[LOG_TAIL_BYTES];
    size_t tail_size;
};

/* The first three members are set, and stay the caller's. It runs as long as the loop. */
bool piped_log_open(struct piped_log *log, uv_loop_t *loop);
void piped_log_close(struct piped_log *log); /* after the loop has closed */
/* Takes all that was written until now. */
void piped_log_drain(struct piped_log *log);
/* Its last lines, to follow a failure's text. */
const char *piped_log_tail(struct piped_log *log, struct arena *arena);

#endif
