/* Seeded schedules. Half choose evenly. The others follow priorities that change a few times, as in
 * Burckhardt's PCT, since a bug often needs one link to stay slow for long.
 *
 * A quorum is broken only if whole groups of nodes do not hear of each other. So where nodes restart or are
 * meant to stand partitions, some schedules also put the nodes on two sides, and hold back the messages
 * between them. */
#include <stdlib.h>

#include "drivers/explore/search.h"

enum { STEPS_PER_LOOK = 256 };

struct temper {
    struct random random;
    bool by_priority;
    uint64_t priorities;
    double change, crash, loss, early_timer, recovery; /* chances at each step */
    bool draws_freely, takes_sides;
    uint64_t sides;      /* from which each node's follows */
    double regroup;      /* the chance of new ones */
    size_t unfair_steps; /* after which it lets the run end: a periodic timer could stay first for ever */
};

static double one_of(struct random *random, double a, double b, double c)
{
    return (double[]){a, b, c}[random_below(random, 3)];
}

static struct temper temper_for(const struct chooser *chooser, uint64_t number)
{
    const struct setup *setup = chooser->run->world.setup;
    struct temper temper = {
        .random = {mix(setup->seed, number)}, .by_priority = number % 2, .draws_freely = number % 4 >= 2};
    double size = setup->topology.node_count + setup->links.arc_count;

    temper.priorities = random_next(&temper.random);
    temper.change = one_of(&temper.random, 0, 0.3 / size, 2 / size);
    temper.crash = one_of(&temper.random, 0.1 / size, 1 / size, 0.3);
    temper.loss = one_of(&temper.random, 0.3 / size, 2 / size, 0.3);
    temper.early_timer = one_of(&temper.random, 0.01, 0.2, 1);
    temper.unfair_steps = (size_t)(size * one_of(&temper.random, 10, 30, 100));
    temper.recovery = (double[]){0.3, 1 / size, 0.2 / size}[number / 4 % 3];
    temper.takes_sides = number % 5 >= 2 &&
                         (chooser->budget.restarts || setup->algorithm->model.tolerates & ASYNET_PARTITIONS);
    if (temper.takes_sides) {
        temper.sides = random_next(&temper.random);
        temper.regroup = one_of(&temper.random, 0.1 / size, 0.3 / size, 1 / size);
        temper.crash = one_of(&temper.random, 0.2 / size, 0.5 / size, 1 / size);
        temper.early_timer = 0.01;
        temper.by_priority = false;
    }
    return temper;
}

static bool is_held_back(const struct temper *temper, const struct explorer *explorer,
                         const struct choice *choice)
{
    if (!temper->takes_sides || choice->kind != CHOOSE_DELIVERY)
        return false;

    asynet_id from = topology_tail(&explorer->run->world.setup->topology, choice->index);

    return (mix(temper->sides, (uint64_t)from) ^ mix(temper->sides, (uint64_t)choice->node)) & 1;
}

/* The choice with the highest is taken. */
static uint64_t standing_of(const struct temper *temper, const struct explorer *explorer,
                            const struct choice *choice, const bool *invited)
{
    if (choice_is_node_fault(choice))
        return invited[asynet_is_up(explorer->run, choice->node) ? CHOOSE_CRASH : CHOOSE_RESTART] ? 4 : 0;
    if (is_held_back(temper, explorer, choice))
        return 1;
    return invited[choice->leaves_copy ? CHOOSE_LOSS : choice->kind] ? 3 : 2;
}

/* Faults and early timers are rare, so they stand aside unless their chance has come. */
static const struct choice *pick(struct temper *temper, const struct explorer *explorer,
                                 const choice_list *choices, bool at_rest)
{
    bool invited[CHOOSE_RESTART + 1] = {[CHOOSE_START] = true, [CHOOSE_DELIVERY] = true};
    const struct choice *best = NULL;
    uint64_t best_rank = 0;

    invited[CHOOSE_CRASH] = random_chance(&temper->random, temper->crash / 2) || at_rest;
    invited[CHOOSE_RESTART] =
        (explorer->chooser.budget.restarts && random_chance(&temper->random, temper->recovery)) || at_rest;
    invited[CHOOSE_TIMER] = invited[CHOOSE_WAIT] = invited[CHOOSE_PLANNED] =
        random_chance(&temper->random, temper->early_timer);
    invited[CHOOSE_LOSS] = random_chance(&temper->random, temper->loss);
    if (!temper->by_priority || random_chance(&temper->random, temper->change))
        temper->priorities = random_next(&temper->random);
    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->at[i];
        uint64_t luck = mix(temper->priorities, choice_key(choice)) >> 3;
        uint64_t rank = standing_of(temper, explorer, choice, invited) << 61 | luck;

        if (rank >= best_rank) {
            best = choice;
            best_rank = rank;
        }
    }
    return best;
}

static struct choice vary(struct temper *temper, const struct explorer *explorer, struct choice choice)
{
    for (int i = 0; temper->draws_freely && i < CHOSEN_DRAWS; i++)
        choice.draws[i] =
            (uint8_t)random_below(&temper->random, random_chance(&temper->random, 0.5) ? 3 : UINT8_MAX);
    if (chooser_has_budget(&explorer->chooser) && choice_is_step(&choice) &&
        random_chance(&temper->random, temper->crash))
        choice.crash_after =
            (int16_t)(1 + random_below(&temper->random,
                                       most(1, asynet_degree(asynet_node(explorer->run, choice.node)))));
    return choice;
}

static void try_schedule(struct search *search, uint64_t number)
{
    struct explorer *explorer = search->explorer;
    struct temper temper = temper_for(&explorer->chooser, number);
    choice_list path = {0}, choices = {0};

    checkpoint_restore(&search->stack, search->beginning, explorer->run);
    while (path.count < SCHEDULE_LIMIT &&
           ((++search->steps % STEPS_PER_LOOK && !search->is_wary) || search_goes_on(search))) {
        choices.count = 0;
        if (path.count == temper.unfair_steps) {
            temper.by_priority = temper.takes_sides = false;
            temper.early_timer = 0.01;
        }

        bool at_rest = chooser_list(&explorer->chooser, &choices);

        if (at_rest && (!choices.count || random_chance(&temper.random, 0.7))) {
            search_judge(search, &path);
            break;
        }

        struct choice choice = vary(&temper, explorer, *pick(&temper, explorer, &choices, at_rest));

        if (temper.takes_sides &&
            (choice_is_node_fault(&choice) || random_chance(&temper.random, temper.regroup)))
            temper.sides = random_next(&temper.random);
        PUSH(path, choice);
        if (explorer_take(explorer, &choice)) {
            search_report(search, &path);
            break;
        }
    }
    free(path.at);
    free(choices.at);
}

void search_sample(struct search *search, int64_t until_us, int64_t most_schedules)
{
    search->deadline_us = until_us;
    while (search->board->schedules < most_schedules && search_goes_on(search))
        try_schedule(search, (uint64_t)(search->part.first_schedule + search->board->schedules++));
}

static void work(void *context, int number)
{
    struct search *search = context;

    search->progress = NULL;
    search_sample(search, search->deadline_us, NEVER);
}

bool search_sample_on_all_cores(struct search *search, int64_t until_us, struct failure *failure)
{
    search->deadline_us = until_us;
    if (search_goes_on(search))
        workers_start(&search->workers, search->jobs - 1, work, search);
    search_sample(search, until_us, NEVER);
    /* The workers see the time run out, but not Ctrl-C. */
    if (monotonic_us() < until_us)
        search->board->over = true;
    return workers_finish(&search->workers, failure);
}
