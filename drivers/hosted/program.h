/* A user's program as a child process: lines in, lines out, and a log. */
#ifndef DRIVERS_HOSTED_PROGRAM_H
#define DRIVERS_HOSTED_PROGRAM_H

#include <uv.h>

#include "base/failure.h"
#include "base/os/lines.h"

enum { PROGRAM_LINE_LIMIT = 16 << 20, PROGRAM_BACKLOG_LIMIT = 256 << 20 };

struct program;

struct program_owner {
    void (*hear)(void *context, struct program *program, char *line);
    void (*lose)(void *context, struct program *program, const char *what); /* "exited with status 1" */
    void *context;
};

struct program {
    struct program_owner owner;
    int32_t node;
    pid_t process; /* its keeper; 0 once it has been ended */
    int input, output;
    uv_poll_t input_poll, output_poll;
    struct lines lines;
    VECTOR(char) backlog; /* for its input */
    size_t written;
    bool has_spoken; /* a whole line */
};

/* Runs a command of the shell in a process group of its own, or returns NULL. `log` stays the caller's. */
struct program *program_start(uv_loop_t *loop, const char *command, int32_t node, int log,
                              struct program_owner owner, struct failure *failure);
/* Kills it, and all that it has started. */
void program_end(struct program *program);
void program_pause(struct program *program, bool paused);
void program_free(struct program *program); /* after the loop has closed */

/* Lines wait until the flush, so that one write carries many. */
void program_tell(struct program *program, const char *line, size_t size);
void program_flush(struct program *program);

#endif
