#include "engine/checks/judge.h"

#include <inttypes.h>

#include "base/text.h"
#include "engine/checks/axioms.h"
#include "engine/checks/bounds.h"
#include "engine/checks/queries.h"
#include "engine/checks/synchrony.h"
#include "engine/checks/verdicts.h"
#include "engine/node/program.h"
#include "engine/values/value_json.h"

/* The nodes, arcs and messages that a costly invariant may visit in one run. */
enum { INVARIANT_BUDGET = 40000000 };

/* Those that the command chose, if any; the problem's; the algorithm's own; then NULL. */
static const struct asynet_checks *checks_at(const struct asynet_run *run, size_t index)
{
    const struct setup *setup = run->world.setup;

    if (setup->marking.checks[0])
        return setup->marking.checks[index];
    index += !setup->algorithm->problem;
    return index == 0 ? setup->algorithm->problem : index == 1 ? &setup->algorithm->checks : NULL;
}

/* Only while a property's own function runs can its verdict be spoken of, so no check can excuse another. */
static void call_for(struct asynet_run *run, size_t verdict, void (*check)(struct asynet_run *run))
{
    if (!check)
        return;
    if (run->scratch.used)
        run_reset_scratch(run);
    run->current = verdict;
    check(run);
    run->current = NO_VERDICT;
}

static bool charge(const struct world *world, struct verdict *verdict)
{
    int64_t size =
        (int64_t)world->setup->topology.node_count + world->setup->links.arc_count + world->in_flight;

    verdict->work += size;
    return verdict->work + size * world->unstarted <= INVARIANT_BUDGET;
}

static void check_within_budget(struct asynet_run *run)
{
    struct verdict *verdict = &run->verdicts.at[run->current];

    if (charge(&run->world, verdict))
        verdict->property.invariant(run);
    else
        asynet_undecided(run, "checked only before step %" PRId64 " and at the end, as the run is too large",
                         run->world.step.number);
}

static void list_step_checks(struct asynet_run *run, size_t first_checks, size_t end_checks,
                             size_t first_verdict, size_t end_verdict)
{
    for (size_t i = first_checks; i < end_checks; i++)
        if (run->checks[i]->observe)
            PUSH(run->step_checks, (struct step_check){run->checks[i]->observe, IN_OBSERVE_OR_MEASURE});
    for (size_t i = first_verdict; i < end_verdict; i++) {
        const struct asynet_property *property = &run->verdicts.at[i].property;

        if (property->invariant)
            PUSH(run->step_checks,
                 (struct step_check){
                     property->flags & ASYNET_COSTLY ? check_within_budget : property->invariant, i});
    }
}

/* What the command chose is judged before the algorithm's own checks can touch its memory. */
void judge_open(struct asynet_run *run)
{
    const struct marking *marking = &run->world.setup->marking;
    const struct asynet_checks *checks;

    while ((checks = checks_at(run, run->check_count))) {
        run->checks[run->check_count++] = checks;
        for (const struct asynet_property *property = checks->properties; property && property->name;
             property++)
            verdict_add(run, *property);
    }
    run->current = NO_VERDICT;
    if (marking->chosen_checks)
        list_step_checks(run, 0, marking->chosen_checks, 0, marking->chosen_properties);
    list_step_checks(run, marking->chosen_checks, run->check_count, marking->chosen_properties,
                     run->verdicts.count);
}

void judge_step(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    for (const struct step_check *next = run->step_checks.at, *end = next + run->step_checks.count;
         next < end; next++)
        if (next->verdict == IN_OBSERVE_OR_MEASURE || run->verdicts.at[next->verdict].outcome == HOLDS)
            call_for(run, next->verdict, next->check);
    if (setup->marking.chosen_checks && setup->source)
        run->hopeless_step = 0; /* a user's checks cannot cut short what the command chose */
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
            !TEXT_IS_ANY(run->verdicts.at[i].property.name, "fifo-channels", "consistent-cut", "in-its-round",
                         "overhead-count"))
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
        asynet_say(run, "Give it a %s of its own, or run it with --problem.",
                   runs_users_python(run->world.setup) ? "`problem` or checks" : ".problem or properties");
}

void judge_conclude(struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        conclude_property(run, i);
    run->ended = true;
    judge_model(run);
    for (size_t i = 0; i < run->check_count; i++)
        call_for(run, IN_OBSERVE_OR_MEASURE, run->checks[i]->measure);
    bounds_publish(run);
    run_reset_scratch(run);
    judge_snapshot(run);
    run_reset_scratch(run);
    judge_synchronizer(run);
    run_reset_scratch(run);
    judge_channels(run);
    run->current = NO_VERDICT;
    for (size_t i = 0; !run->skips_report && i < run->check_count; i++)
        call_for(run, NO_VERDICT, run->checks[i]->report);
    if (!run->skips_report && judge_checked_nothing(run))
        admit_nothing_checked(run);
}
