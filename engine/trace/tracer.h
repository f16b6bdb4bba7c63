/* Turns what happens in a run into the lines of its trace. docs/traces.md describes them. */
#ifndef ENGINE_TRACE_TRACER_H
#define ENGINE_TRACE_TRACER_H

#include "engine/run/run.h"
#include "engine/trace/changes.h"
#include "engine/trace/reader.h"
#include "engine/wire/manifest.h"

/* Fill in the first part. Each is optional. */
struct tracer {
    FILE *file;
    void (*inspect)(void *context, const json_t *event);
    void *context;
    void (*amend)(void *context, json_t *line); /* before it is written; may be NULL */
    /* In a replay. No channel runs then, so only this trace knows what its datagrams carried. */
    const struct trace *original;

    struct asynet_run *run;
    struct manifest manifest;
    struct changes changes;
};

/* Writes the header, and listens to the run. */
void tracer_attach(struct tracer *tracer, struct asynet_run *run);
/* Writes the last line: the result of a run that has been concluded, or its failure. */
void tracer_end(struct tracer *tracer);
/* What that last line tells, for the caller to free. */
json_t *tracer_describe_end(const struct asynet_run *run);
void tracer_free(struct tracer *tracer);

#endif
