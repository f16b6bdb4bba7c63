#include "engine/checks/bounds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/formula.h"
#include "base/units.h"
#include "engine/checks/witnesses.h"
#include "engine/values/value_json.h"

#define LETTERS "nmDef"
#define LARGEST_LIMIT 1e15 /* no count comes near it, and JSON readers keep every digit */

static const char *const cost_units[COSTS] = {"message", "round"}, *const cost_keys[COSTS] = {"messages",
                                                                                              "rounds"};

/* So that a formula is not worked out again after every step. */
struct limits {
    int64_t messages, rounds;
};

static const struct asynet_record limits_record =
    ASYNET_RECORD(struct limits, ASYNET_FIELD(struct limits, messages, ASYNET_MAYBE, .hidden = true),
                  ASYNET_FIELD(struct limits, rounds, ASYNET_MAYBE, .hidden = true));

static double note_f(void *seen, char letter)
{
    *(bool *)seen |= letter == 'f';
    return 1;
}

static bool uses_f(const char *formula)
{
    bool seen = false;

    return formula &&
           formula_evaluate(formula, (struct formula_variables){LETTERS, note_f, &seen}, &(double){0},
                            &(struct failure){0}) &&
           seen;
}

bool bound_check_syntax(const char *formula, struct failure *failure)
{
    struct failure flaw;

    return formula_evaluate(formula, (struct formula_variables){LETTERS, note_f, &(bool){false}},
                            &(double){0}, &flaw) ||
           REFUSE(failure, "%s; a bound is written with n, m, D, e, f, + - * / ^, log2, ceil and floor",
                  flaw.text);
}

static const struct asynet_field *setting_f(const struct setup *setup)
{
    const struct asynet_field *field = record_find(setup->algorithm->settings, "f");

    return field && !field->hidden && field->shape == ASYNET_ONE &&
                   (field->type == ASYNET_INT || field->type == ASYNET_MAYBE)
               ? field
               : NULL;
}

/* As the command gave it, for `configure` may change the setting; or ASYNET_NONE. */
static int64_t typed_f(const struct setup *setup)
{
    int64_t f = ASYNET_NONE;

    for (size_t i = 0; i < setup->assignments.count; i++)
        if (strncmp(setup->assignments.at[i], "f=", strlen("f=")) == 0)
            parse_integer(setup->assignments.at[i] + strlen("f="), INT64_MIN, INT64_MAX, &f,
                          &(struct failure){0});
    return f;
}

bool bounds_check_variables(const struct setup *setup, struct failure *failure)
{
    for (enum cost cost = 0; cost < COSTS; cost++)
        if (setup->source && setting_f(setup) && typed_f(setup) == ASYNET_NONE &&
            uses_f(setup->marking.bounds[cost]))
            return REFUSE(failure, "--max-%s uses f, which %s would choose for itself; add --set f=N",
                          cost_keys[cost], setup->algorithm->name);
    return true;
}

static int64_t value_of_f(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    const struct asynet_field *field = setting_f(setup);

    if (!field)
        return asynet_faulty_nodes(run);
    return typed_f(setup) != ASYNET_NONE ? typed_f(setup)
                                         : item_read(field, (const char *)setup->settings + field->offset);
}

static double value_of(void *run, char letter)
{
    switch (letter) {
    case 'n':
        return asynet_nodes(run);
    case 'm':
        return (double)asynet_links(run);
    case 'D':
        return asynet_diameter(run);
    case 'e':
        return asynet_eccentricity(run);
    default:
        return (double)value_of_f(run);
    }
}

/* ASYNET_NONE if the formula has no value. */
static int64_t find_limit(struct asynet_run *run, enum cost cost)
{
    double value = NAN;

    formula_evaluate(run->world.setup->marking.bounds[cost],
                     (struct formula_variables){LETTERS, value_of, run}, &value, &(struct failure){0});
    return isnan(value) ? ASYNET_NONE
                        : (int64_t)fmax(-LARGEST_LIMIT, fmin(formula_floor(value), LARGEST_LIMIT));
}

/* An algorithm that starts snapshots itself pays for their markers. */
static int64_t count_messages(const struct asynet_run *run)
{
    return asynet_sent(run) + (run->world.setup->snapshot_us == NEVER ? asynet_markers_sent(run) : 0);
}

/* With a timer an algorithm can wait through silent rounds, which asynet_rounds() leaves out. */
static int64_t count_rounds(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    int64_t done_by_all = NEVER;

    if (run->ended && setup->own_timers)
        for (asynet_id id = 0; id < asynet_nodes(run); id++)
            if (asynet_is_up(run, id))
                done_by_all = least(done_by_all, asynet_rounds_done(run, id));
    return most(asynet_rounds(run), done_by_all == NEVER ? 0 : done_by_all);
}

static int64_t count_cost(const struct asynet_run *run, enum cost cost)
{
    return cost == COST_MESSAGES ? count_messages(run) : count_rounds(run);
}

static const char *compare(struct asynet_run *run, enum cost cost, int64_t limit)
{
    int64_t count = count_cost(run, cost);
    const char *formula = run->world.setup->marking.bounds[cost];
    bool is_number = !formula[strspn(formula, " 0123456789")];

    return asynet_text(run, "%s %s %s%s%s%s", show_count(count, cost_units[cost]).text,
                       count > limit ? ">" : "≤", limit == (int64_t)LARGEST_LIMIT ? "over " : "",
                       show_number(limit).text, is_number ? "" : " = ", is_number ? "" : formula);
}

/* After every step, so that a search also catches a run that never ends. While more nodes may fail, a bound
 * in their number has to wait for the end. */
static void watch(struct asynet_run *run, enum cost cost, int64_t *limit)
{
    const struct setup *setup = run->world.setup;

    if (*limit == ASYNET_NONE)
        *limit = !setting_f(setup) && uses_f(setup->marking.bounds[cost])
                     ? (int64_t)LARGEST_LIMIT
                     : least(find_limit(run, cost), (int64_t)LARGEST_LIMIT);
    if (count_cost(run, cost) > *limit)
        asynet_violated(run, "%s", compare(run, cost, *limit));
}

static void conclude(struct asynet_run *run, enum cost cost)
{
    int64_t limit = find_limit(run, cost);

    if (limit == ASYNET_NONE)
        asynet_violated(run, "%s has no value here: it divides by 0, or takes the logarithm of 0",
                        run->world.setup->marking.bounds[cost]);
    else if (count_cost(run, cost) > limit)
        asynet_violated(run, "%s", compare(run, cost, limit));
    else if (run->stopped)
        asynet_undecided(run, "%s, when the run was stopped", compare(run, cost, limit));
    else
        asynet_holds(run, "%s", compare(run, cost, limit));
}

static void watch_messages(struct asynet_run *run)
{
    watch(run, COST_MESSAGES, &((struct limits *)asynet_memory(run, &limits_record))->messages);
}

static void watch_rounds(struct asynet_run *run)
{
    watch(run, COST_ROUNDS, &((struct limits *)asynet_memory(run, &limits_record))->rounds);
}

static void conclude_messages(struct asynet_run *run)
{
    conclude(run, COST_MESSAGES);
}

static void conclude_rounds(struct asynet_run *run)
{
    conclude(run, COST_ROUNDS);
}

static const struct asynet_property bound_properties[COSTS] = {
    {"max-messages", "no more messages are sent than --max-messages allows", watch_messages,
     conclude_messages, ASYNET_EFFECTS_ONLY},
    {"max-rounds", "no more rounds are taken than --max-rounds allows", watch_rounds, conclude_rounds,
     ASYNET_ANY_ORDER},
};

const struct asynet_checks *bounds_make_checks(struct setup *setup)
{
    struct asynet_checks *checks = arena_allocate(&setup->arena, 1, sizeof *checks);
    struct asynet_property *next = arena_allocate(&setup->arena, COSTS + 1, sizeof *next);

    checks->properties = next;
    for (enum cost cost = 0; cost < COSTS; cost++)
        if (setup->marking.bounds[cost])
            *next++ = bound_properties[cost];
    return checks;
}

/* The violation was worded at the step that passed the limit, and the run went on. */
static void tell_final_count(struct asynet_run *run, enum cost cost, int64_t limit)
{
    for (struct verdict *verdict = run->verdicts.at; verdict < run->verdicts.at + run->verdicts.count;
         verdict++)
        if (verdict->property.at_end == bound_properties[cost].at_end && verdict->outcome == VIOLATED) {
            const char *step = asynet_witness_step(run, ASYNET_NO_NODE, verdict->noticed_step,
                                                   asynet_text(run, "step %" PRId64, verdict->noticed_step));

            witnesses_attach(run, verdict, asynet_text(run, "%s (from %s)", compare(run, cost, limit), step),
                             verdict->noticed_step);
        }
}

void bounds_publish(struct asynet_run *run)
{
    for (enum cost cost = 0; cost < COSTS; cost++) {
        const char *formula = run->world.setup->marking.bounds[cost];
        int64_t limit = formula ? find_limit(run, cost) : ASYNET_NONE;

        if (limit == ASYNET_NONE)
            continue;
        tell_final_count(run, cost, limit);
        json_object_set_new(
            run->bounds, cost_keys[cost],
            json_pack("{si sI so}", "least", 0, "most", (json_int_t)limit, "formula", text_to_json(formula)));
    }
}
