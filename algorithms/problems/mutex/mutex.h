/* What the mutual exclusion problem knows of a run. It reads the state's `section`. */
#ifndef ALGORITHMS_PROBLEMS_MUTEX_MUTEX_H
#define ALGORITHMS_PROBLEMS_MUTEX_MUTEX_H

#include <asynet/asynet.h>

bool mutex_waits(const struct asynet_run *run, asynet_id id); /* it is up, and wants the section */

/* One node's time in the critical section. */
struct mutex_stay {
    asynet_id node;
    int64_t asked_us, entered_us, left_us; /* ASYNET_NONE for what has not happened */
    asynet_id rival;                       /* who was inside already, or no node */
};

static const struct asynet_record mutex_stay_record =
    ASYNET_RECORD(struct mutex_stay, ASYNET_FIELD(struct mutex_stay, node, ASYNET_NODE),
                  ASYNET_FIELD(struct mutex_stay, asked_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, entered_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, left_us, ASYNET_MAYBE),
                  ASYNET_FIELD(struct mutex_stay, rival, ASYNET_NODE));

/* For facts and the report: no property depends on it. */
struct mutex_history {
    ASYNET_LIST(struct mutex_stay) stays; /* in the order of entry */
    int64_t *asked_us;                    /* when each node made its latest request */
    int *latest;                          /* the index of each node's latest stay */
};

static const struct asynet_record mutex_history_record = ASYNET_RECORD(
    struct mutex_history,
    ASYNET_LIST_OF(struct mutex_history, stays, ASYNET_STRUCT, .record = &mutex_stay_record, .hidden = true),
    ASYNET_PER_NODE(struct mutex_history, asked_us, ASYNET_DURATION, .hidden = true),
    ASYNET_PER_NODE(struct mutex_history, latest, ASYNET_INT, .hidden = true));

/* Ask here, not with asynet_memory(): each file's copy of the table would name another memory. */
const struct mutex_history *mutex_history(struct asynet_run *run);

/* Parts of the problem. `before` and `after` are the `section` of the node that took the latest step. */
void mutex_record_step(struct asynet_run *run, int64_t before, int64_t after, asynet_id rival);
void mutex_report(struct asynet_run *run);

#endif
