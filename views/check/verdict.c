#include "views/check/verdict.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "engine/values/value_json.h"
#include "views/check/notes.h"
#include "views/terminal.h"

enum { WITNESSES_SHOWN = 20, BYSTANDERS = 40 };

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

static char *tell_verdict(enum history_model model, const struct history *history,
                          const struct history_result *result)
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

json_t *verdict_describe(const char *path, const struct history *history, const struct history_doubts *doubts,
                         enum history_model model, const struct history_result *result, bool with_timeline)
{
    json_t *witness = json_array();
    char *detail = tell_verdict(model, history, result);

    for (size_t i = 0; i < result->witness.count; i++)
        json_array_append_new(
            witness, describe_operation(history, &history->operations.at[result->witness.at[i]], true));

    json_t *json =
        json_pack("{si so ss ss so sI so so* sb}", "format", 1, "file", text_to_json(path), "model",
                  history_model_names[model], "verdict", history_verdict_names[result->verdict], "detail",
                  text_to_json(detail), "operations", (json_int_t)history->operations.count, "witness",
                  witness, "timeline", with_timeline ? describe_timeline(history, result, witness) : NULL,
                  "ok", result->verdict == HISTORY_HOLDS);

    check_add_notes(json, history, doubts, result);
    free(detail);
    return json;
}

json_t *verdict_describe_unread(const char *path, const struct failure *flaw)
{
    return json_pack("{so ss so s[] s[]}", "file", text_to_json(path), "verdict", "unreadable", "detail",
                     text_to_json(flaw->text), "timeline", "notes");
}

void verdict_print(const json_t *checked)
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
        if (i + WITNESSES_SHOWN >= json_array_size(witness) && *text_at(operation, "reason"))
            print(stdout, DIM, "    %-18s   %s\n", "", text_at(operation, "reason"));
        free(lines);
    }
    json_array_foreach (json_object_get(checked, "notes"), i, note)
        print(stdout, PLAIN, "    %s\n", text_of(note));
}
