#include "drivers/explore/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "engine/supervisor.h"

enum { FIRST_SCHEDULES = 1000, SHRINKING_US = 2000000 };

/* Those that runs have had, with commas between; or NULL if the goal's is among them. */
static const char *list_other_names(const struct search *search)
{
    const struct goal *goal = &search->explorer->goal;
    struct asynet_run *run = search->explorer->run;
    const char *known = goal->kind == GOAL_MAXIMUM ? "messages" : "", *name;
    json_t *unused;

    if (json_object_get(search->facts, goal->name) || strcmp(known, goal->name) == 0)
        return NULL;
    json_object_foreach (search->facts, name, unused)
        known = asynet_text(run, "%s%s%s", known, *known ? ", " : "", name);
    for (size_t i = 0; goal->kind == GOAL_VIOLATION && i < search->coverage.properties.count; i++) {
        const struct covered_property *property = &search->coverage.properties.at[i];

        if (!property->endings)
            continue;
        if (goal_concerns(goal, property->name))
            return NULL;
        known = asynet_text(run, "%s%s%s", known, *known ? ", " : "", property->name);
    }
    return known;
}

/* Only runs that came to rest can tell. */
static bool check_name(const struct search *search, struct failure *failure)
{
    const struct goal *goal = &search->explorer->goal;
    const struct asynet_run *run = search->explorer->run;
    const char *known =
        goal->name && search->coverage.endings && !search->board->found ? list_other_names(search) : NULL;

    return !known ||
           REFUSE(failure, "%s has no %s \"%s\" here; it has %s%s", run->world.setup->algorithm->name,
                  goal->kind == GOAL_VIOLATION ? "property" : "fact", goal->name, *known ? known : "none",
                  goal->kind == GOAL_VIOLATION && json_object_get(run->facts, goal->name)
                      ? ". That is a fact, which --find looks for"
                      : "");
}

static bool check_value(const struct search *search, struct failure *failure)
{
    const struct goal *goal = &search->explorer->goal;
    const json_t *fact = goal->kind == GOAL_FACT ? json_object_get(search->facts, goal->name) : NULL;

    if (json_is_array(fact))
        return REFUSE(failure, "--find: %s is a list", goal->name);
    return !(json_is_number(fact) || json_is_boolean(fact)) || !isnan(goal_number(goal)) ||
           strcmp(goal->value, "null") == 0 ||
           REFUSE(failure, "--find: %s is %s, and never \"%s\"", goal->name,
                  json_is_number(fact) ? "a number" : "true or false", goal->value);
}

/* Through every state if there is time, and else at random. */
static bool search_at_length(struct search *search, int64_t end_us, struct failure *failure)
{
    if (search_is_a_part(search))
        return !search->part.walks || search_exhaustively(search, end_us, failure);
    return search_exhaustively(search, end_us, failure) &&
           (search->exhaustive || search->shortfall == search_missed_moments ||
            search_sample_on_all_cores(search, end_us, failure));
}

/* If a finding does not come again, the algorithm remembers something that no checkpoint holds. */
static bool confirm(struct search *search, struct failure *failure)
{
    struct explorer *explorer = search->explorer;
    choice_list done = {0};

    checkpoint_restore(&search->stack, search->beginning, explorer->run);

    bool met = schedule_follow(explorer, &search->schedule, SCHEDULE_LIMIT, &done) ||
               (!explorer->run->stopped && explorer_conclude(explorer));
    const char *blind_spot = explorer_blind_spot(explorer);

    free(done.at);
    if (explorer->goal.kind == GOAL_VIOLATION && explorer->found_name)
        explorer->goal.name = explorer->found_name;
    return met ||
           FAIL(failure, "%s is not deterministic: what one schedule found did not come again with it%s%s",
                explorer->run->world.setup->algorithm->name, blind_spot ? "; " : "",
                blind_spot ? blind_spot : "");
}

static bool take_finding(struct search *search, struct failure *failure)
{
    struct explorer *explorer = search->explorer;

    search->found = true;
    explorer->chooser.in_lock_step = search->board->is_in_lock_step;
    for (size_t i = 0; i < search->board->length; i++)
        PUSH(search->schedule, search->board->schedule[i]);
    if (explorer->goal.kind == GOAL_MAXIMUM)
        explorer->goal.at_least = search->board->best;
    else
        search->exhaustive = false; /* whatever the walk made of it, if a worker found it */
    search->board->over = false;
    search->deadline_us = monotonic_us() + SHRINKING_US;
    supervisor_set_deadline(monotonic_us() + search->budget_us +
                            (search->board->failure.status ? 0 : SHRINKING_US));
    /* A handler that failed may take seconds to fail again. */
    if (search->board->failure.status || explorer->goal.kind == GOAL_LIVELOCK)
        return true;
    search_shrink(search);
    return !search->is_wary || confirm(search, failure);
}

static void begin(struct search *search, int64_t began_us)
{
    struct asynet_run *run = search->explorer->run;

    search->board = shared_allocate(sizeof *search->board);
    search->board->best = search->to_beat ? *search->to_beat : -INFINITY;
    if (!search->facts)
        search->facts = json_object();
    search->beginning = checkpoint_save(&search->stack, run);
    search->is_wary = run->world.setup->source != NULL;
    coverage_add(&search->coverage, run);
    run->skips_report = true;
    supervisor.most_bytes = peak_memory() + (double)search->memory_bytes;
    supervisor_set_deadline(began_us + search->budget_us);
}

static bool look(struct search *search, int64_t began_us, struct failure *failure)
{
    if (search->explorer->goal.kind == GOAL_LIVELOCK) {
        search->deadline_us = began_us + search->budget_us;
        search_for_livelock(search);
        return true;
    }
    /* A few schedules find most bugs at once, the same on every run, and show whether clocks are read. */
    if (search_is_a_part(search))
        search_sample(search, began_us + search->budget_us, search->part.schedules);
    else
        search_sample(search, began_us + search->budget_us / 8, FIRST_SCHEDULES);
    return check_name(search, failure) && check_value(search, failure) &&
           (search->board->over || search_at_length(search, began_us + search->budget_us, failure)) &&
           check_name(search, failure);
}

bool search_run(struct search *search, struct failure *failure)
{
    struct explorer *explorer = search->explorer;
    int64_t began_us = monotonic_us();

    begin(search, began_us);

    bool well = look(search, began_us, failure) && (!search->board->found || take_finding(search, failure));

    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    explorer->run->skips_report = false;
    return interrupt_check(failure) && well;
}

void search_inherit(struct search *search, const struct search *earlier)
{
    free(search->coverage.properties.at);
    search->coverage = (struct coverage){0};
    coverage_merge(&search->coverage, &earlier->coverage);
    json_decref(search->facts);
    search->facts = json_incref(earlier->facts);
    search->to_beat = search->board ? NULL : &earlier->board->best;
}

void search_free(struct search *search)
{
    if (search->board)
        checkpoints_free(&search->stack, search->explorer->run->world.setup);
    shared_free(search->board, sizeof *search->board);
    json_decref(search->facts);
    free(search->coverage.properties.at);
    free(search->schedule.at);
}
