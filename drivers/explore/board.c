/* What every strategy of a search asks and tells: whether to go on, and what it found. */
#include <math.h>
#include <string.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "drivers/explore/search.h"
#include "engine/supervisor.h"

enum { LOOK_US = 5000, COSTLY_EFFECTS = 20000 };

static void look_around(struct search *search, int64_t now_us)
{
    search->look_us = now_us + LOOK_US;
    search->is_full |= search->is_wary && peak_memory() > supervisor.most_bytes;
    if (!workers_are_well(&search->workers))
        search->board->over = true;
}

bool search_goes_on(struct search *search)
{
    struct failure interrupted;
    int64_t now_us = monotonic_us();

    if (now_us >= search->look_us) {
        look_around(search, now_us);
        if (search->progress)
            search->progress(search);
    }
    return !search->board->over && !search->is_full && now_us < search->deadline_us &&
           interrupt_check(&interrupted);
}

static bool is_costly(const struct world *world)
{
    return supervisor.met_limit || world_effects_of_step(world) > COSTLY_EFFECTS ||
           world->message_count + (int64_t)world->notes.count > COSTLY_EFFECTS;
}

static void post(struct search *search, const choice_list *path, double score)
{
    struct board *board = search->board;
    const struct asynet_run *run = search->explorer->run;

    while (atomic_flag_test_and_set(&board->busy))
        continue;
    if (score > board->best) {
        board->best = score;
        board->length = path->count;
        memcpy(board->schedule, path->at, path->count * sizeof *path->at);
        board->found = true;
        board->is_in_lock_step = search->explorer->chooser.in_lock_step;
        if (run->failed)
            board->failure = *run->failure;
        board->is_costly = run->failed && is_costly(&run->world);
    }
    atomic_flag_clear(&board->busy);
}

void search_report(struct search *search, const choice_list *path)
{
    post(search, path, INFINITY);
    search->board->over = true;
}

void search_judge(struct search *search, const choice_list *path)
{
    struct explorer *explorer = search->explorer;
    const struct asynet_run *run = explorer->run;

    if (explorer_conclude(explorer))
        search_report(search, path);
    else if (explorer->goal.kind == GOAL_MAXIMUM)
        post(search, path, goal_score(&explorer->goal, run));
    coverage_add(&search->coverage, run);
    if (explorer->goal.kind != GOAL_VIOLATION &&
        (!search->states || !json_object_get(search->facts, explorer->goal.name)))
        json_object_update(search->facts, run->facts);
}
