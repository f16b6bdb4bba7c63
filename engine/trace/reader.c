#include "engine/trace/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "engine/trace/header.h"

/* False at the end. `json` is NULL for a line that is no JSON. */
static bool read_line(struct trace *trace, json_t **json, json_error_t *error)
{
    ssize_t length;

    clearerr(trace->file);
    do {
        if ((length = getline(&trace->line, &trace->line_capacity, trace->file)) < 0)
            return false;
        trace->line_number++;
    } while (strspn(trace->line, " \t\r\n") == (size_t)length);
    *json = json_loads(text_skip_mark(trace->line), JSON_ALLOW_NUL, error);
    trace->cut_off = !*json && trace->line[length - 1] != '\n';
    return true;
}

bool trace_open(struct trace *trace, const char *path, const char *name, struct failure *failure)
{
    json_error_t error;

    trace->name = name;
    trace->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");

    int first = trace->file ? ungetc(getc(trace->file), trace->file) : EOF;

    if (!trace->file || ferror(trace->file))
        return REFUSE(failure, "cannot read %s: %s", name, strerror(errno));
    if (first > 0 && strchr("{ \t\r\n\xef", first))
        read_line(trace, &trace->header, &error);
    if (trace->cut_off && strstr(trace->line, "\"asynet\":\"trace\""))
        return REFUSE(failure, "%s is cut off within its first line, which holds the network", name);
    if (!text_is(trace->header, "asynet", "trace") || integer_at(trace->header, "format") < 1)
        return REFUSE(failure, "%s is no trace; record one with `asynet run … --trace FILE`", name);
    if (integer_at(trace->header, "edits") > TRACE_EDITS)
        return REFUSE(failure, "%s tells its lists in the way of a newer version of asynet", name);
    return integer_at(trace->header, "format") <= TRACE_FORMAT ||
           REFUSE(failure,
                  "%s is a trace of format %" PRId64
                  ", from a newer version of asynet; this one reads up to format %d",
                  name, integer_at(trace->header, "format"), TRACE_FORMAT);
}

bool trace_reopen(struct trace *trace, FILE *draft, struct failure *failure)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(draft));
    return (fflush(draft) == 0 || FAIL(failure, "cannot write the trace: %s", strerror(errno))) &&
           trace_open(trace, path, "the trace", failure);
}

static bool check_step(struct trace *trace, struct failure *failure)
{
    if (!trace->wants_every_step || !json_object_get(trace->event, "step"))
        return true;
    return integer_at(trace->event, "step") == ++trace->steps ||
           REFUSE(failure,
                  "%s:%" PRId64 ": step %" PRId64
                  " should be here; lines were lost or changed, so record the run again",
                  trace->name, trace->line_number, trace->steps);
}

bool trace_next(struct trace *trace, struct failure *failure)
{
    json_error_t error;

    json_decref(trace->event);
    trace->event = NULL;
    if (!read_line(trace, &trace->event, &error) || trace->cut_off)
        return true;
    if (!trace->event)
        return REFUSE(failure, "%s:%" PRId64 ": this is not JSON: %s", trace->name, trace->line_number,
                      error.text);
    if (*text_at(trace->event, "event") && json_is_number(json_object_get(trace->event, "t")) &&
        fabs(number_at(trace->event, "t")) < 1e12)
        return check_step(trace, failure);
    return REFUSE(failure, "%s:%" PRId64 ": an event needs the members \"event\" and \"t\"", trace->name,
                  trace->line_number);
}

void trace_close(struct trace *trace)
{
    if (trace->file && trace->file != stdin)
        fclose(trace->file);
    json_decref(trace->header);
    json_decref(trace->event);
    free(trace->line);
}
