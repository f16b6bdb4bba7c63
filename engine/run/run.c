#include "engine/run/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "engine/checks/judge.h"
#include "engine/node/program.h"
#include "engine/supervisor.h"

enum {
    MOST_IN_FLIGHT = 20000000,
    MOST_IN_FLIGHT_OF_A_USER = 250000, /* a new algorithm's flood is more often a bug, and is being traced */
    CAUSAL_NODE_LIMIT = 4096,
    ENDLESS_STEPS = 100, /* for each node and arc; few algorithms that end take as many */
    PULSES_PER_MEMORY_CHECK = 256,
};

bool run_init(struct asynet_run *run, struct setup *setup, struct failure *failure)
{
    static const struct asynet_field no_field;
    const struct asynet_field *first_field = setup->algorithm->state->fields;
    int64_t began_us = setup->began_us ? setup->began_us : monotonic_us();
    const struct asynet_run fresh = {
        .failure = failure,
        .wall_deadline_us = setup->timeout_us == NEVER ? NEVER : began_us + setup->timeout_us,
        .drain_us = NEVER,
        .first_field = first_field && field_is_scalar(first_field) ? first_field : &no_field,
        .diameter = -1,
        .diameter_bound = -1,
        .facts = json_object(),
        .bounds = json_object(),
        .broken_assumptions = json_array(),
        .report = json_array(),
    };

    memcpy(run, &fresh, sizeof fresh);
    if (setup->algorithm->causal && setup->topology.node_count > CAUSAL_NODE_LIMIT)
        return REFUSE(failure, "%s tracks causality with n numbers a message, and so takes at most %d nodes",
                      setup->algorithm->name, CAUSAL_NODE_LIMIT);
    world_init(&run->world, setup);
    supervisor_set_deadline(run->wall_deadline_us);
    judge_open(run);
    if (setup->algorithm->configure)
        setup->algorithm->configure(run, setup->settings);
    return !run->failed;
}

void run_free(struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        verdict_free(&run->verdicts.at[i]);
    for (size_t i = 0; i < run->memories.count; i++)
        value_free(run->memories.at[i].record, run->memories.at[i].value, setup_extent(run->world.setup));
    if (run->world.setup)
        world_free(&run->world);
    free(run->step_checks.at);
    free(run->verdicts.at);
    free(run->memories.at);
    free(run->bookmarks.at);
    free(run->root_hops);
    free(run->distances);
    free(run->minimum_trees);
    arena_free(&run->scratch);
    json_decref(run->facts);
    json_decref(run->bounds);
    json_decref(run->broken_assumptions);
    json_decref(run->report);
}

/* Such steps may be slow. By the driver's next pulse, the guard would have blamed an innocent one. */
static bool is_late_with_users_code(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    return runs_users_code(setup) && !setup->explored && monotonic_us() > run->wall_deadline_us;
}

bool run_step(struct asynet_run *run, int64_t time_us, const struct event *cause)
{
    struct world *world = &run->world;

    /* The message must outlive its delivery, for the invariants to see it. */
    if (cause->kind == EVENT_DELIVER)
        run->last_message = message_share(cause->message)->view;
    run->last_kind = cause->kind;
    run->last_timer = cause->timer;
    run->failed |= !world_step(world, time_us, cause, run->failure);
    if (!run->failed &&
        world->in_flight > (world->setup->source ? MOST_IN_FLIGHT_OF_A_USER : MOST_IN_FLIGHT) +
                               2 * (int64_t)world->setup->links.arc_count)
        run->failed = !FAIL(run->failure, "step %" PRId64 ": %s: the network is flooded, with %s in flight",
                            world->step.number, describe_step(world->setup, cause, &run->scratch),
                            show_count(world->in_flight, "message").text);
    run->is_stepping = true;
    if (!run->failed)
        judge_step(run);
    run->is_stepping = false;
    world_end_step(world);
    if (cause->kind == EVENT_DELIVER)
        message_release(world->setup, cause->message);
    return !run->failed && (!is_late_with_users_code(run) || run_pulse(run));
}

const char *run_describe_last_step(struct asynet_run *run)
{
    struct message message = {.view = run->last_message};
    struct event cause = {run->last_kind, run->world.step.node, .timer = run->last_timer};

    if (cause.kind == EVENT_DELIVER)
        cause.message = &message;
    return describe_step(run->world.setup, &cause, &run->scratch);
}

void run_blame_check(struct asynet_run *run, const char *name)
{
    const struct world *world = &run->world;

    run->failed = true;
    if (run->is_stepping)
        failure_prefix(run->failure, "step %" PRId64 ": %s: the check \"%s\"", world->step.number,
                       run_describe_last_step(run), name);
    else if (world->step.number)
        failure_prefix(run->failure, "after step %" PRId64 ": the check \"%s\"", world->step.number, name);
    else
        failure_prefix(run->failure, "before the run: \"%s\"", name);
}

static const char *tell_last_step(struct asynet_run *run)
{
    const struct world *world = &run->world;

    return world->step.number ? asynet_text(run, " (step %s was %s)", show_number(world->step.number).text,
                                            run_describe_last_step(run))
                              : "";
}

static const char *advise_on_timeout(const struct world *world, struct arena *arena)
{
    const struct setup *setup = world->setup;
    int64_t size = (int64_t)setup->topology.node_count + setup->links.arc_count;

    if (setup->source && setup->until_us == NEVER && world->step.number > ENDLESS_STEPS * size)
        return arena_format(
            arena,
            "after so many steps it is unlikely ever to end: look for a message that is always answered, or a "
            "timer that is always set again; if that is meant, %s, or plan a stop with --until",
            runs_users_python(setup) ? "name it in `background`" : "mark it .background");
    return "raise --timeout, or plan a stop with --until";
}

bool run_pulse(struct asynet_run *run)
{
    const struct world *world = &run->world;

    if (run->pulse)
        run->pulse(run->pulse_context, run);
    if (!run->failed && monotonic_us() > run->wall_deadline_us)
        run->failed = !FAIL(run->failure, "timed out after %s, at %s of the run, with %s in flight%s; %s",
                            show_duration(world->setup->timeout_us).text, show_duration(world->now_us).text,
                            show_count(world->in_flight, "message").text, tell_last_step(run),
                            advise_on_timeout(world, &run->scratch));
    if (!run->failed && ++run->pulses % PULSES_PER_MEMORY_CHECK == 0 && supervisor.can_grow &&
        !supervisor.can_grow(run->failure))
        run->failed = !WITHIN(run->failure, "at %s of the run", show_duration(world->now_us).text);
    run->failed = run->failed || (supervisor.may_go_on && !supervisor.may_go_on(run->failure));
    return !run->failed;
}

void run_conclude(struct asynet_run *run)
{
    if (run_has_lingered(run))
        run->stopped = false;
    judge_conclude(run);

    const struct verdict *unmarked = run->world.setup->explored ? NULL : run_find_unmarked(run);

    if (unmarked && !run->failed && run_is_ok(run))
        run->failed =
            !FAIL(run->failure, "the command asks for %s, which could not be judged: %s",
                  unmarked->property.name, unmarked->detail ? unmarked->detail : "it does not apply");
}

/* A run that ended by itself may leave some properties open, as where nodes crash, but not all. */
const struct verdict *run_find_unmarked(const struct asynet_run *run)
{
    size_t chosen = run->world.setup->marking.chosen_properties;
    bool any_judged = false;

    for (size_t i = 0; i < chosen; i++) {
        const struct verdict *verdict = &run->verdicts.at[i];

        if (run->stopped && verdict->outcome == UNDECIDED)
            return verdict;
        any_judged |= verdict->outcome == HOLDS || verdict->outcome == VIOLATED;
    }
    return chosen && !any_judged ? &run->verdicts.at[0] : NULL;
}

bool run_is_ok(const struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].outcome == VIOLATED)
            return false;
    return true;
}
