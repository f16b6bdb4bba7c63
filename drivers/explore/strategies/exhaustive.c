/* Through every state: alone at first, and on all cores if there are many. */
#include "base/os/processes.h"
#include "drivers/explore/walk/walk.h"

enum {
    STATES_ALONE = 20000,
    FIRST_TURN_US = 2000000,
    ADDED_PROPERTIES = 32,       /* at the end of a run, such as message-count */
    STACK_BYTES_PER_STEP = 3000, /* a walk recurses, and a sanitizer's frames are large */
};

const char search_missed_moments[] =
    "timeouts can fire, and not every time at which a message may come can be tried";

/* What a worker has to tell when it is done. */
struct share {
    bool is_walked, sampled;
    struct timer_race race;
    char pointer[sizeof((struct pointer_watch *)NULL)->finding];
    struct coverage coverage;
    struct covered_property properties[];
};

struct team {
    struct walk_plan *plan;
    char *shares;
    size_t most_properties;
};

static size_t share_bytes(const struct team *team)
{
    return sizeof(struct share) + team->most_properties * sizeof(struct covered_property);
}

static struct share *share_of(const struct team *team, int number)
{
    return (struct share *)(team->shares + (size_t)number * share_bytes(team));
}

static void work(void *context, int number)
{
    struct team *team = context;
    struct search *search = team->plan->search;
    struct share *share = share_of(team, number);

    search->progress = NULL;

    bool is_walked = walk_states(team->plan, number, NEVER);

    if (search->coverage.properties.count > team->most_properties)
        return;
    *share = (struct share){is_walked, search->explorer->chooser.sampled, search->explorer->chooser.race,
                            .coverage = search->coverage};
    share->coverage.properties.at = memcpy(share->properties, search->coverage.properties.at,
                                           search->coverage.properties.count * sizeof *share->properties);
    memcpy(share->pointer, search->explorer->pointers.finding, sizeof share->pointer);
}

static bool gather(struct search *search, const struct share *share)
{
    struct timer_race *race = &search->explorer->chooser.race;

    search->explorer->chooser.sampled |= share->sampled;
    race->shortest_timer_us = least(race->shortest_timer_us, share->race.shortest_timer_us);
    race->last_arrival_us = most(race->last_arrival_us, share->race.last_arrival_us);
    if (*share->pointer)
        memcpy(search->explorer->pointers.finding, share->pointer, sizeof share->pointer);
    coverage_merge(&search->coverage, &share->coverage);
    return share->is_walked;
}

static bool walk_together(struct walk_plan *plan, struct failure *failure, bool *is_walked)
{
    struct search *search = plan->search;
    struct team team = {plan, .most_properties = search->coverage.properties.count + ADDED_PROPERTIES};
    size_t bytes = (size_t)search->jobs * share_bytes(&team);

    team.shares = shared_allocate(bytes);

    int workers = workers_start(&search->workers, search->jobs - 1, work, &team);

    *is_walked = walk_states(plan, 0, NEVER);

    bool well = workers_finish(&search->workers, failure);

    for (int number = 1; well && number <= workers; number++)
        *is_walked &= gather(search, share_of(&team, number));
    plan->news->habits |= habits_of(&search->explorer->chooser);
    shared_free(team.shares, bytes);
    return well;
}

/* A message comes only when something else is due. That tries every order until a timer or a fault runs a
 * race with it, which a time in between may decide. */
static bool misses_moments(const struct walk_plan *plan)
{
    const struct chooser *chooser = &plan->search->explorer->chooser;
    const struct setup *setup = chooser->run->world.setup;

    return chooser->may_wait && !plan->reductions.hurries &&
           (setup->largest_delay_us || !setup->clean_links) &&
           (chooser->race.last_arrival_us == NEVER || setup->faults.count);
}

/* Why a walk that came to its end is still no proof, or NULL. */
static const char *find_shortfall(const struct walk_plan *plan)
{
    struct search *search = plan->search;
    const struct explorer *explorer = search->explorer;

    if (explorer_blind_spot(explorer))
        return explorer_blind_spot(explorer);
    if (explorer->chooser.sampled)
        return "some random draws or lies have too many values to try all, or a step makes over 6 draws";
    if (explorer->chooser.reads_clocks)
        return "the algorithm reads clocks, and not every reading can be tried";
    if (plan->news->has_stalled || !search->outcomes)
        return "some runs never come to rest, so their ends were not checked";
    if (coverage_count(&search->coverage, &explorer->goal, COVERED_UNDECIDED))
        return "a property was undecided in some runs";
    if (misses_moments(plan))
        return search_missed_moments;
    if (explorer->chooser.timed || !(explorer->has_own_checks || explorer->seeks_fact))
        return NULL;
    if (search_depends_on_time(search))
        return "a check reads the time, and not every delay can be tried";
    return search_goes_on(search) ? NULL : walk_out_of_time;
}

static bool may_wait(void *search)
{
    return search_goes_on(search);
}

static void open_tables(struct walk_plan *plan)
{
    struct search *search = plan->search;
    size_t bytes = search->memory_bytes;

    while (!check_memory(2 * (double)bytes, &(struct failure){0}))
        bytes /= 2;

    size_t future_bytes = plan->reductions.is_persistent ? bytes / 8 * 3 : 0,
           log_bytes = plan->reductions.leeway ? bytes / 8 : 0;

    plan->outcomes = (struct table){bytes / 8, 0, may_wait, search};
    plan->states =
        (struct table){bytes - plan->outcomes.most_bytes - future_bytes - log_bytes,
                       plan->reductions.is_persistent ? sizeof(struct filed_future) : 0, may_wait, search};
    plan->experience = plan->reductions.is_persistent ? experience_create() : NULL;
    plan->commuting =
        commuting_create(search->explorer->run->world.setup, plan->reductions.leeway, log_bytes);
    plan->futures = shelf_create(future_bytes);
    table_open(&plan->states);
    table_open(&plan->outcomes);
}

static bool can_go_on(const struct walk_plan *plan)
{
    return !plan->search->is_walked && !plan->search->board->over && !plan->news->halt &&
           plan->news->habits == plan->habits;
}

/* Faults put bugs deep, where a random schedule gets sooner. */
static int64_t walking_time(const struct search *search, int64_t turn_us)
{
    const struct chooser *chooser = &search->explorer->chooser;

    if (search_is_a_part(search))
        return turn_us;
    return chooser_has_budget(chooser) || chooser->run->world.setup->raw ? turn_us / 2 : turn_us / 4 * 3;
}

/* A walk may never end, so it takes turns with random schedules, each twice as long as the last. */
static bool take_turns(struct walk_plan *plan, int64_t end_us, struct failure *failure)
{
    struct search *search = plan->search;
    /* On a cycle a state is finished before its ancestor is, and no other walker could rely on that. */
    bool is_shared = search->jobs > 1 && !(plan->habits & HAS_CYCLES);

    for (int64_t turn_us = FIRST_TURN_US;; turn_us *= 2) {
        int64_t now_us = monotonic_us(), until_us = least(now_us + turn_us, end_us);

        search->deadline_us = now_us + walking_time(search, until_us - now_us);
        search->is_walked = walk_states(plan, 0, is_shared ? STATES_ALONE : NEVER);
        if (can_go_on(plan) && !walk_together(plan, failure, &search->is_walked))
            return false;
        if (search->is_walked || plan->news->halt != walk_out_of_time || until_us == end_us)
            return true;
        if (!search_sample_on_all_cores(search, until_us, failure))
            return false;
        if (search->board->over)
            return true;
        plan->news->halt = NULL;
    }
}

static bool walk_once(struct search *search, struct walk_news *news, int64_t end_us, struct failure *failure)
{
    struct walk_plan plan = {search, news->habits, reductions_choose(search->explorer, news->habits),
                             .news = news};

    open_tables(&plan);
    news->has_pruned = plan.reductions.is_in_lock_step || plan.reductions.hurries;

    bool well = take_turns(&plan, end_us, failure);

    search->deadline_us = end_us;
    search->explorer->chooser.in_lock_step = false;
    search->is_walked &= well && news->habits == plan.habits;
    search->is_pruned = news->has_pruned;
    search->states = table_count(&plan.states);
    search->outcomes = table_count(&plan.outcomes);
    search->table_bytes = table_bytes(&plan.states) + table_bytes(&plan.outcomes) + shelf_bytes(plan.futures);
    search->shortfall = search->is_walked ? find_shortfall(&plan) : news->halt;
    search->exhaustive = search->is_walked && !search->shortfall;
    table_close(&plan.states);
    table_close(&plan.outcomes);
    shelf_free(plan.futures);
    free(plan.experience);
    commuting_free(plan.commuting);
    return well;
}

bool search_exhaustively(struct search *search, int64_t end_us, struct failure *failure)
{
    struct walk_news *news = shared_allocate(sizeof *news);
    int64_t began_us = monotonic_us();
    unsigned known;
    bool well;

    reserve_stack((size_t)SCHEDULE_LIMIT * STACK_BYTES_PER_STEP);
    news->habits = habits_of(&search->explorer->chooser);
    do {
        known = news->habits;
        well = walk_once(search, news, end_us, failure);
    } while (well && news->habits != known && !news->halt && !search->board->over);
    search->exhaustive_us = monotonic_us() - began_us;
    shared_free(news, sizeof *news);
    return well;
}
