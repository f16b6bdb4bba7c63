/* All that a run gives: the report or the result, the files that were asked for, and the live view. */
#ifndef CLI_RUN_OUTPUTS_H
#define CLI_RUN_OUTPUTS_H

#include "base/os/files.h"
#include "cli/options/options.h"
#include "engine/trace/tracer.h"
#include "history/history.h"
#include "views/watch/watch.h"

/* It starts as zeros. Call outputs_close() even after a failure. */
struct outputs {
    const struct arguments *arguments;
    struct draft trace, history, html, svg, dot, diagram;
    struct tracer tracer;
    struct watch *watch;
    const struct history *own_history; /* if the driver keeps it, and the algorithm's notes do not */
    bool history_is_streamed;          /* the driver writes it to the file as it goes */
};

/* Before the run, so that a file that cannot be written, or would overwrite an input, costs no time. */
bool outputs_open(struct outputs *outputs, const struct arguments *arguments, struct failure *failure);
bool outputs_attach(struct outputs *outputs, struct asynet_run *run);
/* Concludes the run, and writes its files. Of a user's algorithm that failed, it keeps the trace. */
bool outputs_store(struct outputs *outputs, struct asynet_run *run);
/* That, and then the report or the result. Returns the exit status. */
int outputs_finish(struct outputs *outputs, struct asynet_run *run);
void outputs_close(struct outputs *outputs);

/* The page and the pictures of a trace that is open at its first event. */
bool outputs_draw_trace(struct outputs *outputs, struct trace *trace, struct failure *failure);
bool outputs_draw(struct outputs *outputs, const struct picture *picture, struct failure *failure);
bool outputs_commit(struct outputs *outputs, struct failure *failure);

/* The page and the diagram show every event, and so are made from a trace. */
static inline bool outputs_show_events(const struct outputs *outputs)
{
    return outputs->html.file || outputs->diagram.file;
}

static inline bool wants_json(const struct arguments *arguments)
{
    return option_value(arguments, OPTION_JSON) || option_value(arguments, OPTION_SUMMARY);
}

#endif
