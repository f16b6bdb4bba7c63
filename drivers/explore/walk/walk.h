/* One process's way through the states, depth first. Several can walk at once: each begins at the start,
 * takes the choices in an order of its own, and turns back at every state that any of them has finished. */
#ifndef DRIVERS_EXPLORE_WALK_WALK_H
#define DRIVERS_EXPLORE_WALK_WALK_H

#include "drivers/explore/walk/persistent/experience.h"
#include "drivers/explore/walk/reductions.h"
#include "drivers/explore/walk/table.h"

extern const char walk_out_of_time[]; /* a reason to halt */

/* In memory that the walkers share. */
struct walk_news {
    _Atomic unsigned habits;
    const char *_Atomic halt; /* why all must stop, or NULL */
    atomic_bool has_stalled;  /* from some state, no run comes to rest */
    atomic_bool has_pruned;   /* it has left out states */
};

/* What the walkers have in common. */
struct walk_plan {
    struct search *search;
    unsigned habits; /* when it was made */
    struct reductions reductions;
    struct table states, outcomes;
    struct shelf *futures;         /* of the states, for persistent sets */
    struct experience *experience; /* likewise; each process has its own copy */
    struct commuting *commuting;   /* or NULL; each process has its own copy */
    struct walk_news *news;
};

/* The walker's number decides its order. False if it did not come to the end: the news say why, unless it
 * found something, saw a new habit, or met so many new states. Another walk of the plan takes up where it
 * stopped. */
bool walk_states(struct walk_plan *plan, int number, int64_t most_states);

#endif
