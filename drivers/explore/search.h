/* Looks for a schedule that meets a goal: through every state if that is possible, and else at random. */
#ifndef DRIVERS_EXPLORE_SEARCH_H
#define DRIVERS_EXPLORE_SEARCH_H

#include <stdatomic.h>

#include "drivers/explore/coverage.h"
#include "drivers/explore/explorer.h"
#include "drivers/explore/workers.h"

/* Shared by the processes of a search. */
struct board {
    _Atomic int64_t schedules;
    atomic_bool found, over;
    atomic_flag busy;       /* guards the rest */
    double best;            /* of a maximum */
    struct failure failure; /* if that is how the schedule ends */
    bool is_costly;         /* to follow again, as it fails by flooding, looping or blocking */
    bool is_in_lock_step;   /* and must be followed so again */
    size_t length;
    struct choice schedule[SCHEDULE_LIMIT];
};

/* A fair run in which a property stays unmet. */
struct livelock {
    const char *property;
    bool is_cycle;      /* it has come back to a state; else it is only long */
    int64_t first_step; /* of the cycle, or without progress */
};

/* Of a search that is one of many: it tries so many schedules, and then perhaps walks, but no more. */
struct search_part {
    int64_t first_schedule, schedules;
    bool walks;
};

/* Fill in the first part. The explorer's run has not begun, and is left so. */
struct search {
    struct explorer *explorer;
    int64_t budget_us;
    size_t memory_bytes;
    int jobs;
    void (*progress)(const struct search *search); /* or NULL */
    struct search_part part;                       /* or zeros */

    struct board *board;
    struct walk_stack stack;
    struct checkpoint beginning;
    struct workers workers;
    int64_t deadline_us; /* of the phase in hand */
    int64_t look_us;     /* when to look at the memory and the workers again */
    uint64_t steps;
    bool is_wary; /* of a user's algorithm, any one step of which may take long or much */
    bool is_full; /* it has outgrown its memory */

    bool is_walked, exhaustive; /* the walk came to its end; and it is a proof */
    bool is_pruned;             /* the reduction left out states */
    const char *shortfall;      /* why it is not */
    int64_t states, outcomes, exhaustive_us;
    size_t table_bytes;
    json_t *facts; /* that runs had, if one is sought */
    struct coverage coverage;
    const double *to_beat; /* a maximum that another part has found, or NULL */

    bool found;
    choice_list schedule; /* shrunk */
    struct livelock livelock;
};

/* False after Ctrl-C, or if the search itself failed. A schedule in which the algorithm fails is a finding,
 * with the failure on the board. Call search_free() in any case. */
bool search_run(struct search *search, struct failure *failure);
void search_free(struct search *search);
/* Takes over what an earlier part has learnt of properties and facts. Before its run, it also takes over the
 * maximum to beat. */
void search_inherit(struct search *search, const struct search *earlier);

static inline bool search_is_a_part(const struct search *search)
{
    return search->part.schedules || search->part.walks;
}

/* For the strategies. */
extern const char search_missed_moments[]; /* a shortfall that random schedules share */
bool search_goes_on(struct search *search);
/* The path has met the goal. */
void search_report(struct search *search, const choice_list *path);
/* The path has come to rest: concludes it, and reports it if it meets the goal or is the best so far. */
void search_judge(struct search *search, const choice_list *path);
/* These two are false if a worker was lost, or after Ctrl-C. */
bool search_exhaustively(struct search *search, int64_t end_us, struct failure *failure);
bool search_sample_on_all_cores(struct search *search, int64_t until_us, struct failure *failure);
/* Random schedules, until the board has counted so many. Each is decided by its number. */
void search_sample(struct search *search, int64_t until_us, int64_t most_schedules);
void search_for_livelock(struct search *search);
void search_shrink(struct search *search);
/* Given what may happen now: whether timers would go on firing for ever, with nothing else to do. */
bool search_is_stalled(struct search *search, const struct choice *listed, size_t count);
/* After a walk in which messages took no time: whether the answer changes if they take some. */
bool search_depends_on_time(struct search *search);

/* Follows a schedule from where the run is, passing over what cannot happen, and then lets the oldest message
 * go first, up to the goal or to rest. Appends what was done. True if a step met the goal. The run is
 * left stopped unless it came to rest. */
bool schedule_follow(struct explorer *explorer, const choice_list *schedule, size_t limit, choice_list *done);

#endif
