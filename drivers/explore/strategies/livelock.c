/* Looks for a fair run that goes on and on while something that must happen in the end does not.
 *
 * It extends a run at random. When that comes to rest it takes some steps back from the longest so far, as a
 * run is doomed well before it ends, and tries again. The chooser is timed, so no timer fires while a message
 * is overdue. */
#include <stdlib.h>
#include <string.h>

#include "drivers/explore/search.h"
#include "drivers/explore/walk/fingerprint.h"
#include "engine/values/looks.h"
#include "engine/world/flight.h"

enum {
    LEAST_IDLE_STEPS = 1000,
    LONGER_THAN_AN_END = 10, /* times the shortest run that ends */
    ENDLESS_STEPS = 100,     /* for each node and arc, if none does */
    PATIENCE = 4,            /* likewise: the steps that a message or a timer may have to wait */
    FIRST_RUNS = 20,
    MOST_FAILURES = 1000, /* in a row, before it begins afresh */
};

/* A state of the run. */
struct moment {
    uint64_t fingerprint, colours;
    int64_t step, messages, now_us;
    size_t idle_since, still_since; /* the first moment with these colours, and with this time */
};

struct hunter {
    struct search *search;
    struct explorer *explorer;
    struct world *world;
    struct random random;
    size_t idle_steps, patience;
    choice_list path, longest, choices;
    VECTOR(struct moment) moments; /* before each choice of the path, and after the last */
};

static uint64_t hash_colours(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    const struct asynet_field *field = looks_colour_field(setup->algorithm->state);
    uint64_t hash = 0;

    for (asynet_id id = 0; field && id < asynet_nodes(run); id++)
        hash = field_hash(field, asynet_state_of(run, id), setup_extent_at(setup, id), hash);
    return hash;
}

static const struct moment *latest(const struct hunter *hunter)
{
    return &hunter->moments.at[hunter->moments.count - 1];
}

static void add_moment(struct hunter *hunter)
{
    const struct world *world = hunter->world;
    size_t index = hunter->moments.count;
    struct moment moment = {fingerprint_lap(hunter->explorer),
                            hash_colours(hunter->explorer->run),
                            world->step.number,
                            world->message_count,
                            world->now_us,
                            index,
                            index};

    if (index && !world->unstarted && moment.colours == latest(hunter)->colours)
        moment.idle_since = latest(hunter)->idle_since;
    if (index && moment.now_us == latest(hunter)->now_us)
        moment.still_since = latest(hunter)->still_since;
    PUSH(hunter->moments, moment);
}

/* The moments up to there are known already. */
static void go_back_to(struct hunter *hunter, size_t length)
{
    checkpoint_restore(&hunter->search->stack, hunter->search->beginning, hunter->explorer->run);
    hunter->path.count = length;
    hunter->moments.count = length + 1;
    for (size_t i = 0; i < length; i++)
        explorer_take(hunter->explorer, &hunter->path.at[i]);
}

/* To so many steps before the end of the longest run. */
static void return_to_longest(struct hunter *hunter, size_t back)
{
    size_t shared = 0;

    while (shared + back < hunter->longest.count && shared < hunter->path.count &&
           memcmp(&hunter->path.at[shared], &hunter->longest.at[shared], sizeof(struct choice)) == 0)
        shared++;
    go_back_to(hunter, shared);
    for (size_t i = shared; i + back < hunter->longest.count; i++) {
        PUSH(hunter->path, hunter->longest.at[i]);
        explorer_take(hunter->explorer, &hunter->longest.at[i]);
        add_moment(hunter);
    }
}

static bool has_timers(const struct world *world)
{
    return world_has_foreground_timers(world) || world_has_background_timers(world) ||
           world_next_fault(world) != NEVER;
}

/* The higher, the more it is owed. Nothing is lost, and nothing comes twice. */
static int urgency_of(const struct hunter *hunter, const struct choice *choice)
{
    const struct world *world = hunter->world;

    if (choice->kind == CHOOSE_LOSS || choice->leaves_copy)
        return 0;
    if (choice->kind == CHOOSE_DELIVERY)
        return world->step.number -
                           world_recall_step(world,
                                             chooser_message(&hunter->explorer->chooser, choice)->sent_step) >
                       (int64_t)hunter->patience
                   ? 2
                   : 1;
    return hunter->path.count - latest(hunter)->still_since > hunter->patience ? 3 : 1;
}

/* False at rest, or if time has stood still for so long that the timers are being cheated. */
static bool pick(struct hunter *hunter, struct choice *picked)
{
    int highest = 1, rivals = 0;

    hunter->choices.count = 0;
    if (chooser_list(&hunter->explorer->chooser, &hunter->choices) ||
        (has_timers(hunter->world) &&
         hunter->path.count - latest(hunter)->still_since > 2 * hunter->patience))
        return false;
    for (size_t i = 0; i < hunter->choices.count; i++) {
        int urgency = urgency_of(hunter, &hunter->choices.at[i]);

        if (urgency > highest) {
            highest = urgency;
            rivals = 0;
        }
        if (urgency == highest && !random_below(&hunter->random, ++rivals))
            *picked = hunter->choices.at[i];
    }
    for (int i = 0; i < CHOSEN_DRAWS; i++)
        picked->draws[i] = (uint8_t)random_below(&hunter->random, UINT8_MAX);
    return rivals > 0;
}

static bool step(struct hunter *hunter)
{
    struct choice choice;

    if (hunter->path.count == SCHEDULE_LIMIT || !search_goes_on(hunter->search) || !pick(hunter, &choice))
        return false;
    PUSH(hunter->path, choice);
    if (explorer_take(hunter->explorer, &choice)) {
        search_report(hunter->search, &hunter->path);
        return false;
    }
    add_moment(hunter);
    return true;
}

/* The properties that would be violated if the run ended here, as bits by their place. */
static uint64_t find_unmet(struct hunter *hunter)
{
    struct asynet_run *run = hunter->explorer->run;
    struct checkpoint here = checkpoint_save(&hunter->search->stack, run);
    uint64_t unmet = 0;

    run->stopped = true;
    run_conclude(run);
    for (size_t i = 0; i < run->verdicts.count && i < 64; i++)
        unmet |= (uint64_t)(run->verdicts.at[i].outcome == UNDECIDED && run->verdicts.at[i].is_unmet) << i;
    checkpoint_restore(&hunter->search->stack, here, run);
    checkpoint_drop(&hunter->search->stack, here, run->world.setup);
    return unmet;
}

static bool has_delivered_up_to(const struct world *world, int64_t last_id)
{
    FOR_EACH_BUSY_ARC (arc, world)
        if (world->oldest[arc]->id <= last_id)
            return false;
    return true;
}

/* Takes the run through the lap from that moment once more. Returns the properties that are unmet all the
 * way, or none if a timer is passed over: it runs, and has neither fired nor been set anew. */
static uint64_t judge_lap(struct hunter *hunter, size_t first)
{
    const struct stepper *stepper = world_stepper(hunter->world);
    size_t end = hunter->path.count,
           timers = (size_t)stepper->setup->topology.node_count * (size_t)stepper->setup->timer_count;
    uint64_t unmet = UINT64_MAX;

    go_back_to(hunter, first);

    int64_t *deadlines = duplicate(stepper->deadlines, timers, sizeof *deadlines);

    while (hunter->path.count < end) {
        explorer_take(hunter->explorer, &hunter->path.at[hunter->path.count++]);
        unmet &= unmet ? find_unmet(hunter) : 0;
    }
    hunter->moments.count = end + 1;
    for (size_t i = 0; i < timers; i++)
        if (deadlines[i] != NEVER && deadlines[i] == stepper->deadlines[i])
            unmet = 0;
    free(deadlines);
    return unmet;
}

/* The latest moment to which the run has come back, with all that was in flight then delivered; or 0. */
static size_t find_lap(const struct hunter *hunter)
{
    /* These may go by the time, which never comes back. */
    if (hunter->explorer->chooser.reads_clocks || hunter->world->setup->algorithm->settled ||
        world_next_fault(hunter->world) != NEVER)
        return 0;
    for (size_t i = hunter->path.count; i-- > latest(hunter)->idle_since;)
        if (hunter->moments.at[i].fingerprint == latest(hunter)->fingerprint &&
            hunter->moments.at[i].step < latest(hunter)->step &&
            has_delivered_up_to(hunter->world, hunter->moments.at[i].messages))
            return i;
    return 0;
}

static bool report(struct hunter *hunter, uint64_t unmet, size_t first, bool is_cycle)
{
    if (!unmet)
        return false;
    hunter->search->livelock =
        (struct livelock){hunter->explorer->run->verdicts.at[__builtin_ctzll(unmet)].property.name, is_cycle,
                          hunter->moments.at[first].step + 1};
    search_report(hunter->search, &hunter->path);
    return true;
}

/* Goes on until it has a finding, or the run cannot give one. */
static void extend(struct hunter *hunter)
{
    while (step(hunter)) {
        size_t lap = find_lap(hunter), idle_since = latest(hunter)->idle_since;

        if (lap && report(hunter, judge_lap(hunter, lap), lap, true))
            return;
        if (latest(hunter)->step - hunter->moments.at[idle_since].step >= (int64_t)hunter->idle_steps) {
            report(hunter, find_unmet(hunter), idle_since, false);
            return;
        }
    }
}

/* A long run says nothing unless it is far longer than the job needs. */
static size_t choose_idle_steps(struct hunter *hunter, int64_t size)
{
    int64_t shortest = NEVER;

    for (int run = 0; run < FIRST_RUNS && !hunter->search->board->over; run++) {
        go_back_to(hunter, 0);
        while (hunter->world->step.number < shortest && step(hunter))
            continue;
        hunter->choices.count = 0;
        if (!hunter->explorer->run->failed && chooser_list(&hunter->explorer->chooser, &hunter->choices))
            shortest = least(shortest, hunter->world->step.number);
    }
    return (size_t)most(LEAST_IDLE_STEPS,
                        shortest == NEVER ? ENDLESS_STEPS * size : LONGER_THAN_AN_END * shortest);
}

void search_for_livelock(struct search *search)
{
    struct explorer *explorer = search->explorer;
    const struct setup *setup = explorer->run->world.setup;
    int64_t size = (int64_t)setup->topology.node_count + setup->links.arc_count;
    struct hunter hunter = {
        search, explorer, &explorer->run->world, {setup->seed}, .patience = (size_t)(PATIENCE * size)};

    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    add_moment(&hunter);
    hunter.idle_steps = choose_idle_steps(&hunter, size);
    for (int failures = 0; search_goes_on(search); search->board->schedules++) {
        int64_t back = 1 + random_below(&hunter.random, size << random_below(&hunter.random, 4));

        if (failures++ == MOST_FAILURES)
            hunter.longest.count = 0;
        return_to_longest(&hunter, (size_t)back);
        extend(&hunter);
        if (hunter.path.count <= hunter.longest.count)
            continue;
        failures = 0;
        hunter.longest.count = 0;
        for (size_t i = 0; i < hunter.path.count; i++)
            PUSH(hunter.longest, hunter.path.at[i]);
    }
    free(hunter.longest.at);
    free(hunter.path.at);
    free(hunter.choices.at);
    free(hunter.moments.at);
}
