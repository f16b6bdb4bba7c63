#include "history/check.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/os/interrupt.h"
#include "cli/commands.h"
#include "cli/run/outputs.h"
#include "engine/values/value_json.h"
#include "history/formats/files.h"
#include "views/check/notes.h"
#include "views/page/page.h"
#include "views/terminal.h"

enum { WITNESSES_SHOWN = 20, BYSTANDERS = 40 };

struct examiner {
    int model;
    int64_t timeout_us, memory_mib, deadline_us;
    const char *path, *initial;
    bool draws;
};

static bool must_stop(void *context)
{
    const struct examiner *examiner = context;

    if (progress_is_due())
        progress_show("checking %s: %s left", examiner->path,
                      show_duration(most(0, examiner->deadline_us - monotonic_us()) / SECOND * SECOND).text);
    return monotonic_us() > examiner->deadline_us || !interrupt_check(&(struct failure){0});
}

static json_t *describe_operation(const struct history *history, const struct history_operation *operation,
                                  bool witness)
{
    struct arena arena = {0};
    bool returned = operation->outcome != HISTORY_UNKNOWN;
    json_t *json = json_pack(
        "{so so si so si so sb}", "process", text_to_json(history_text(history, operation->process)), "text",
        text_to_json(history_describe(history, operation, &arena)), "line", operation->invoked.line,
        "end_line", returned ? json_integer(operation->completed.line) : json_null(), "invoked",
        operation->invoked.event, "returned",
        returned ? json_integer(operation->completed.event) : json_null(), "witness", witness);

    arena_free(&arena);
    return json;
}

/* The witness, among the last operations on its keys that ran beside it. */
static json_t *describe_timeline(const struct history *history, const struct history_result *result,
                                 const json_t *witness)
{
    json_t *timeline = json_copy((json_t *)witness);
    const struct history_operation *operations = history->operations.at;
    size_t count = result->witness.count, next = count;

    for (int32_t i = count ? result->witness.at[count - 1] : -1, shown = 0;
         i >= 0 && i >= result->witness.at[0] && shown < BYSTANDERS; i--) {
        if (next && result->witness.at[next - 1] == i)
            next--;
        else if (operations[i].outcome == HISTORY_OK &&
                 operations[i].key == operations[result->witness.at[next]].key && ++shown)
            json_array_append_new(timeline, describe_operation(history, &operations[i], false));
    }
    return timeline;
}

static char *describe_verdict(int model, const struct history *history, const struct history_result *result)
{
    static const char *const adjectives[] = {"linearizable", "sequentially consistent",
                                             "causally consistent"};

    if (result->verdict == HISTORY_HOLDS)
        return format_text("%s (%s)%s", adjectives[model],
                           show_count((int64_t)history->operations.count, "operation").text,
                           check_caveat(history));
    if (result->verdict == HISTORY_VIOLATED)
        return format_text("not %s: %s", adjectives[model], result->explanation);
    return format_text("undecided: %s", result->explanation);
}

static json_t *examine(struct examiner *examiner, const struct history *history,
                       const struct history_doubts *doubts)
{
    examiner->deadline_us = monotonic_us() + examiner->timeout_us;

    struct history_result result =
        history_check(history, (enum history_model)examiner->model,
                      (struct history_budget){0, (size_t)examiner->memory_mib << 20, must_stop, examiner});
    json_t *witness = json_array();
    char *detail = describe_verdict(examiner->model, history, &result);

    for (size_t i = 0; i < result.witness.count; i++)
        json_array_append_new(
            witness, describe_operation(history, &history->operations.at[result.witness.at[i]], true));

    json_t *json = json_pack(
        "{si so ss ss so sI so so* sb}", "format", 1, "file", text_to_json(examiner->path), "model",
        history_model_names[examiner->model], "verdict", history_verdict_names[result.verdict], "detail",
        text_to_json(detail), "operations", (json_int_t)history->operations.count, "witness", witness,
        "timeline", examiner->draws ? describe_timeline(history, &result, witness) : NULL, "ok",
        result.verdict == HISTORY_HOLDS);

    check_add_notes(json, history, doubts, &result);
    free(detail);
    history_result_free(&result);
    return json;
}

static void print_verdict(const json_t *checked)
{
    const json_t *witness = json_object_get(checked, "witness");
    bool violated = text_is(checked, "verdict", "violated");
    size_t i;
    json_t *operation, *note;

    print(stdout,
          violated                 ? RED
          : flag_at(checked, "ok") ? GREEN
                                   : YELLOW,
          "%s %s",
          violated                 ? "✗"
          : flag_at(checked, "ok") ? "✓"
                                   : "?",
          text_at(checked, "file"));
    print(stdout, PLAIN, "  %s\n", text_at(checked, "detail"));
    json_array_foreach (witness, i, operation) {
        char *lines = integer_at(operation, "end_line")
                          ? format_text("lines %d-%d", (int)integer_at(operation, "line"),
                                        (int)integer_at(operation, "end_line"))
                          : format_text("line %d on", (int)integer_at(operation, "line"));

        if (i + WITNESSES_SHOWN >= json_array_size(witness))
            print(stdout, PLAIN, "    %-18s %s\n", lines, text_at(operation, "text"));
        else if (!i)
            print(stdout, PLAIN, "    … %zu earlier operations, which --json lists\n",
                  json_array_size(witness) - WITNESSES_SHOWN);
        free(lines);
    }
    json_array_foreach (json_object_get(checked, "notes"), i, note)
        print(stdout, PLAIN, "    %s\n", text_of(note));
}

static json_t *check_file(struct examiner *examiner, struct failure *failure)
{
    struct history history = {0};
    struct history_doubts doubts;
    size_t size = 0;
    char *bytes = file_read(examiner->path, HISTORY_FILE_LIMIT, &size, failure);
    struct history_file file = {examiner->path, bytes, size, examiner->initial};
    bool read = bytes && history_read(&history, &file, &doubts, failure);

    free(bytes);

    json_t *checked = read ? examine(examiner, &history, &doubts) : NULL;

    history_free(&history);
    return checked;
}

/* A page that left this file out would show only the ticks of the others. */
static json_t *describe_unread(const char *path, const struct failure *flaw)
{
    return json_pack("{so ss so s[] s[]}", "file", text_to_json(path), "verdict", "undecided", "detail",
                     text_to_json(flaw->text), "timeline", "notes");
}

static bool has_verdict(const json_t *results)
{
    size_t i;
    json_t *checked;

    json_array_foreach (results, i, checked)
        if (json_object_get(checked, "model"))
            return true;
    return false;
}

/* A file that cannot be read does not keep the others from being checked. */
static int check_all(const struct arguments *arguments, struct examiner *examiner, json_t *results,
                     struct failure *failure)
{
    bool unreadable = false, violated = false, undecided = false;

    for (size_t i = 0; i < arguments->words.count; i++) {
        struct failure flaw;

        examiner->path = arguments->words.at[i];

        json_t *checked = check_file(examiner, &flaw);

        json_array_append_new(results, checked ? checked : describe_unread(examiner->path, &flaw));
        if (!interrupt_check(failure))
            return STATUS_FAILED;
        if (!checked)
            report_failure(&flaw);
        else if (option_value(arguments, OPTION_JSON))
            print_json(json_incref(checked));
        else
            print_verdict(checked);
        unreadable |= !checked;
        violated |= text_is(checked, "verdict", "violated");
        undecided |= text_is(checked, "verdict", "undecided");
    }
    return unreadable ? STATUS_BAD_INPUT : violated ? STATUS_VIOLATED : undecided ? STATUS_FAILED : STATUS_OK;
}

int command_check(const struct arguments *arguments, struct failure *failure)
{
    struct examiner examiner = {.timeout_us = 60 * SECOND,
                                .memory_mib = 2048,
                                .initial = option_value(arguments, OPTION_INITIAL),
                                .draws = option_value(arguments, OPTION_HTML)};
    struct outputs outputs = {0};
    json_t *results = json_array();
    bool ready = (arguments->words.count || REFUSE(failure, "name a history, or several")) &&
                 option_choice(arguments, OPTION_MODEL, history_model_names, &examiner.model, failure) &&
                 option_duration(arguments, OPTION_TIMEOUT, &examiner.timeout_us, failure) &&
                 option_integer(arguments, OPTION_MEMORY, 1, 1 << 24, &examiner.memory_mib, failure) &&
                 outputs_open(&outputs, arguments, failure);
    int status = ready ? check_all(arguments, &examiner, results, failure) : (int)failure->status;

    if (examiner.draws && !failure->status && has_verdict(results)) {
        page_write_histories(results, outputs.html.file);
        status = outputs_commit(&outputs, failure) ? status : (int)failure->status;
    }
    json_decref(results);
    outputs_close(&outputs);
    return status;
}
