#include "drivers/real/node_process.h"

#include <stdlib.h>

enum { STEPS_PER_TURN = 256 }; /* so that acks and other processes are not kept waiting */

static struct record *begin_record(struct node_process *process)
{
    return journal_begin(process->journal, process->number, process->transport.origin_us);
}

static bool is_alive(const struct node_process *process, asynet_id node)
{
    struct health health = conditions_health(&process->stepper->conditions, node);

    return !health.down && (process->life == EVERY_LIFE || health.restarts == process->life);
}

static bool is_paused(const struct node_process *process, asynet_id node)
{
    return is_alive(process, node) && conditions_is_paused(&process->stepper->conditions, node);
}

static bool life_is_over(const struct node_process *process)
{
    asynet_id node = process->transport.addressing.first_node;

    return process->life != EVERY_LIFE && !is_alive(process, node) &&
           conditions_health(&process->stepper->conditions, node).restarts >= process->life;
}

static void on_effect(void *context, const struct event *event)
{
    struct node_process *process = context;

    process->digest = journal_digest(process->stepper->setup, process->digest, event);
    if (event->kind != EVENT_SEND)
        return;
    message_share(event->message);
    PUSH(process->outbox, event->message);
}

static void apply_faults(struct node_process *process, int64_t now_us)
{
    while (!life_is_over(process) && conditions_next_fault(&process->stepper->conditions) <= now_us) {
        const struct fault *fault = stepper_apply_fault(process->stepper);

        transport_on_fault(&process->transport, fault);
        process->starts_due |= fault->kind->revives || fault->kind->resumes;
    }
}

static void post(struct node_process *process, int64_t now_us)
{
    for (size_t i = 0; i < process->outbox.count; i++) {
        struct message *message = process->outbox.at[i];

        if (!message->dropped && !process->failure.status)
            carrier_send(&process->transport.carrier, now_us, message, &process->failure);
        message_release(process->stepper->setup, message);
    }
    process->outbox.count = 0;
}

/* A fault that falls between the cause and the step's own time may take the cause away. False if it is a
 * pause, which only puts the step off. */
static bool take_step(struct node_process *process, const struct event *cause, uint32_t epoch)
{
    struct stepper *stepper = process->stepper;
    const struct message *message = cause->kind == EVENT_DELIVER ? cause->message : NULL;
    void *state = stepper_state(stepper, cause->node);
    struct record *record = begin_record(process);
    int64_t now_us = record->time_us;

    apply_faults(process, now_us);
    if (is_paused(process, cause->node)) {
        journal_finish(record, RECORD_TICK);
        return false;
    }
    if (!is_alive(process, cause->node) ||
        stepper->nodes[cause->node].started == (cause->kind == EVENT_START) ||
        (message && epoch != conditions_epoch(&stepper->conditions, message->arc))) {
        journal_finish(record, RECORD_TICK);
        return true;
    }
    if (process->disk && cause->kind == EVENT_START &&
        !disk_load(process->disk, stepper->setup, cause->node, state, &process->failure)) {
        journal_finish(record, RECORD_TICK);
        return true;
    }
    record->event = (uint8_t)cause->kind;
    record->node = cause->node;
    record->index = message ? message->arc : cause->timer;
    record->number = message ? message->serial : 0;
    record->message_hash = message ? message_hash(stepper->setup, message) : 0;
    process->digest = 0;
    journal_finish(record, RECORD_OPEN_STEP);
    record->has_failed = !stepper_step(stepper, now_us, cause, &process->failure);
    record->digest =
        record->has_failed ? 0 : journal_digest_state(stepper->setup, process->digest, cause->node, state);
    journal_finish(record, RECORD_STEP);
    if (process->disk && !process->failure.status)
        disk_save(process->disk, stepper->setup, cause->node, state, &process->failure);
    post(process, now_us);
    return true;
}

static bool step(struct node_process *process, const struct event *cause, uint32_t epoch)
{
    if (process->disk)
        disk_hold(process->disk);

    bool is_done = take_step(process, cause, epoch);

    if (process->disk)
        disk_let_go(process->disk);
    return is_done;
}

/* As step(), unless steps take time. */
static bool begin_step(struct node_process *process, const struct event *cause, uint32_t epoch)
{
    if (!process->backlog.queues)
        return step(process, cause, epoch);
    if (cause->kind == EVENT_TIMER ||
        epoch == conditions_epoch(&process->stepper->conditions, cause->message->arc))
        backlog_add(&process->backlog, cause, transport_now(&process->transport));
    return true;
}

static void finish_step(struct node_process *process, asynet_id node)
{
    const struct task *task = backlog_first(&process->backlog, node);

    if (!task || step(process, &task->cause, task->epoch))
        backlog_finish(&process->backlog, node, transport_now(&process->transport));
}

static int64_t next_task(const struct node_process *process, asynet_id *owner)
{
    const struct addressing *addressing = &process->transport.addressing;
    int64_t first_us = NEVER;

    for (asynet_id node = addressing->first_node;
         process->backlog.queues && node < addressing->first_node + addressing->node_count; node++)
        if (backlog_due(&process->backlog, node) < first_us)
            first_us = backlog_due(&process->backlog, *owner = node);
    return first_us;
}

static void on_message(void *context, struct message *message)
{
    struct node_process *process = context;

    PUSH(process->inbox, (struct arrival){message_share(message),
                                          conditions_epoch(&process->stepper->conditions, message->arc)});
}

static bool has_mail_for(const struct node_process *process, size_t count, asynet_id node)
{
    for (size_t i = 0; i < count; i++)
        if (process->inbox.at[i].message->view.to == node)
            return true;
    return false;
}

/* The channel hands over all its messages before any is handled, as a step may apply a fault that ends it.
 * Once one is put off, so are the later ones to its node, which keeps their order. */
static void handle_inbox(struct node_process *process)
{
    size_t kept = 0;

    for (size_t i = 0; i < process->inbox.count; i++) {
        struct arrival arrival = process->inbox.at[i];
        struct event cause = {
            .kind = EVENT_DELIVER, .node = arrival.message->view.to, .message = arrival.message};

        if (!process->failure.status &&
            (is_paused(process, cause.node) || has_mail_for(process, kept, cause.node) ||
             !begin_step(process, &cause, arrival.epoch)))
            process->inbox.at[kept++] = arrival;
        else
            message_release(process->stepper->setup, arrival.message);
    }
    process->inbox.count = kept;
}

static void on_datagram(void *context, enum event_kind kind, struct datagram_event datagram)
{
    struct record *record = begin_record(context);

    record->event = (uint8_t)kind;
    record->index = datagram.arc;
    record->number = datagram.number;
    record->is_retransmission = datagram.is_retransmission;
    record->is_ack = datagram.is_ack;
    record->epoch = datagram.cargo.epoch;
    record->cargo_begin = datagram.cargo.begin;
    record->cargo_end = datagram.cargo.end;
    if (kind == EVENT_DATAGRAM)
        record->bytes = datagram.bytes;
    else
        record->delay_us = datagram.delay_us;
    journal_finish(record, RECORD_DATAGRAM);
}

static void start_nodes(struct node_process *process)
{
    const struct addressing *addressing = &process->transport.addressing;

    process->starts_due = false;
    for (asynet_id node = addressing->first_node;
         node < addressing->first_node + addressing->node_count && !process->failure.status; node++) {
        if (!is_alive(process, node) || is_paused(process, node) || process->stepper->nodes[node].started)
            continue;
        /* A node's lives share its socket, and each listens only once it is born. */
        if (!process->transport.endpoints)
            transport_listen(&process->transport, process->loop);
        step(process, &(struct event){.kind = EVENT_START, .node = node}, 0);
    }
}

static int64_t next_timer(const struct node_process *process, struct event *cause)
{
    const struct addressing *addressing = &process->transport.addressing;
    int64_t first_us = NEVER;

    for (int timer = 0; timer < process->stepper->setup->timer_count; timer++)
        for (asynet_id node = addressing->first_node; node < addressing->first_node + addressing->node_count;
             node++)
            if (*stepper_deadline(process->stepper, node, timer) < first_us && !is_paused(process, node) &&
                !backlog_has_timer(&process->backlog, node, timer)) {
                first_us = *stepper_deadline(process->stepper, node, timer);
                *cause = (struct event){.kind = EVENT_TIMER, .node = node, .timer = timer};
            }
    return first_us;
}

/* Does the earliest thing that is due, so that even a process that was held up keeps their order. Returns
 * when that is, or was. */
static int64_t advance(struct node_process *process, int64_t now_us)
{
    struct event timer = {0};
    asynet_id busy = ASYNET_NO_NODE;
    int64_t fault_us = conditions_next_fault(&process->stepper->conditions),
            timer_us = next_timer(process, &timer), task_us = next_task(process, &busy);
    int64_t first_us = process->starts_due ? 0
                                           : least(least(fault_us, timer_us),
                                                   least(task_us, transport_next(&process->transport)));

    if (first_us > now_us)
        return first_us;
    if (process->starts_due)
        start_nodes(process);
    else if (first_us == fault_us)
        apply_faults(process, fault_us);
    else if (first_us == transport_next(&process->transport))
        transport_advance(&process->transport);
    else if (first_us == task_us)
        finish_step(process, busy);
    else
        begin_step(process, &timer, 0);
    handle_inbox(process);
    return first_us;
}

static void answer(struct node_process *process)
{
    struct record *record = begin_record(process);

    record->number = process->roll_call;
    process->awaited_task = -1;
    journal_finish(record, RECORD_ANSWER);
}

/* False if there is none. A life that ends in its pause leaves the socket unread, as the next one may already
 * listen there. */
static bool sit_out_pause(struct node_process *process)
{
    struct transport *transport = &process->transport;
    asynet_id node = transport->addressing.first_node;

    if (!process->owner.stop || process->failure.status || !is_paused(process, node))
        return false;
    journal_finish(begin_record(process), RECORD_STOP);
    while (is_paused(process, node)) {
        process->owner.stop(process->owner.context,
                            conditions_end_of_pause(&process->stepper->conditions, node));
        apply_faults(process, transport_now(transport));
    }
    journal_finish(begin_record(process), RECORD_CONTINUE);
    if (!life_is_over(process))
        transport_read(transport);
    return true;
}

static void turn(void *context)
{
    struct node_process *process = context;
    int64_t now_us = transport_now(&process->transport), next_us = 0;

    if (process->ended)
        return;
    for (int steps = 0;
         steps < STEPS_PER_TURN && next_us <= now_us && !process->failure.status && !life_is_over(process);
         steps++)
        next_us = advance(process, now_us);
    carrier_flush(&process->transport.carrier, transport_now(&process->transport));
    if (sit_out_pause(process))
        next_us = 0;
    if (process->answer_us <= now_us && process->answer_us < next_us) {
        process->answer_us = NEVER;
        process->awaited_task = process->backlog.added;
    }
    if (process->awaited_task >= 0 && !backlog_reaches_back_to(&process->backlog, process->awaited_task))
        answer(process);
    process->ended = process->failure.status || life_is_over(process);
    if (life_is_over(process))
        journal_finish(begin_record(process), RECORD_DEATH);
    if (process->owner.settle)
        process->owner.settle(process->owner.context);
    if (process->ended && process->owner.end)
        process->owner.end(process->owner.context, process->failure.status ? &process->failure : NULL);
    next_us = least(least(next_us, process->answer_us), transport_next(&process->transport));
    if (next_us != NEVER)
        alarm_set(&process->alarm, process->transport.origin_us + next_us);
}

static void on_alarm(void *context)
{
    struct node_process *process = context;

    transport_read(&process->transport);
    turn(process);
}

bool node_process_init(struct node_process *process, uv_loop_t *loop, struct addressing addressing,
                       struct failure *failure)
{
    process->loop = loop;
    process->starts_due = true;
    process->awaited_task = -1;
    backlog_init(&process->backlog, process->stepper);
    process->answer_us = NEVER;
    process->stepper->owner = (struct owner){on_effect, process, .is_audited = true};
    transport_init(&process->transport, &process->stepper->conditions, addressing,
                   (struct transport_owner){on_message, on_datagram, turn, process});
    return alarm_open(&process->alarm, loop, on_alarm, process, failure);
}

void node_process_free(struct node_process *process)
{
    transport_free(&process->transport);
    alarm_close(&process->alarm);
    backlog_free(&process->backlog);
    for (size_t i = 0; i < process->inbox.count; i++)
        message_release(process->stepper->setup, process->inbox.at[i].message);
    free(process->inbox.at);
    free(process->outbox.at);
}

void node_process_begin(struct node_process *process, int64_t origin_us)
{
    process->transport.origin_us = origin_us;
    apply_faults(process, 0);
    turn(process);
}

void node_process_call(struct node_process *process, int64_t roll_call, bool thorough)
{
    transport_read(&process->transport);
    process->roll_call = roll_call;
    process->awaited_task = -1;
    process->answer_us = thorough ? process->transport.last_due_us : 0;
    turn(process);
}
