/* Side trips that look for what a walk through the states cannot see. They find no violation; they only keep
 * the walk from being called a proof. */
#include <stdlib.h>

#include "drivers/explore/search.h"

enum { TIMED_SCHEDULES = 200, TIME_SCALES = 8 };

/* Crashes and restarts come last in a list, and need not happen. */
static size_t count_without_crashes(const struct choice *choices, size_t count)
{
    while (count && choice_is_node_fault(&choices[count - 1]))
        count--;
    return count;
}

static bool has_only_timers(const struct choice *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (choices[i].kind != CHOOSE_TIMER)
            return false;
    return count > 0;
}

/* A state holds the counts of messages, so only timers that send nothing can lead back to it. */
bool search_is_stalled(struct search *search, const struct choice *listed, size_t count)
{
    struct explorer *explorer = search->explorer;
    size_t timers = count_without_crashes(listed, count), turn = 0;

    if (!has_only_timers(listed, timers))
        return false;

    struct checkpoint here = checkpoint_save(&search->stack, explorer->run);
    struct choice choice = listed[0];
    choice_list choices = {0};
    struct random random = {0};

    for (; turn < SCHEDULE_LIMIT && search_goes_on(search); turn++, choices.count = 0) {
        if (explorer_take(explorer, &choice) || chooser_list(&explorer->chooser, &choices))
            break;
        timers = count_without_crashes(choices.at, choices.count);
        if (!has_only_timers(choices.at, timers))
            break;
        choice = choices.at[random_below(&random, most(1, (int64_t)timers))];
    }
    free(choices.at);
    checkpoint_restore(&search->stack, here, explorer->run);
    checkpoint_drop(&search->stack, here, explorer->run->world.setup);
    return turn == SCHEDULE_LIMIT;
}

static bool beats_the_search(struct search *search)
{
    struct explorer *explorer = search->explorer;

    return explorer_conclude(explorer) || (explorer->goal.kind == GOAL_MAXIMUM &&
                                           goal_score(&explorer->goal, explorer->run) > search->board->best);
}

static bool meets_goal_with_delays(struct search *search, struct random *random, int64_t longest_us)
{
    struct explorer *explorer = search->explorer;
    choice_list choices = {0};
    bool met = false, at_rest = false;

    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    for (int step = 0; !met && !at_rest && step < SCHEDULE_LIMIT && search_goes_on(search); step++) {
        choices.count = 0;
        at_rest = chooser_list(&explorer->chooser, &choices);

        const struct choice *choice =
            at_rest ? NULL : &choices.at[random_below(random, (int64_t)choices.count)];

        if (choice && choice->kind == CHOOSE_DELIVERY)
            world_set_time(&explorer->run->world,
                           explorer->run->world.now_us + random_below(random, longest_us));
        met = choice ? explorer_take(explorer, choice) : beats_the_search(search);
    }
    free(choices.at);
    return met;
}

/* Every state has been seen, and no handler reads a clock. So if a slow schedule meets the goal, a check has
 * read the time. */
bool search_depends_on_time(struct search *search)
{
    struct random random = {0};
    int64_t longest_us = MILLISECOND;

    for (int number = 0; number < TIMED_SCHEDULES; number++) {
        if (meets_goal_with_delays(search, &random, longest_us))
            return true;
        longest_us = (number + 1) % TIME_SCALES ? 10 * longest_us : MILLISECOND;
    }
    return false;
}
