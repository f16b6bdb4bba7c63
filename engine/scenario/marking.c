#include "engine/scenario/marking.h"

#include <string.h>

#include "base/text.h"
#include "engine/checks/bounds.h"
#include "engine/scenario/setup.h"
#include "engine/values/document.h"

static bool check_field(const struct asynet_algorithm *algorithm, const struct problem *problem,
                        const struct problem_field *wanted, struct failure *failure)
{
    const struct asynet_field *field = record_find(algorithm->state, wanted->name);

    if (!field && record_document(algorithm->state))
        return REFUSE(failure, "%s never sets self.%s, which the problem %s reads", algorithm->name,
                      wanted->name, problem->name);
    if (field && field->shape == wanted->shape &&
        (field->type == wanted->type || (field->type == ASYNET_MAYBE && wanted->type == ASYNET_WEIGHT)))
        return true;
    return REFUSE(failure, "the state of %s has %s field \"%s\"%s; declare it with %s", algorithm->name,
                  field ? "a" : "no", wanted->name, field ? " of another type" : "", wanted->declaration);
}

static bool check_fit(const struct asynet_algorithm *algorithm, const struct problem *problem,
                      struct failure *failure)
{
    for (const struct problem_field *wanted = problem->fields; wanted->name; wanted++)
        if (!check_field(algorithm, problem, wanted, failure))
            return false;
    return !problem->takes_inputs || algorithm->inputs_below >= 2 ||
           REFUSE(failure, "every node of %s has the same input; give it an %sinputs_below of 2 or more",
                  algorithm->name, record_document(algorithm->state) ? "" : ".");
}

const struct problem *problem_choose(const struct problem *problems, const char *name,
                                     const struct asynet_algorithm *algorithm, struct failure *failure)
{
    struct arena arena = {0};
    const char *known = NULL;

    for (const struct problem *problem = problems; problem->name; problem++)
        if (strcasecmp(name, problem->name) == 0)
            return check_fit(algorithm, problem, failure) ? problem : NULL;
    for (const struct problem *problem = problems; problem->name; problem++)
        known = known ? arena_format(&arena, "%s, %s", known, problem->name) : problem->name;
    failure_set(failure, STATUS_BAD_INPUT, "\"%s\" is none of %s", name, known);
    arena_free(&arena);
    return NULL;
}

bool marking_set_problem(struct setup *setup, const struct problem *problems, const char *name,
                         struct failure *failure)
{
    return (setup->marking.problem = problem_choose(problems, name, setup->algorithm, failure));
}

bool marking_set_bound(struct setup *setup, enum cost cost, const char *formula, struct failure *failure)
{
    setup->marking.bounds[cost] = formula;
    if (cost == COST_ROUNDS && !setup_has_rounds(setup))
        return REFUSE(failure, "%s has no rounds", setup->algorithm->name);
    return bound_check_syntax(formula, failure);
}

static bool has_property(const struct asynet_checks *checks, const struct asynet_property *wanted)
{
    for (const struct asynet_property *property = checks->properties; property && property->name; property++)
        if (property->invariant == wanted->invariant && property->at_end == wanted->at_end)
            return true;
    return false;
}

static size_t count_properties(const struct asynet_checks *checks)
{
    size_t count = 0;

    while (checks->properties && checks->properties[count].name)
        count++;
    return count;
}

/* The algorithm's checks stay, as its others may build on them. What they share with the chosen problem runs
 * once. */
static const struct asynet_checks *distinct_checks(struct setup *setup, const struct asynet_checks *own)
{
    const struct asynet_checks *chosen =
        setup->marking.problem ? setup->marking.problem->checks : &(struct asynet_checks){0};
    struct asynet_checks *checks = arena_allocate(&setup->arena, 1, sizeof *checks);
    struct asynet_property *properties =
        arena_allocate(&setup->arena, count_properties(own) + 1, sizeof *properties);

    for (size_t i = 0, count = count_properties(own), kept = 0; i < count; i++)
        if (!has_property(chosen, &own->properties[i]))
            properties[kept++] = own->properties[i];
    checks->observe = own->observe == chosen->observe ? NULL : own->observe;
    checks->properties = properties;
    checks->measure = own->measure == chosen->measure ? NULL : own->measure;
    checks->report = own->report == chosen->report ? NULL : own->report;
    return checks;
}

bool marking_finish(struct setup *setup, struct failure *failure)
{
    struct marking *marking = &setup->marking;
    size_t count = 0;

    if (!marking_is_chosen(marking))
        return true;
    if (marking->problem)
        marking->checks[count++] = marking->problem->checks;
    if (marking->problem && marking->problem->effort)
        marking->checks[count++] = marking->problem->effort;
    marking->checks[count++] = bounds_make_checks(setup);
    if (marking->file.checks)
        marking->checks[count++] = marking->file.checks;
    for (; marking->chosen_checks < count; marking->chosen_checks++)
        marking->chosen_properties += count_properties(marking->checks[marking->chosen_checks]);
    if (setup->algorithm->problem)
        marking->checks[count++] = distinct_checks(setup, setup->algorithm->problem);
    marking->checks[count] = distinct_checks(setup, &setup->algorithm->checks);
    return bounds_check_variables(setup, failure);
}
