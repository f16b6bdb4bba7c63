#include "drivers/real/node_process.h"

#include <stdlib.h>

enum { STEPS_PER_TURN = 256 }; /* so that acks and other processes are not kept waiting */

static struct record *begin_record(struct station *station)
{
    return journal_begin(station->journal, station->number, station->wires.origin_us);
}

static bool is_alive(const struct station *station, asynet_id node)
{
    struct health health = conditions_health(&station->host->conditions, node);

    return !health.down && (station->life == EVERY_LIFE || health.restarts == station->life);
}

static bool life_is_over(const struct station *station)
{
    asynet_id node = station->wires.wiring.first_node;

    return station->life != EVERY_LIFE && !is_alive(station, node) &&
           conditions_health(&station->host->conditions, node).restarts >= station->life;
}

static void on_effect(void *context, const struct event *event)
{
    struct station *station = context;

    station->digest = journal_digest(station->host->setup, station->digest, event);
    if (event->kind != EVENT_SEND)
        return;
    message_share(event->message);
    PUSH(station->outbox, event->message);
}

static void apply_faults(struct station *station, int64_t now_us)
{
    while (!life_is_over(station) && conditions_next_fault(&station->host->conditions) <= now_us) {
        const struct fault *fault = host_apply_fault(station->host);

        carrier_on_fault(&station->wires.carrier, fault);
        station->starts_due |= fault->kind == FAULT_RESTART;
    }
}

static void post(struct station *station, int64_t now_us)
{
    for (size_t i = 0; i < station->outbox.count; i++) {
        struct message *message = station->outbox.at[i];

        if (!message->dropped && !station->failure.status)
            carrier_send(&station->wires.carrier, now_us, message, &station->failure);
        message_release(station->host->setup, message);
    }
    station->outbox.count = 0;
}

/* A fault that falls between the cause and the step's own time may take the cause away. */
static void step(struct station *station, const struct event *cause, uint32_t epoch)
{
    struct host *host = station->host;
    const struct message *message = cause->kind == EVENT_DELIVER ? cause->message : NULL;
    struct record *record = begin_record(station);
    int64_t now_us = record->time_us;

    apply_faults(station, now_us);
    if (!is_alive(station, cause->node) || host->nodes[cause->node].started == (cause->kind == EVENT_START) ||
        (message && epoch != conditions_epoch(&host->conditions, message->arc))) {
        journal_finish(record, RECORD_TICK);
        return;
    }
    record->event = (uint8_t)cause->kind;
    record->node = cause->node;
    record->index = message ? message->arc : cause->index;
    record->number = message ? message->serial : 0;
    record->message_hash = message ? message_hash(host->setup, message) : 0;
    station->digest = 0;
    journal_finish(record, RECORD_OPEN_STEP);
    record->flag = !host_step(host, now_us, cause, &station->failure);
    record->digest = station->digest;
    journal_finish(record, RECORD_STEP);
    post(station, now_us);
}

static void on_message(void *context, struct message *message)
{
    struct station *station = context;

    PUSH(station->inbox, message_share(message));
}

/* The channel hands over all its messages before any is handled, as a step may apply a fault that ends it. */
static void advance_wires(struct station *station)
{
    wires_advance(&station->wires);

    uint32_t epoch =
        station->inbox.count ? conditions_epoch(&station->host->conditions, station->inbox.at[0]->arc) : 0;

    for (size_t i = 0; i < station->inbox.count; i++) {
        struct message *message = station->inbox.at[i];

        if (!station->failure.status)
            step(station,
                 &(struct event){.kind = EVENT_DELIVER, .node = message->view.to, .message = message}, epoch);
        message_release(station->host->setup, message);
    }
    station->inbox.count = 0;
}

static void on_datagram(void *context, const struct event *event)
{
    struct record *record = begin_record(context);

    record->event = (uint8_t)event->kind;
    record->index = event->index;
    record->number = event->number;
    record->bound = event->bound;
    record->flag = event->flag;
    journal_finish(record, RECORD_DATAGRAM);
}

static void start_nodes(struct station *station)
{
    const struct wiring *wiring = &station->wires.wiring;

    station->starts_due = false;
    for (asynet_id node = wiring->first_node;
         node < wiring->first_node + wiring->node_count && !station->failure.status; node++) {
        if (!is_alive(station, node) || station->host->nodes[node].started)
            continue;
        /* A node's lives share its socket, and each listens only once it is born. */
        if (!station->wires.endpoints)
            wires_listen(&station->wires, station->loop);
        step(station, &(struct event){.kind = EVENT_START, .node = node}, 0);
    }
}

static int64_t next_timer(const struct station *station, struct event *cause)
{
    const struct wiring *wiring = &station->wires.wiring;
    int64_t first_us = NEVER;

    for (int timer = 0; timer < station->host->setup->timer_count; timer++)
        for (asynet_id node = wiring->first_node; node < wiring->first_node + wiring->node_count; node++)
            if (*host_deadline(station->host, node, timer) < first_us) {
                first_us = *host_deadline(station->host, node, timer);
                *cause = (struct event){.kind = EVENT_TIMER, .node = node, .index = timer};
            }
    return first_us;
}

/* Does the earliest thing that is due, so that even a process that was held up keeps their order. Returns
 * when that is, or was. */
static int64_t advance(struct station *station, int64_t now_us)
{
    struct event timer = {0};
    int64_t fault_us = conditions_next_fault(&station->host->conditions),
            timer_us = next_timer(station, &timer);
    int64_t first_us =
        station->starts_due ? 0 : least(least(fault_us, timer_us), wires_next(&station->wires));

    if (first_us > now_us)
        return first_us;
    if (station->starts_due)
        start_nodes(station);
    else if (first_us == fault_us)
        apply_faults(station, fault_us);
    else if (first_us == wires_next(&station->wires))
        advance_wires(station);
    else
        step(station, &timer, 0);
    return first_us;
}

static void answer(struct station *station)
{
    struct record *record = begin_record(station);

    record->number = station->roll_call;
    station->answer_us = NEVER;
    journal_finish(record, RECORD_ANSWER);
}

static void turn(void *context)
{
    struct station *station = context;
    int64_t now_us = wires_now(&station->wires), next_us = 0;

    if (station->ended)
        return;
    for (int steps = 0;
         steps < STEPS_PER_TURN && next_us <= now_us && !station->failure.status && !life_is_over(station);
         steps++)
        next_us = advance(station, now_us);
    carrier_flush(&station->wires.carrier, wires_now(&station->wires));
    if (station->answer_us <= now_us && station->answer_us < next_us)
        answer(station);
    station->ended = station->failure.status || life_is_over(station);
    if (life_is_over(station))
        journal_finish(begin_record(station), RECORD_DEATH);
    if (station->owner.settle)
        station->owner.settle(station->owner.context);
    if (station->ended && station->owner.end)
        station->owner.end(station->owner.context, station->failure.status ? &station->failure : NULL);
    next_us = least(least(next_us, station->answer_us), wires_next(&station->wires));
    if (next_us != NEVER)
        alarm_set(&station->alarm, station->wires.origin_us + next_us);
}

static void on_alarm(void *context)
{
    struct station *station = context;

    wires_read(&station->wires);
    turn(station);
}

bool station_init(struct station *station, uv_loop_t *loop, struct wiring wiring, struct failure *failure)
{
    station->loop = loop;
    station->starts_due = true;
    station->answer_us = NEVER;
    station->host->owner = (struct listener){on_effect, station};
    wires_init(&station->wires, &station->host->conditions, wiring,
               (struct wires_owner){on_message, on_datagram, turn, station});
    return alarm_open(&station->alarm, loop, on_alarm, station, failure);
}

void station_free(struct station *station)
{
    wires_free(&station->wires);
    alarm_close(&station->alarm);
    free(station->inbox.at);
    free(station->outbox.at);
}

void station_begin(struct station *station, int64_t origin_us)
{
    station->wires.origin_us = origin_us;
    apply_faults(station, 0);
    turn(station);
}

void station_call(struct station *station, int64_t roll_call, bool thorough)
{
    wires_read(&station->wires);
    station->roll_call = roll_call;
    station->answer_us = thorough ? station->wires.last_due_us : 0;
    turn(station);
}
