/* Shrinks a schedule by leaving out ever smaller runs of its choices, as in delta debugging. What is left out
 * either never happens, or happens in the plain order at the end. */
#include <stdlib.h>
#include <string.h>

#include "drivers/explore/search.h"

static const struct choice *plainest(const struct explorer *explorer, const choice_list *choices)
{
    const struct choice *best = NULL;
    int64_t best_age = NEVER;

    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->at[i];
        int64_t age = choice->kind == CHOOSE_DELIVERY ? chooser_message(&explorer->chooser, choice)->id
                      : choice->kind == CHOOSE_TIMER
                          ? NEVER / 4 + world_deadline(&explorer->run->world, choice->node, choice->index)
                      : choice->kind == CHOOSE_RESTART && !asynet_is_up(explorer->run, choice->node)
                          ? NEVER / 2
                          : NEVER - 1 - CHOOSE_RESTART + choice->kind;

        if (age < best_age) {
            best = choice;
            best_age = age;
        }
    }
    return best;
}

static bool is_listed(const struct choice *choice, const choice_list *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        if (choice_key(choice) == choice_key(&choices->at[i]))
            return true;
    return false;
}

/* A start, and a delivery that stands for all orders, cannot be put off, so they pass over nothing. */
static const struct choice *next_choice(const struct explorer *explorer, const choice_list *schedule,
                                        size_t *next, const choice_list *choices, bool at_rest)
{
    bool forced = !at_rest && (choices->at[0].kind == CHOOSE_START ||
                               (choices->count == 1 && setup_has_rounds(explorer->run->world.setup) &&
                                choices->at[0].kind == CHOOSE_DELIVERY));

    for (; *next < schedule->count; ++*next) {
        if (is_listed(&schedule->at[*next], choices))
            return &schedule->at[(*next)++];
        if (forced)
            break;
    }
    return at_rest ? NULL : plainest(explorer, choices);
}

bool schedule_follow(struct explorer *explorer, const choice_list *schedule, size_t limit, choice_list *done)
{
    choice_list choices = {0};
    bool met = false;

    for (size_t next = 0; !met && done->count <= limit; choices.count = 0) {
        bool at_rest = chooser_list(&explorer->chooser, &choices);
        const struct choice *chosen = next_choice(explorer, schedule, &next, &choices, at_rest);

        if (!chosen) {
            break;
        }

        struct choice choice = *chosen;

        met = explorer_take(explorer, &choice);
        if (choice.crash_after && asynet_is_up(explorer->run, choice.node))
            choice.crash_after = 0;
        memset(choice.draws + explorer->chooser.draws, 0, (size_t)(CHOSEN_DRAWS - explorer->chooser.draws));
        PUSH(*done, choice);
    }
    free(choices.at);
    explorer->run->stopped = met || done->count > limit;
    return met;
}

/* Fewer faults first, then fewer steps, then fewer draws that differ from the seed's. */
static int64_t weigh(const choice_list *done)
{
    int64_t weight = 0;

    for (size_t i = 0; i < done->count; i++) {
        const struct choice *choice = &done->at[i];

        weight += (int64_t)(choice->kind >= CHOOSE_LOSS || choice->crash_after || choice->leaves_copy) << 40 |
                  1 << 20 | (choice->position > 0);
        for (int draw = 0; draw < CHOSEN_DRAWS; draw++)
            weight += choice->draws[draw] != 0;
    }
    return weight;
}

struct shrinker {
    struct search *search;
    choice_list wish, done; /* `wish` is what is asked for, and the search's schedule what came of it */
    int64_t weight;
};

static bool try_wish(struct shrinker *shrinker, const choice_list *wish)
{
    struct search *search = shrinker->search;

    checkpoint_restore(&search->stack, search->beginning, search->explorer->run);
    shrinker->done.count = 0;

    size_t limit = (size_t)least(SCHEDULE_LIMIT, 2 * (int64_t)search->schedule.count + 20);
    bool met = schedule_follow(search->explorer, wish, limit, &shrinker->done) ||
               (!search->explorer->run->stopped && explorer_conclude(search->explorer));

    if (!met || weigh(&shrinker->done) > shrinker->weight)
        return false;

    choice_list better = shrinker->done;

    shrinker->weight = weigh(&better);
    shrinker->done = search->schedule;
    search->schedule = better;
    return true;
}

static void leave_out(struct shrinker *shrinker, size_t size)
{
    choice_list *wish = &shrinker->wish, shorter = {0};

    for (size_t first = 0; first < wish->count && search_goes_on(shrinker->search); shorter.count = 0) {
        for (size_t i = 0; i < wish->count; i++)
            if (i < first || i >= first + size)
                PUSH(shorter, wish->at[i]);
        if (try_wish(shrinker, &shorter)) {
            choice_list longer = *wish;

            *wish = shorter;
            shorter = longer;
        } else {
            first += size;
        }
    }
    free(shorter.at);
}

static void simplify_choices(struct shrinker *shrinker)
{
    for (size_t i = 0; i < 2 * shrinker->wish.count && search_goes_on(shrinker->search); i++) {
        struct choice *choice = &shrinker->wish.at[i / 2], before = *choice;

        if (i % 2)
            choice->crash_after = 0;
        else
            memset(choice->draws, 0, sizeof choice->draws);
        if ((choice->crash_after != before.crash_after ||
             memcmp(choice->draws, before.draws, sizeof before.draws) != 0) &&
            !try_wish(shrinker, &shrinker->wish))
            *choice = before;
    }
}

void search_shrink(struct search *search)
{
    struct shrinker shrinker = {search, .weight = NEVER};
    struct explorer *explorer = search->explorer;

    for (int64_t before = 0; shrinker.weight != before && search_goes_on(search);) {
        before = shrinker.weight;
        shrinker.wish.count = 0;
        for (size_t i = 0; i < search->schedule.count; i++)
            PUSH(shrinker.wish, search->schedule.at[i]);

        if (!try_wish(&shrinker, &shrinker.wish) || explorer->run->failed)
            break;
        if (explorer->goal.kind == GOAL_VIOLATION)
            explorer->goal.name = explorer->found_name;
        for (size_t size = shrinker.wish.count; size; size /= 2)
            leave_out(&shrinker, size);
        simplify_choices(&shrinker);
    }
    free(shrinker.wish.at);
    free(shrinker.done.at);
}
