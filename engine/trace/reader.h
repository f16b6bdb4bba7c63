/* Reads a trace, a line at a time. */
#ifndef ENGINE_TRACE_READER_H
#define ENGINE_TRACE_READER_H

#include <jansson.h>

#include "base/failure.h"

/* It starts as zeros. Call trace_close() even after a failure. */
struct trace {
    const char *name;
    FILE *file;
    int64_t line_number;
    json_t *header;
    json_t *event;         /* the current one; NULL at the end */
    bool wants_every_step; /* for a reader that shows the verdicts without checking them again */
    int64_t steps;
    bool cut_off; /* the last line was only begun */
    char *line;
    size_t line_capacity;
};

/* "-" is standard input. `name` stands for it in messages. There is no current event yet. */
bool trace_open(struct trace *trace, const char *path, const char *name, struct failure *failure);
/* The same, for a trace that this process is writing, or has written, to a draft. */
bool trace_reopen(struct trace *trace, FILE *draft, struct failure *failure);
/* After the end, a later call finds what was written since. */
bool trace_next(struct trace *trace, struct failure *failure);
void trace_close(struct trace *trace);

#endif
