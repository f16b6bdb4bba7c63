/* Under --step-time, the messages and timers that wait for their node. It works on one at a time, in the
 * order in which they fell due, and the step is taken when that time is over. */
#ifndef ENGINE_RUN_BACKLOG_H
#define ENGINE_RUN_BACKLOG_H

#include "engine/node/stepper.h"

struct task {
    struct event cause;
    int64_t number;      /* from 1, over all nodes */
    int64_t deadline_us; /* of its timer */
    uint32_t epoch;      /* of its message's arc */
};

struct backlog {
    const struct stepper *stepper;
    struct task_queue {
        VECTOR(struct task) tasks;
        size_t first;
        int64_t due_us; /* of the first */
    } * queues;         /* per node; NULL if steps take no time */
    int64_t added;
};

void backlog_init(struct backlog *backlog, const struct stepper *stepper);
void backlog_free(struct backlog *backlog);

/* It shares the message. A timer that waits already is not added again. */
void backlog_add(struct backlog *backlog, const struct event *cause, int64_t now_us);
bool backlog_has_timer(const struct backlog *backlog, asynet_id node, int timer);
/* When the node's next step is to be taken; NEVER if it has none, or is paused. */
int64_t backlog_due(const struct backlog *backlog, asynet_id node);
/* That step, or NULL if a fault or an earlier step has taken its cause away. Then call backlog_finish(). */
const struct task *backlog_first(const struct backlog *backlog, asynet_id node);
void backlog_finish(struct backlog *backlog, asynet_id node, int64_t now_us);
/* Whether a task up to this number still waits at a node that is not paused. */
bool backlog_reaches_back_to(const struct backlog *backlog, int64_t number);

#endif
