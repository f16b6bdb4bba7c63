/* What the mutual exclusion problem knows of a run. It reads the state's `section`. */
#ifndef ALGORITHMS_PROBLEMS_MUTEX_MUTEX_H
#define ALGORITHMS_PROBLEMS_MUTEX_MUTEX_H

#include <asynet/asynet.h>

bool mutex_waits(const struct asynet_run *run, asynet_id id); /* it is up, and wants the section */

struct mutex_stay {
    asynet_id node;
    int64_t asked_us, entered_us, left_us; /* ASYNET_NONE for what has not happened */
    asynet_id rival;                       /* who was inside already, or no node */
};

/* For facts and the report: no property depends on it. */
struct mutex_history {
    ASYNET_LIST(struct mutex_stay) stays; /* in the order of entry */
    int64_t *asked_us;                    /* when each node made its latest request */
    int *latest;                          /* the index of each node's latest stay */
};

const struct mutex_history *mutex_history(struct asynet_run *run);

void mutex_report(struct asynet_run *run);

#endif
