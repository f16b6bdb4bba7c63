#include "drivers/explore/explorer.h"

#include <string.h>

#include "base/text.h"
#include "engine/node/program.h"
#include "engine/supervisor.h"

static void survey_checks(struct explorer *explorer, const struct asynet_checks *checks)
{
    if (!checks || is_built_in(checks))
        return;
    explorer->has_own_checks |= checks->properties || checks->measure;
    explorer->has_own_invariants |= checks->observe != NULL;
    for (const struct asynet_property *property = checks->properties; property && property->name; property++)
        explorer->has_own_invariants |= property->invariant != NULL;
}

/* These see only the nodes, so they need no more steps than the catalogue's. But a crash is no step, and a
 * state to which it leads must be reached by a step as well. */
static bool has_python_invariants(const struct setup *setup)
{
    return setup->marking.file.checks ||
           (setup->program != &c_handlers && setup->algorithm->checks.properties);
}

bool explorer_init(struct explorer *explorer, struct asynet_run *run, struct goal goal,
                   struct fault_budget budget, bool reduces)
{
    const struct setup *setup = run->world.setup;

    *explorer = (struct explorer){run, goal};
    explorer->seeks_fact = goal.kind != GOAL_VIOLATION && goal.name && strcmp(goal.name, "messages") != 0;
    explorer->counts_breaches =
        goal.name && TEXT_IS_ANY(goal.name, "fifo-channels", "fifo_channels", "lost_messages");
    if (budget.crashes || budget.restarts || setup->faults.count)
        explorer->has_own_invariants = has_python_invariants(setup);
    if (runs_users_c(setup)) {
        survey_checks(explorer, setup->algorithm->problem);
        survey_checks(explorer, &setup->algorithm->checks);
        explorer->pointers.run = run;
        pointers_watch(&explorer->pointers);
    }
    if (!chooser_init(&explorer->chooser, run, budget, reduces))
        return false;
    explorer->relies_on_timing = explorer->chooser.timed;
    /* Any timer that fires early enough keeps its node from getting anywhere. That is no finding. */
    if (goal.kind == GOAL_LIVELOCK && !explorer->chooser.timed)
        explorer->chooser.timed = explorer->chooser.may_wait = true;
    return true;
}

bool explorer_take(struct explorer *explorer, const struct choice *choice)
{
    explorer->found_name = NULL;
    if (!chooser_take(&explorer->chooser, choice))
        return true;
    if (explorer->pointers.run)
        pointers_look_at_memories(&explorer->pointers);
    return explorer->goal.kind == GOAL_VIOLATION &&
           (explorer->found_name = goal_find_violation(&explorer->goal, explorer->run));
}

const char *explorer_blind_spot(const struct explorer *explorer)
{
    return explorer->impurity            ? explorer->impurity
           : *explorer->pointers.finding ? explorer->pointers.finding
                                         : NULL;
}

bool explorer_conclude(struct explorer *explorer)
{
    run_conclude(explorer->run);
    return goal_is_met(&explorer->goal, explorer->run, &explorer->found_name) || explorer->run->failed;
}
