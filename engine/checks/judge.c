#include "engine/checks/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/checks/bounds.h"
#include "engine/values/value_json.h"

enum {
    INVARIANT_BUDGET = 40000000, /* nodes, arcs and messages that a costly invariant may visit in one run */
    REPORT_LINES = 60,
};

const char *const outcome_names[] = {"holds", "violated", "undecided", "inapplicable"};

/* What `current` holds outside any property's own functions. */
#define NO_VERDICT SIZE_MAX
#define IN_OBSERVE_OR_MEASURE (SIZE_MAX - 1)

/* Those that the command chose, if any; the problem's; the algorithm's own; then NULL. */
static const struct asynet_checks *checks_at(const struct asynet_run *run, size_t index)
{
    const struct setup *setup = run->world.setup;

    if (setup->marking.checks[0])
        return setup->marking.checks[index];
    index += !setup->algorithm->problem;
    return index == 0 ? setup->algorithm->problem : index == 1 ? &setup->algorithm->checks : NULL;
}

static void call(struct asynet_run *run, void (*check)(struct asynet_run *run))
{
    if (!check)
        return;
    if (run->scratch.used)
        arena_reset(&run->scratch);
    check(run);
}

void judge_add(struct asynet_run *run, struct asynet_property property)
{
    run->current = run->verdicts.count;
    PUSH(run->verdicts, (struct verdict){.property = property});
}

/* Only while a property's own function runs can its verdict be spoken of, so no check can excuse another. */
static void call_for(struct asynet_run *run, size_t verdict, void (*check)(struct asynet_run *run))
{
    run->current = verdict;
    call(run, check);
    run->current = NO_VERDICT;
}

void judge_open(struct asynet_run *run)
{
    const struct asynet_checks *checks;

    for (size_t i = 0; (checks = checks_at(run, i)); i++)
        for (const struct asynet_property *property = checks->properties; property && property->name;
             property++)
            judge_add(run, *property);
    run->current = NO_VERDICT;
}

static void leave_too_costly(struct asynet_run *run)
{
    asynet_undecided(run, "checked only before step %" PRId64 " and at the end, as the run is too large",
                     run->world.step.number);
}

static bool charge(const struct world *world, struct verdict *verdict)
{
    int64_t size =
        (int64_t)world->setup->topology.node_count + world->setup->links.arc_count + world->in_flight;

    verdict->work += size;
    return verdict->work + size * world->unstarted <= INVARIANT_BUDGET;
}

static void observe(struct asynet_run *run, size_t first, size_t end)
{
    const struct asynet_checks *checks;

    for (size_t i = first; i < end && (checks = checks_at(run, i)); i++)
        call_for(run, IN_OBSERVE_OR_MEASURE, checks->observe);
}

static void check_invariants(struct asynet_run *run, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        struct verdict *verdict = &run->verdicts.at[i];

        if (verdict->property.invariant && verdict->outcome == HOLDS)
            call_for(run, i,
                     !(verdict->property.flags & ASYNET_COSTLY) || charge(&run->world, verdict)
                         ? verdict->property.invariant
                         : leave_too_costly);
    }
}

/* What the command chose is judged before the algorithm's own checks can touch its memory, and a user's
 * checks cannot cut such a run short. */
void judge_step(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    observe(run, 0, setup->marking.chosen_checks);
    check_invariants(run, 0, setup->marking.chosen_properties);
    observe(run, setup->marking.chosen_checks, MOST_CHECKS);
    check_invariants(run, setup->marking.chosen_properties, run->verdicts.count);
    if (setup->marking.chosen_checks && setup->source)
        run->world.hopeless_step = 0;
}

static bool is_open(const struct asynet_run *run, size_t verdict)
{
    return run->verdicts.at[verdict].outcome == HOLDS || run->verdicts.at[verdict].outcome == UNDECIDED;
}

/* A property that was not violated holds only as far as it was put to the test. */
static void qualify(struct asynet_run *run)
{
    const struct verdict *verdict = &run->verdicts.at[run->current];
    const struct asynet_property *property = &verdict->property;
    const char *words = verdict->detail       ? verdict->detail
                        : property->statement ? property->statement
                                              : "it holds";

    if (!property->invariant && !property->at_end)
        asynet_undecided(run, "nothing was checked: it has neither an invariant nor an at_end function");
    else if (!run->world.step.number && !run->world.setup->explored)
        asynet_undecided(run, "nothing was checked: no node took a step");
    else if (run->stopped && property->flags & ASYNET_LIVENESS)
        asynet_undecided(run, "true when the run was stopped, which was not its end: %s", words);
    else if (run->stopped)
        asynet_holds(run, "%s (up to the stop)", words);
}

static void conclude_property(struct asynet_run *run, size_t index)
{
    struct asynet_property property = run->verdicts.at[index].property;

    if (property.flags & ASYNET_FAULT_FREE && run_had_faults(run))
        run->verdicts.at[index].outcome = INAPPLICABLE;
    run->ended = false;
    if (property.flags & ASYNET_COSTLY && is_open(run, index))
        call_for(run, index, property.invariant);
    run->ended = true;
    if (is_open(run, index))
        call_for(run, index, property.at_end);
    /* The verdict of an asynet_expect_messages() or its kin has its detail, and no function. */
    if (run->verdicts.at[index].outcome == HOLDS &&
        (property.invariant || property.at_end || !run->verdicts.at[index].detail))
        call_for(run, index, qualify);
}

bool judge_checked_nothing(const struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].outcome != INAPPLICABLE &&
            !TEXT_IS_ANY(run->verdicts.at[i].property.name, "fifo-channels", "consistent-cut"))
            return false;
    return true;
}

/* The reports may have used up their lines, so this goes round asynet_say(). */
static void admit_nothing_checked(struct asynet_run *run)
{
    json_array_append_new(
        run->report,
        text_to_json(asynet_text(run, "Nothing was checked of %s itself: no property applies to this run.",
                                 run->world.setup->algorithm->name)));
    if (!run_had_faults(run))
        asynet_say(run, "Give it a .problem or properties of its own, or run it with --problem.");
}

void run_conclude(struct asynet_run *run)
{
    const struct asynet_checks *checks;

    for (size_t i = 0; i < run->verdicts.count; i++)
        conclude_property(run, i);
    run->ended = true;
    judge_model(run);
    for (size_t i = 0; (checks = checks_at(run, i)); i++)
        call_for(run, IN_OBSERVE_OR_MEASURE, checks->measure);
    bounds_publish(run);
    judge_snapshot(run);
    judge_channels(run);
    run->current = NO_VERDICT;
    for (size_t i = 0; !run->skips_report && (checks = checks_at(run, i)); i++)
        call_for(run, NO_VERDICT, checks->report);
    if (!run->skips_report && judge_checked_nothing(run))
        admit_nothing_checked(run);
}

/* A violation that is found outside every property must not be lost, so it gets one of its own. */
static void adopt_stray_violation(struct asynet_run *run)
{
    static const char name[] = "unnamed-check";

    for (run->current = 0; run->current < run->verdicts.count; run->current++)
        if (run->verdicts.at[run->current].property.name == name)
            return;
    judge_add(run, (struct asynet_property){.name = name});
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

    free(verdict->detail);
    verdict->outcome = outcome;
    verdict->step = run->world.step.number;
    if (outcome != VIOLATED) {
        verdict->detail = format_text("%s", words);
    } else if (run->ended && run->stopped && verdict->property.flags & ASYNET_LIVENESS) {
        verdict->outcome = UNDECIDED;
        verdict->detail = format_text("not yet, when the run was stopped: %s", words);
    } else {
        verdict->detail =
            format_text("%s (%sstep %" PRId64 ")", words, run->ended ? "at the end, " : "", verdict->step);
    }
}

void asynet_violated(struct asynet_run *run, const char *format, ...)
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
                            ? show_number(high).text
                            : asynet_text(run, "%s to %s", show_number(low).text, show_number(high).text);

    json_object_set_new(run->bounds, key,
                        json_pack("{sI sI so}", "least", (json_int_t)low, "most", (json_int_t)high, "formula",
                                  text_to_json(formula)));

    size_t caller = run->current;

    judge_add(run, (struct asynet_property){.name = name});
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

    judge_add(run, (struct asynet_property){.name = "time-bound"});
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
