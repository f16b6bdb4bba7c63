#include "drivers/explore/walk/reductions.h"

#include "drivers/explore/walk/persistent/future.h"
#include "engine/checks/queries.h"
#include "engine/node/program.h"
#include "engine/node/walk.h"
#include "engine/supervisor.h"

/* Whether something that tells of the order is still there to be read at the end. */
static bool end_shows_order(const struct explorer *explorer, const struct asynet_checks *checks)
{
    const struct setup *setup = explorer->run->world.setup;

    return setup->note_count ||
           (!is_built_in(checks) && (setup_has_rounds(setup) || explorer->chooser.sees_steps ||
                                     checks == setup->marking.file.checks));
}

static bool ignores_order(const struct explorer *explorer, const struct asynet_checks *checks)
{
    bool shows_order = end_shows_order(explorer, checks),
         has_helpers = checks->observe || (checks->measure && shows_order);
    unsigned claims = has_helpers ? ASYNET_ANY_ORDER : ASYNET_ANY_ORDER | ASYNET_STATES_ONLY;
    int count = 0;

    for (const struct asynet_property *property = checks->properties; property && property->name;
         property++, count++)
        if ((property->invariant || shows_order || has_helpers) && !(property->flags & claims))
            return false;
    return count || !has_helpers;
}

static bool all_checks_ignore_order(const struct explorer *explorer)
{
    for (size_t i = 0; i < explorer->run->check_count; i++)
        if (!ignores_order(explorer, explorer->run->checks[i]))
            return false;
    return true;
}

static bool claims(const struct asynet_property *property, unsigned flag)
{
    return (property->flags & flag) == flag;
}

/* Each property speaks for its own invariant, and for the `observe` beside it. */
static enum leeway leeway_of_checks(const struct asynet_run *run)
{
    enum leeway leeway = LEEWAY_ANY;
    bool is_claimed = false;

    for (size_t i = 0; i < run->check_count; i++)
        for (const struct asynet_property *property = run->checks[i]->properties; property && property->name;
             property++) {
            bool observes = run->checks[i]->observe != NULL;

            is_claimed |= claims(property, ASYNET_NOTES_ONLY);
            if (claims(property, ASYNET_NOTES_ONLY) || !(property->invariant || observes))
                continue;
            if (!claims(property, ASYNET_EFFECTS_ONLY) && (observes || !claims(property, ASYNET_STATES_ONLY)))
                return LEEWAY_NONE;
            leeway = LEEWAY_IGNORED;
        }
    /* To try any other is to give a handler messages that it may never get, for which a user's may be
     * unready. */
    return is_claimed ? leeway : LEEWAY_IGNORED;
}

/* Whether what a node does follows from its state, its timers and its input. */
static bool has_plain_nodes(const struct explorer *explorer)
{
    const struct setup *setup = explorer->run->world.setup;

    return setup->snapshot_us == NEVER && !setup->algorithm->recorded && !setup->algorithm->causal &&
           !setup->node_faults && setup->timer_count <= LOCAL_TIMER_LIMIT && !explorer->chooser.timed &&
           !explorer_blind_spot(explorer);
}

/* Then what a node does depends on the rounds' messages alone, and not on when they came. */
static bool has_only_rounds(const struct setup *setup)
{
    for (int type = 0; type < setup->own_messages; type++)
        if (setup->messages[type].background)
            return false;
    return rounds_are_kept(setup) && !setup_has_synchronizer(setup) && !setup->own_timers &&
           !setup->algorithm->settled && setup->snapshot_us == NEVER;
}

/* The catalogue's verdicts do not rest on it in a search. */
static bool may_check_the_time(const struct explorer *explorer)
{
    const struct setup *setup = explorer->run->world.setup;

    return explorer->seeks_fact || explorer->has_own_checks || explorer->has_own_invariants ||
           (runs_users_c(setup) && setup->algorithm->settled);
}

struct reductions reductions_choose(struct explorer *explorer, unsigned habits)
{
    struct chooser *chooser = &explorer->chooser;
    const struct setup *setup = explorer->run->world.setup;

    chooser->reads_clocks |= (habits & READS_CLOCKS) != 0;
    chooser->has_drawn |= (habits & DRAWS) != 0;
    chooser->awaits_settling |= (habits & AWAITS_SETTLING) != 0;
    chooser->has_background |= (habits & HAS_BACKGROUND) != 0;
    chooser->sees_steps |= (habits & READS_OTHERS) != 0;

    bool is_plain = !setup->raw && !setup->faults.count && !chooser_has_budget(chooser),
         hurries = chooser->reduces && chooser->may_wait && is_plain &&
                   !(habits & (READS_CLOCKS | TIMES_OUT)) && !setup_has_rounds(setup) &&
                   !may_check_the_time(explorer);

    /* Time ties all nodes together. With background work, a run can end while a step is still possible. */
    bool is_timeless = chooser->reduces && (hurries || !chooser->may_wait) &&
                       !(habits & (READS_CLOCKS | AWAITS_SETTLING)),
         steps_commute = is_timeless && !(habits & (HAS_BACKGROUND | HAS_CYCLES)),
         ignored = chooser->reduces && !(habits & MINDS_ORDER) && all_checks_ignore_order(explorer);

    bool is_persistent = steps_commute && ignored && is_plain && !setup_has_rounds(setup) &&
                         setup->topology.node_count <= FUTURE_NODE_LIMIT;

    chooser->in_lock_step = is_timeless && ignored && is_plain && has_only_rounds(setup);
    return (struct reductions){
        /* A persistent set needs the future of each of its choices. */
        .sleeps = steps_commute && !is_persistent && !explorer->has_own_invariants && !chooser->sees_steps,
        .hurries = hurries,
        .is_persistent = is_persistent,
        .leeway = is_persistent && has_plain_nodes(explorer) ? leeway_of_checks(explorer->run) : LEEWAY_NONE,
        .is_in_lock_step = chooser->in_lock_step,
        .notes_are_by_node = ignored,
    };
}

bool some_invariant_failed(const struct asynet_run *run)
{
    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].outcome == VIOLATED &&
            !(run->verdicts.at[i].property.flags & ASYNET_FAULT_FREE && run_had_faults(run)))
            return true;
    return false;
}

static uint64_t hash_state(const struct world *world, asynet_id node)
{
    return hash_whole_value(world->setup, world->setup->algorithm->state, world_state_of(world, node),
                            setup_extent_at(world->setup, node), 0);
}

static bool is_idle_step(struct explorer *explorer, const struct choice *choice)
{
    const struct asynet_run *run = explorer->run;
    const struct world *world = &run->world;
    uint64_t state = hash_state(world, choice->node);
    int last_busy_round = world->last_busy_round;
    size_t notes = world->notes.count;

    *run->reading = (struct check_reads){0};
    return !explorer_take(explorer, choice) && !some_invariant_failed(run) && !explorer->chooser.draws &&
           !run->reading->states && !run->reading->senders && !world->snapshots &&
           world->notes.count == notes && world->last_busy_round == last_busy_round &&
           hash_state(world, choice->node) == state;
}

/* No node can be more rounds ahead of another than it is hops away. */
bool rounds_stay_idle(struct search *search)
{
    struct explorer *explorer = search->explorer;
    int64_t last_round = explorer->run->world.last_busy_round + 2 + asynet_diameter_bound(explorer->run);
    choice_list next = {0};
    bool is_idle = true;

    for (; is_idle; next.count = 0) {
        chooser_list_past_rest(&explorer->chooser, &next);
        if (!next.count || chooser_message(&explorer->chooser, next.at)->round > last_round)
            break;
        is_idle = search_goes_on(search) && is_idle_step(explorer, next.at);
    }
    free(next.at);
    return is_idle;
}
