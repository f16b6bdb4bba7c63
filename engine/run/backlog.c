#include "engine/run/backlog.h"

#include <stdlib.h>

void backlog_init(struct backlog *backlog, const struct stepper *stepper)
{
    const struct setup *setup = stepper->setup;

    *backlog = (struct backlog){stepper};
    if (setup->step_time_us)
        backlog->queues = allocate((size_t)setup->topology.node_count, sizeof *backlog->queues);
}

static void drop_first(const struct backlog *backlog, struct task_queue *queue)
{
    const struct event *cause = &queue->tasks.at[queue->first++].cause;

    if (cause->kind == EVENT_DELIVER)
        message_release(backlog->stepper->setup, cause->message);
    if (queue->first == queue->tasks.count)
        queue->first = queue->tasks.count = 0;
}

void backlog_free(struct backlog *backlog)
{
    for (asynet_id node = 0; backlog->queues && node < backlog->stepper->setup->topology.node_count; node++) {
        while (backlog->queues[node].tasks.count)
            drop_first(backlog, &backlog->queues[node]);
        free(backlog->queues[node].tasks.at);
    }
    free(backlog->queues);
}

static bool is_valid(const struct backlog *backlog, const struct task *task)
{
    const struct conditions *conditions = &backlog->stepper->conditions;

    if (task->cause.kind == EVENT_TIMER)
        return *stepper_deadline(backlog->stepper, task->cause.node, task->cause.timer) == task->deadline_us;
    return conditions_is_up(conditions, task->cause.node) &&
           conditions_epoch(conditions, task->cause.message->arc) == task->epoch;
}

static void begin_next(const struct backlog *backlog, struct task_queue *queue, int64_t now_us)
{
    while (queue->tasks.count && !is_valid(backlog, &queue->tasks.at[queue->first]))
        drop_first(backlog, queue);
    queue->due_us = now_us + backlog->stepper->setup->step_time_us;
}

bool backlog_has_timer(const struct backlog *backlog, asynet_id node, int timer)
{
    if (!backlog->queues)
        return false;

    const struct task_queue *queue = &backlog->queues[node];

    for (size_t i = queue->first; i < queue->tasks.count; i++) {
        const struct task *task = &queue->tasks.at[i];

        if (task->cause.kind == EVENT_TIMER && task->cause.timer == timer && is_valid(backlog, task))
            return true;
    }
    return false;
}

void backlog_add(struct backlog *backlog, const struct event *cause, int64_t now_us)
{
    struct task_queue *queue = &backlog->queues[cause->node];
    struct task task = {*cause, ++backlog->added};

    if (cause->kind == EVENT_DELIVER)
        task.epoch = conditions_epoch(&backlog->stepper->conditions, message_share(cause->message)->arc);
    else if (backlog_has_timer(backlog, cause->node, cause->timer))
        return;
    else
        task.deadline_us = *stepper_deadline(backlog->stepper, cause->node, cause->timer);
    if (!backlog_first(backlog, cause->node))
        begin_next(backlog, queue, now_us);
    PUSH(queue->tasks, task);
}

int64_t backlog_due(const struct backlog *backlog, asynet_id node)
{
    bool has_task = backlog->queues && backlog->queues[node].tasks.count;

    return has_task && !conditions_is_paused(&backlog->stepper->conditions, node)
               ? backlog->queues[node].due_us
               : NEVER;
}

const struct task *backlog_first(const struct backlog *backlog, asynet_id node)
{
    const struct task_queue *queue = &backlog->queues[node];

    return queue->tasks.count && is_valid(backlog, &queue->tasks.at[queue->first])
               ? &queue->tasks.at[queue->first]
               : NULL;
}

void backlog_finish(struct backlog *backlog, asynet_id node, int64_t now_us)
{
    drop_first(backlog, &backlog->queues[node]);
    begin_next(backlog, &backlog->queues[node], now_us);
}

bool backlog_reaches_back_to(const struct backlog *backlog, int64_t number)
{
    for (asynet_id node = 0; backlog->queues && node < backlog->stepper->setup->topology.node_count; node++)
        if (backlog_due(backlog, node) != NEVER &&
            backlog->queues[node].tasks.at[backlog->queues[node].first].number <= number)
            return true;
    return false;
}
