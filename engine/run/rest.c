/* When a run is over: the part of run.h that drivers ask after each step. */
#include "engine/run/run.h"
#include "engine/world/flight.h"

/* An algorithm that can repair has nothing to wait for while it does not. */
static bool must_settle(const struct setup *setup)
{
    return setup->algorithm->settled &&
           (!(setup->algorithm->model.tolerates & ASYNET_CRASHES_IF_REPAIR) || setup_repairs(setup));
}

/* A fault that is still to come matters only if something would notice it. */
static bool awaits_fault(const struct world *world)
{
    const struct setup *setup = world->setup;

    for (size_t i = world_conditions(world)->applied; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];
        const struct fault_kind *kind = fault->kind;

        if (kind->resumes && conditions_is_paused(world_conditions(world), fault->node))
            return true;
        if (kind->revives || world_has_background_timers(world) || must_settle(setup) ||
            (world->doubtful && !setup->raw && !kind->kills))
            return true;
    }
    return false;
}

/* Asking costs as much as the network is large, so a large one is asked only every so many steps. */
bool run_is_unsettled(struct asynet_run *run)
{
    const struct world *world = &run->world;
    const struct setup *setup = world->setup;
    bool ticking = world_has_background_timers(world) ||
                   (setup_has_rounds(setup) && !world_rounds_are_over(&run->world));

    if (!setup->algorithm->settled)
        return setup_has_rounds(setup) && ticking;
    if (!ticking && !world->certain_background)
        return false;
    if (ticking && run->unsettled_step &&
        world->step.number <= run->unsettled_step + setup->topology.node_count / 64)
        return true;
    run_reset_scratch(run);
    run->unsettled_step = setup->algorithm->settled(run) ? 0 : world->step.number;
    return run->unsettled_step != 0;
}

/* A fault may bring new hope, until all that was sent before it has had time to arrive. */
static bool is_given_up(const struct asynet_run *run)
{
    const struct world *world = &run->world;
    const struct setup *setup = world->setup;
    size_t faults = setup->faults.count;

    return run->hopeless_step && run->hopeless_step == world->step.number && setup->until_us == NEVER &&
           (!faults || setup->faults.at[faults - 1].time_us + setup->largest_delay_us < world->step.time_us);
}

static inline bool has_foreground_work(const struct world *world)
{
    return world->certain || world_has_unstarted(world) || world_has_foreground_timers(world) ||
           awaits_fault(world);
}

/* The algorithm says what is background, and could hide there what breaks the command's problem. */
static bool is_watched_to_the_stop(const struct setup *setup)
{
    return (setup->marking.problem || setup->marking.file.checks) && setup->until_us != NEVER;
}

static bool lingers(const struct world *world)
{
    return is_watched_to_the_stop(world->setup) &&
           (world_has_background_timers(world) || world->certain_background);
}

bool run_has_lingered(struct asynet_run *run)
{
    const struct world *world = &run->world;

    return run->stopped && lingers(world) && world->now_us >= world->setup->until_us && !world->doubtful &&
           !has_foreground_work(world) && !run_is_unsettled(run);
}

enum rest run_rest(struct asynet_run *run)
{
    struct world *world = &run->world;

    if (is_given_up(run))
        return REST_DONE;
    if (has_foreground_work(world) || run->drain_us != NEVER)
        return REST_BUSY;
    if (!world->doubtful && (lingers(world) || run_is_unsettled(run))) {
        world_expect_copies(world, true);
        return REST_BUSY;
    }
    if (!world->doubtful && !world->undrained)
        return REST_DONE;
    run->drain_us = world->now_us;
    run->drain_faults = world->fault_count;
    run->drain_messages = world->message_count;
    world_expect_copies(world, false);
    return REST_DRAIN;
}

void run_drained(struct asynet_run *run)
{
    if (run->world.fault_count == run->drain_faults)
        world_give_up(&run->world, run->drain_messages);
    else
        world_expect_copies(&run->world, true);
    run->drain_us = NEVER;
}
