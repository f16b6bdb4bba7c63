/* Drives a run by choices, and says when it has met a goal. docs/explore.md gives the model. */
#ifndef DRIVERS_EXPLORE_EXPLORER_H
#define DRIVERS_EXPLORE_EXPLORER_H

#include "drivers/explore/goal.h"
#include "drivers/explore/pointers.h"
#include "drivers/sim/chooser.h"
#include "engine/run/checkpoint.h"

enum { SCHEDULE_LIMIT = 10000 };

struct explorer {
    struct asynet_run *run;
    struct goal goal;
    struct chooser chooser;
    bool seeks_fact, counts_breaches; /* the goal rests on what checks keep for the report; on the axioms */
    bool relies_on_timing;            /* by the algorithm's model */
    const char *found_name;           /* the violated property, or NULL for a handler that failed */

    /* Of a user's algorithm, whose checks may look at more than the catalogue's are known to. */
    bool has_own_checks, has_own_invariants;
    const char *impurity; /* why no search of it is a proof, or NULL; for the caller to set */
    struct pointer_watch pointers;
};

bool explorer_init(struct explorer *explorer, struct asynet_run *run, struct goal goal,
                   struct fault_budget budget, bool reduces);
/* As chooser_take(), but true if that met the goal. */
bool explorer_take(struct explorer *explorer, const struct choice *choice);
/* Concludes a run that is at rest. True if it meets the goal. */
bool explorer_conclude(struct explorer *explorer);
/* What may keep the algorithm's memory from the search: its impurity, or a pointer so far; or NULL. */
const char *explorer_blind_spot(const struct explorer *explorer);

#endif
