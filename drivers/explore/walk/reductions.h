/* Which orders a walk may leave out. That rests on what the algorithm has been seen to do, so a walk begins
 * again when it sees more. */
#ifndef DRIVERS_EXPLORE_WALK_REDUCTIONS_H
#define DRIVERS_EXPLORE_WALK_REDUCTIONS_H

#include "drivers/explore/search.h"
#include "drivers/explore/walk/local/commuting.h"

/* What some run has shown. */
enum habit {
    READS_CLOCKS = 1,
    DRAWS = 2,
    AWAITS_SETTLING = 4,
    HAS_BACKGROUND = 8,
    HAS_CYCLES = 16,   /* it came back to a state */
    MINDS_ORDER = 32,  /* it did what the checks' claims, or one order of the rounds, do not cover */
    READS_OTHERS = 64, /* in rounds, a check of a step looked at another node or a link */
    TIMES_OUT = 128,   /* a timer can fire before the run is at rest */
};

struct reductions {
    bool sleeps;            /* sleep sets: they leave out steps, but no state */
    bool hurries;           /* messages take no time, as none can be slow enough for a timer to fire */
    bool is_persistent;     /* persistent sets */
    enum leeway leeway;     /* with those: for a delivery that is taken alone */
    bool is_in_lock_step;   /* rounds in one order */
    bool notes_are_by_node; /* states that differ only in the order of two nodes' notes are one */
};

static inline unsigned habits_of(const struct chooser *chooser)
{
    return (chooser->reads_clocks ? READS_CLOCKS : 0U) | (chooser->has_drawn ? DRAWS : 0U) |
           (chooser->awaits_settling ? AWAITS_SETTLING : 0U) |
           (chooser->has_background ? HAS_BACKGROUND : 0U) |
           (chooser->may_wait && chooser->race.last_arrival_us > chooser->race.shortest_timer_us ? TIMES_OUT
                                                                                                 : 0U);
}

/* Gives the chooser these habits too, which another process may have seen. */
struct reductions reductions_choose(struct explorer *explorer, unsigned habits);

/* Whether a check has failed, in a run that does not meet the goal. The others may have relied on it. */
bool some_invariant_failed(const struct asynet_run *run);

/* Of rounds that have come to rest in lock step. In another order some nodes would have gone further, so this
 * takes them there, and is true if they do nothing on the way. It leaves the run there. */
bool rounds_stay_idle(struct search *search);

#endif
