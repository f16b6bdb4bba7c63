#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/options/paths.h"
#include "cli/run/outputs.h"
#include "views/terminal.h"

/* run.jsonl gives run.html. */
static char *page_beside(const char *path)
{
    const char *dot = strrchr(basename(path), '.');

    if (strcmp(path, "-") == 0)
        return format_text("-");
    return format_text("%.*s.html",
                       (int)(dot && strcmp(dot, ".html") != 0 ? (size_t)(dot - path) : strlen(path)), path);
}

static bool play(struct watch *watch, const char *path, struct failure *failure)
{
    watch->trace.wants_every_step = true;
    return trace_open(&watch->trace, path, path, failure) && watch_begin(watch, failure) &&
           watch_play_out(watch, failure);
}

static bool view(struct outputs *outputs, const char *path, struct failure *failure)
{
    struct trace trace = {.wants_every_step = true};
    bool draws = outputs_show_events(outputs) || outputs->svg.file || outputs->dot.file;
    char *page = draws || outputs->watch ? NULL : page_beside(path);
    bool well = !outputs->watch || play(outputs->watch, path, failure);

    if (well && (draws || page))
        well = trace_open(&trace, path, path, failure) &&
               (!page || (paths_check_output(outputs->arguments, "the page", page, failure) &&
                          draft_open(&outputs->html, page, failure))) &&
               outputs_draw_trace(outputs, &trace, failure) && outputs_commit(outputs, failure);
    if (well && page && strcmp(page, "-") != 0)
        remark("wrote %s; open it in a browser", page);
    trace_close(&trace);
    free(page);
    return well;
}

int command_view(const struct arguments *arguments, struct failure *failure)
{
    struct outputs outputs = {0};
    bool well = (arguments->words.count == 1 ||
                 REFUSE(failure, "name one trace, as `asynet run … --trace FILE` records")) &&
                outputs_open(&outputs, arguments, failure) && view(&outputs, arguments->words.at[0], failure);

    outputs_close(&outputs);
    return well ? STATUS_OK : (int)failure->status;
}
