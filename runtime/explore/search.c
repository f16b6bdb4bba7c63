#include "runtime/explore/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/processes.h"
#include "runtime/guard.h"

enum { FIRST_SCHEDULES = 1000, SHRINKING_US = 2000000 };

bool search_goes_on(struct search *search)
{
    struct failure interrupted;

    if (search->progress)
        search->progress(search);
    return !search->board->over && monotonic_us() < search->deadline_us && interrupt_check(&interrupted);
}

static void post(struct board *board, const choice_list *path, double score)
{
    while (atomic_flag_test_and_set(&board->busy))
        continue;
    if (score > board->best) {
        board->best = score;
        board->length = path->count;
        memcpy(board->schedule, path->at, path->count * sizeof *path->at);
        board->found = true;
    }
    atomic_flag_clear(&board->busy);
}

void search_report(struct search *search, const choice_list *path)
{
    post(search->board, path, INFINITY);
    search->board->over = true;
}

void search_judge(struct search *search, const choice_list *path)
{
    struct explorer *explorer = search->explorer;
    const struct asynet_run *run = explorer->run;

    if (explorer_conclude(explorer))
        search_report(search, path);
    else if (explorer->goal.kind == GOAL_MAXIMUM)
        post(search->board, path, goal_score(&explorer->goal, run));
    for (size_t i = 0; explorer->goal.kind == GOAL_VIOLATION && i < run->verdicts.count; i++) {
        const struct verdict *verdict = &run->verdicts.at[i];

        if (verdict->outcome == UNDECIDED &&
            (!explorer->goal.name || strcmp(explorer->goal.name, verdict->property.name) == 0))
            search->met_undecided = true;
        if (verdict->outcome != INAPPLICABLE && !search->states)
            json_object_set_new(search->names, verdict->property.name, json_true());
    }
    if (explorer->goal.kind != GOAL_VIOLATION && !search->states)
        json_object_update(search->names, run->facts);
}

static void sample(struct search *search, int64_t until_us, int64_t most_schedules)
{
    search->deadline_us = until_us;
    while (search->board->schedules < most_schedules && search_goes_on(search))
        search_at_random(search, (uint64_t)search->board->schedules++);
}

static bool is_known(const struct search *search)
{
    const struct goal *goal = &search->explorer->goal;

    return !goal->name || search->board->found || !json_object_size(search->names) ||
           json_object_get(search->names, goal->name);
}

static bool refuse_name(const struct search *search, struct failure *failure)
{
    const struct goal *goal = &search->explorer->goal;
    struct asynet_run *run = search->explorer->run;
    const char *known = goal->kind == GOAL_MAXIMUM ? "messages" : "", *name;
    json_t *unused;

    json_object_foreach (search->names, name, unused)
        known = asynet_text(run, "%s%s%s", known, *known ? ", " : "", name);
    return REFUSE(failure, "%s has no %s \"%s\" here; it has %s%s", run->world.setup->algorithm->name,
                  goal->kind == GOAL_VIOLATION ? "property" : "fact", goal->name, known,
                  goal->kind == GOAL_VIOLATION && json_object_get(run->facts, goal->name)
                      ? ". That is a fact, which --find looks for"
                      : "");
}

static bool check_value(const struct search *search, struct failure *failure)
{
    const struct goal *goal = &search->explorer->goal;
    const json_t *fact = goal->kind == GOAL_FACT ? json_object_get(search->names, goal->name) : NULL;

    if (json_is_array(fact))
        return REFUSE(failure, "--find: %s is a list", goal->name);
    return !(json_is_number(fact) || json_is_boolean(fact)) || !isnan(goal_number(goal)) ||
           strcmp(goal->value, "null") == 0 ||
           REFUSE(failure, "--find: %s is %s, and never \"%s\"", goal->name,
                  json_is_number(fact) ? "a number" : "true or false", goal->value);
}

/* While this process goes through every state, the others try schedules at random. */
static void search_at_length(struct search *search, int64_t began_us, struct failure *failure)
{
    pid_t *helpers = allocate((size_t)search->jobs, sizeof *helpers);
    int64_t end_us = began_us + search->budget_us;

    for (int job = 1; job < search->jobs; job++)
        if (!(helpers[job] = process_fork(failure))) {
            search->progress = NULL;
            guard_resume();
            sample(search, end_us, NEVER);
            _exit(0);
        }
    search->deadline_us = began_us + search->budget_us / 4 * 3;
    search_exhaustively(search);
    if (!search->exhaustive)
        sample(search, end_us, NEVER);
    search->board->over = true;
    for (int job = 1; job < search->jobs; job++)
        if (helpers[job] > 0)
            process_wait(helpers[job]);
    free(helpers);
}

bool search_run(struct search *search, struct failure *failure)
{
    struct explorer *explorer = search->explorer;
    int64_t began_us = monotonic_us();

    search->board = shared_allocate(sizeof *search->board);
    search->board->best = -INFINITY;
    search->names = json_object();
    search->beginning = checkpoint_save(&search->stack, explorer->run);
    explorer->run->skips_report = true;
    /* A few schedules find most bugs at once, the same on every run, and show whether clocks are read. */
    sample(search, began_us + search->budget_us / 8, FIRST_SCHEDULES);
    if (!is_known(search))
        return refuse_name(search, failure);
    if (!check_value(search, failure))
        return false;
    if (!search->board->over)
        search_at_length(search, began_us, failure);
    search->found = search->board->found;
    for (size_t i = 0; i < search->board->length; i++)
        PUSH(search->schedule, search->board->schedule[i]);
    if (explorer->goal.kind == GOAL_MAXIMUM)
        explorer->goal.at_least = search->board->best;
    search->board->over = false;
    search->deadline_us = monotonic_us() + SHRINKING_US;
    /* A handler that failed may take seconds to fail again. */
    if (search->found && !explorer->run->failed)
        search_shrink(search);
    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    explorer->run->skips_report = false;
    return interrupt_check(failure);
}

void search_free(struct search *search)
{
    if (search->board)
        checkpoints_free(&search->stack, search->explorer->run->world.setup);
    shared_free(search->board, sizeof *search->board);
    json_decref(search->names);
    free(search->schedule.at);
}
