#include "engine/checks/verdicts.h"

#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "engine/checks/queries.h"
#include "engine/checks/witnesses.h"
#include "engine/values/value_json.h"

enum { REPORT_LINES = 60 };

const char *const outcome_names[] = {"holds", "violated", "undecided", "inapplicable"};

void verdict_add(struct asynet_run *run, struct asynet_property property)
{
    run->current = run->verdicts.count;
    PUSH(run->verdicts, (struct verdict){.property = property});
}

/* A violation that is found outside every property must not be lost, so it gets one of its own. */
static void adopt_stray_violation(struct asynet_run *run)
{
    static const char name[] = "unnamed-check";

    for (run->current = 0; run->current < run->verdicts.count; run->current++)
        if (run->verdicts.at[run->current].property.name == name)
            return;
    verdict_add(run, (struct asynet_property){.name = name});
}

static void pronounce(struct asynet_run *run, enum outcome outcome, const char *format, va_list arguments)
{
    if (run->current == IN_OBSERVE_OR_MEASURE && outcome == VIOLATED)
        adopt_stray_violation(run);
    if (run->current >= run->verdicts.count)
        return;

    struct verdict *verdict = &run->verdicts.at[run->current];

    if (verdict->outcome == VIOLATED || verdict->outcome == INAPPLICABLE ||
        (verdict->outcome == UNDECIDED && outcome == HOLDS))
        return;

    const char *words = arena_format_list(&run->scratch, format, arguments);
    bool is_too_soon = run->ended && run->stopped && verdict->property.flags & ASYNET_LIVENESS;

    if (outcome == VIOLATED && !is_too_soon) {
        witnesses_explain(run, verdict, words);
        return;
    }
    free(verdict->detail);
    verdict->is_unmet = outcome == VIOLATED;
    verdict->outcome = outcome == VIOLATED ? UNDECIDED : outcome;
    verdict->detail =
        format_text("%s%s", outcome == VIOLATED ? "not yet, when the run was stopped: " : "", words);
}

__attribute__((cold)) void asynet_violated(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    pronounce(run, VIOLATED, format, arguments);
    va_end(arguments);
}

void asynet_undecided(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    pronounce(run, UNDECIDED, format, arguments);
    va_end(arguments);
}

void asynet_holds(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    pronounce(run, HOLDS, format, arguments);
    va_end(arguments);
}

void asynet_does_not_apply(struct asynet_run *run)
{
    if (run->current < run->verdicts.count)
        run->verdicts.at[run->current].outcome = INAPPLICABLE;
}

static void expect_count(struct asynet_run *run, const char *name, const char *key, int64_t measured,
                         int64_t low, int64_t high, const char *formula)
{
    if (run->stopped || run_had_faults(run))
        return;

    const char *bound = low == high
                            ? asynet_text(run, "%s", show_number(high).text)
                            : asynet_text(run, "%s to %s", show_number(low).text, show_number(high).text);

    json_object_set_new(run->bounds, key,
                        json_pack("{sI sI so}", "least", (json_int_t)low, "most", (json_int_t)high, "formula",
                                  text_to_json(formula)));

    size_t caller = run->current;

    run->offers = NULL; /* or a count could pass for a node that the caller has named */
    verdict_add(run, (struct asynet_property){.name = name});
    if (measured == ASYNET_NONE)
        asynet_undecided(run, "nothing was checked: the model has no %s", key);
    else if (measured < low || measured > high)
        asynet_violated(run, "%s %s, where %s gives %s", show_number(measured).text, key, formula, bound);
    else if (low == high)
        asynet_holds(run, "%s = %s", show_number(measured).text, formula);
    else if (low)
        asynet_holds(run, "%s, within %s: %s", show_number(measured).text, bound, formula);
    else
        asynet_holds(run, "%s ≤ %s = %s", show_number(measured).text, show_number(high).text, formula);
    run->current = caller;
}

void asynet_expect_messages(struct asynet_run *run, int64_t least, int64_t most, const char *formula)
{
    expect_count(run, "message-count", "messages", asynet_sent(run), least, most, formula);
}

void asynet_expect_rounds(struct asynet_run *run, int64_t least, int64_t most, const char *formula)
{
    expect_count(run, "round-count", "rounds",
                 setup_has_rounds(run->world.setup) ? asynet_rounds(run) : ASYNET_NONE, least, most, formula);
}

void asynet_expect_time(struct asynet_run *run, const char *what, int64_t measured_us, int64_t most_us,
                        const char *formula)
{
    if (run->stopped || run_had_faults(run))
        return;
    json_object_set_new(run->bounds, "time",
                        json_pack("{so so so so}", "of", text_to_json(what), "measured_ms",
                                  milliseconds_to_json(measured_us), "most_ms", milliseconds_to_json(most_us),
                                  "formula", text_to_json(formula)));
    if (!asynet_has_exact_time(run))
        return;

    size_t caller = run->current;

    run->offers = NULL;
    verdict_add(run, (struct asynet_property){.name = "time-bound"});
    (measured_us > most_us ? asynet_violated : asynet_holds)(
        run, "%s at %s %s %s = %s", what, show_duration(measured_us).text, measured_us > most_us ? ">" : "≤",
        show_duration(most_us).text, formula);
    run->current = caller;
}

static json_t *number_to_json(int64_t number)
{
    return number == ASYNET_NONE ? json_null() : json_integer(number);
}

void asynet_fact(struct asynet_run *run, const char *name, int64_t value)
{
    json_object_set_new(run->facts, name, number_to_json(value));
}

void asynet_fact_bool(struct asynet_run *run, const char *name, bool value)
{
    json_object_set_new(run->facts, name, json_boolean(value));
}

void asynet_fact_real(struct asynet_run *run, const char *name, double value)
{
    json_object_set_new(run->facts, name, isfinite(value) ? json_real(value) : json_null());
}

void asynet_fact_weight(struct asynet_run *run, const char *name, double value)
{
    json_object_set_new(run->facts, name, weight_to_json(value));
}

void asynet_fact_node(struct asynet_run *run, const char *name, asynet_id value)
{
    json_object_set_new(run->facts, name, node_to_json(&run->world.setup->topology, value));
}

void asynet_fact_list(struct asynet_run *run, const char *name, const int64_t *values, int count)
{
    json_t *list = json_array();

    for (int i = 0; i < count; i++)
        json_array_append_new(list, number_to_json(values[i]));
    json_object_set_new(run->facts, name, list);
}

void asynet_assumption_broken(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    json_array_append_new(run->broken_assumptions,
                          text_to_json(arena_format_list(&run->scratch, format, arguments)));
    va_end(arguments);
}

void asynet_say(struct asynet_run *run, const char *format, ...)
{
    size_t lines = json_array_size(run->report);
    va_list arguments;

    va_start(arguments, format);
    if (lines <= REPORT_LINES)
        json_array_append_new(
            run->report,
            text_to_json(lines < REPORT_LINES ? arena_format_list(&run->scratch, format, arguments) : "…"));
    va_end(arguments);
}

void asynet_blank_line(struct asynet_run *run)
{
    asynet_say(run, "%s", "");
}

void asynet_refuse(struct asynet_run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!run->failed)
        failure_set(run->failure, STATUS_BAD_INPUT, "%s: %s", run->world.setup->algorithm->name,
                    arena_format_list(&run->scratch, format, arguments));
    va_end(arguments);
    run->failed = true;
}
