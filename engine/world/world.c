#include "engine/world/world.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine/node/effects.h"
#include "engine/node/layers/rounds.h"
#include "engine/world/inside.h"

enum { SAMPLES_PER_ARC = 255 };

static int32_t *past_of(const struct world *world, asynet_id node)
{
    return &world->pasts[(size_t)node * (size_t)world->setup->topology.node_count];
}

static int32_t *copy_past(const struct world *world, asynet_id node)
{
    return duplicate(past_of(world, node), (size_t)world->setup->topology.node_count, sizeof *world->pasts);
}

static void merge_past(int32_t *known, const int32_t *told, int32_t nodes)
{
    for (asynet_id node = 0; node < nodes; node++)
        known[node] = told[node] > known[node] ? told[node] : known[node];
}

static void note_busy_round(struct world *world, int round, bool own)
{
    if (round > world->last_busy_round) {
        world->last_busy_round = round;
        world->idle_nodes = 0;
    }
    if (own && round > world->last_own_round)
        world->last_own_round = round;
}

static void on_send(struct world *world, const struct event *event)
{
    const struct setup *setup = world->setup;
    struct message *message = event->message;

    message->id = ++world->message_count;
    message->sent_us = world->now_us;
    message->sent_step = (uint32_t)world->step.number;
    world->sent[message->view.type]++;
    if (message->round && !setup_keeps_rounds_by(setup, message->view.type))
        note_busy_round(world, message->round, message->view.type < setup->own_messages);
    if (world->pasts && message->view.type < setup->own_messages)
        message->past = copy_past(world, event->node);
    flight_depart(world, event);
}

static void on_note(struct world *world, const struct event *event)
{
    const struct setup *setup = world->setup;

    world->last_work_us = world->now_us;
    if (world->pasts)
        past_of(world, event->node)[event->node]++;
    PUSH(world->notes, (struct asynet_note){
                           .node = event->node,
                           .type = event->note.type,
                           .body = value_create(setup->algorithm->notes[event->note.type].record,
                                                event->note.body, setup_extent(setup)),
                           .step = world->step.number,
                           .time_us = world->now_us,
                           .round = asynet_round(&world->stepper.nodes[event->node]),
                           .restarts = conditions_health(&world->stepper.conditions, event->node).restarts,
                           .past = world->pasts ? copy_past(world, event->node) : NULL,
                       });
}

static void on_crash(struct world *world, asynet_id node, bool while_sending)
{
    const struct topology *topology = &world->setup->topology;

    world->stepper.conditions.health[node].crashed_us = world->now_us;
    PUSH(world->crashed, node);
    PUSH(world->mishaps, (struct mishap){MISHAP_CRASH, node, node, .is_in_step = while_sending,
                                         .step = world->step.number, .what = ""});
    world->mishap_counts[MISHAP_CRASH]++;
    world->unstarted -= !world->stepper.nodes[node].started;
    world->fault_count++;
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        flight_reconsider(world, arc);
        flight_forget(world, topology->reverse[arc]);
    }
}

static void on_node_event(void *context, const struct event *event)
{
    struct world *world = context;

    if (event->kind != EVENT_SEND)
        world_tell(world, event);
    switch (event->kind) {
    case EVENT_SEND:
        on_send(world, event);
        break;
    case EVENT_NOTE:
        on_note(world, event);
        break;
    case EVENT_ROUND:
        if (event->round.number - 1 <= world->last_busy_round)
            world->last_work_us = world->now_us;
        if (event->round.has_work)
            note_busy_round(world, event->round.number, true);
        break;
    case EVENT_LATE:
        world_note_mishap(world, MISHAP_LATENESS, event->message, "missed its round");
        break;
    case EVENT_RECORD:
        world->snapshots = (int)most(world->snapshots, event->snapshot);
        break;
    case EVENT_CUT_BROKEN:
        if (world->forgetful != ASYNET_NO_NODE)
            break; /* it no longer knows on which side of the cut it is */
        world_note_mishap(world, MISHAP_BROKEN_CUT, event->message,
                          event->left_after_cut
                              ? "was sent after the cut, but overtook the marker and counts as before it"
                              : "was sent before the cut, but came after the marker and is in no record");
        break;
    case EVENT_CRASH:
        on_crash(world, event->node, event->while_sending);
        break;
    default:
        break;
    }
    world->driver.hear(world->driver.context, event);
}

void world_init(struct world *world, const struct setup *setup)
{
    size_t nodes = (size_t)setup->topology.node_count, arcs = (size_t)topology_arc_count(&setup->topology);

    *world = (struct world){
        .setup = setup,
        .unstarted = setup->topology.node_count,
        .forgetful = ASYNET_NO_NODE,
        .oldest = allocate(arcs, sizeof(struct message *)),
        .busy = setup->explored ? allocate(arcs / 64 + 1, sizeof *world->busy) : NULL,
        .received = allocate(arcs, sizeof *world->received),
        .logs = setup->raw && !setup->explored ? allocate(arcs, sizeof *world->logs) : NULL,
        .sent = allocate((size_t)setup->message_count, sizeof *world->sent),
        .pasts = setup->algorithm->causal ? allocate(nodes * nodes, sizeof *world->pasts) : NULL,
    };
    stepper_init(&world->stepper, setup, (struct owner){on_node_event, world});
    for (int32_t arc = 0; setup->loses_all && arc < (int32_t)arcs; arc++)
        flight_reconsider(world, arc);
}

static int64_t let_driver_draw(void *context, int64_t seeded, int64_t below, bool for_timer)
{
    const struct world *world = context;

    return world->driver.draw(world->driver.context, seeded, below, for_timer);
}

void world_attach_driver(struct world *world, struct owner driver)
{
    world->driver = driver;
    world->stepper.owner.draw = driver.draw ? let_driver_draw : NULL;
}

void world_add_listener(struct world *world, struct listener listener)
{
    PUSH(world->listeners, listener);
}

struct stepper *world_lend_stepper(struct world *world)
{
    return &world->stepper;
}

void world_forget_notes(struct world *world, size_t kept)
{
    while (world->notes.count > kept) {
        const struct asynet_note *note = &world->notes.at[--world->notes.count];

        value_free(world->setup->algorithm->notes[note->type].record, (void *)note->body,
                   setup_extent(world->setup));
        free((void *)note->past);
    }
}

void world_free(struct world *world)
{
    const struct setup *setup = world->setup;

    world->listeners.count = 0;
    for (int32_t arc = 0; (world->in_flight || world->logs) && arc < topology_arc_count(&setup->topology);
         arc++) {
        flight_forget(world, arc);
        if (world->logs)
            free(world->logs[arc].at);
    }
    world_forget_notes(world, 0);
    stepper_free(&world->stepper);

    void *owned[] = {world->listeners.at, world->crashed.at, world->oldest,        world->received,
                     world->logs,         world->sent,       world->notes.at,      world->pasts,
                     world->mishaps.at,   world->samples.at, world->sample_counts, world->busy};

    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

static void receive(struct world *world, struct message *message)
{
    const struct setup *setup = world->setup;

    world->delivered += !setup_keeps_rounds_by(setup, message->view.type);
    if (!setup_keeps_rounds_by(setup, message->view.type))
        world->last_delivery_us = world->last_work_us = world->now_us;
    if (message->view.type < setup->own_messages)
        world->step.message = &message->view;
    if (message->past)
        merge_past(past_of(world, message->view.to), message->past, setup->topology.node_count);
    flight_arrive(world, message);
}

void world_set_time(struct world *world, int64_t now_us)
{
    world->now_us = now_us;
}

bool world_step(struct world *world, int64_t time_us, const struct event *cause, struct failure *failure)
{
    assert(world->driver.hear);
    world->now_us = time_us;
    world->step = (struct asynet_step){.number = world->step.number + 1,
                                       .time_us = time_us,
                                       .node = cause->node,
                                       .first_note = (int)world->notes.count};
    world->stepper.nodes[cause->node].latest_step = (uint32_t)world->step.number;
    world_tell(world, cause);
    if (cause->kind == EVENT_DELIVER)
        receive(world, cause->message);
    else if (cause->kind == EVENT_START || !world->setup->timers[cause->timer].background)
        world->last_work_us = time_us;
    world->unstarted -= cause->kind == EVENT_START;

    bool lawful = stepper_step(&world->stepper, time_us, cause, failure);

    world_tell(world, &(struct event){.kind = EVENT_STEP_END, .node = cause->node});
    return lawful || WITHIN(failure, "step %" PRId64, world->step.number);
}

void world_end_step(struct world *world)
{
    world->step.message = NULL;
}

static void on_restart(struct world *world, asynet_id node)
{
    if (world->snapshots && world->forgetful == ASYNET_NO_NODE)
        world->forgetful = node;
    world->unstarted++;
    world->idle_nodes = 0;
}

/* Adds the work of a paused node to the counts, or with a `sign` of -1 takes it off. */
static void count_paused_work(struct world *world, asynet_id node, int sign)
{
    const struct setup *setup = world->setup;

    if (node == ASYNET_NO_NODE || !conditions_is_paused(&world->stepper.conditions, node))
        return;
    world->idle_nodes = 0;
    if (!world_node(world, node)->started)
        world->paused.unstarted += sign;
    for (int timer = 0; timer < setup->timer_count; timer++)
        if (timer != ROUND_TIMER(setup) && world_deadline(world, node, timer) != NEVER)
            *(setup->timers[timer].background ? &world->paused.background_timers
                                              : &world->paused.foreground_timers) += sign;
}

const struct fault *world_apply_fault(struct world *world)
{
    assert(world_next_fault(world) != NEVER);

    const struct topology *topology = &world->setup->topology;
    const struct fault *fault = &world->setup->faults.at[world->stepper.conditions.applied];
    struct arc_range arcs = fault_arcs(fault, topology);
    void (*affect)(struct world *, int32_t) = fault->kind->revives ? flight_forget : flight_reconsider;

    if (!world->setup->explored)
        world->now_us = fault->time_us;
    world->fault_count++;
    world_tell(world, &(struct event){.kind = EVENT_FAULT, .node = fault->node, .fault = fault});
    count_paused_work(world, fault->node, -1);
    stepper_apply_fault(&world->stepper);
    count_paused_work(world, fault->node, 1);
    if (fault->kind->revives)
        on_restart(world, fault->node);
    for (int32_t arc = arcs.first; arc < arcs.end; arc++) {
        affect(world, arc);
        affect(world, topology->reverse[arc]);
    }
    return fault;
}

void world_crash(struct world *world, asynet_id node)
{
    assert(world->setup->explored && conditions_is_up(&world->stepper.conditions, node));
    count_paused_work(world, node, -1);
    node_crash(&world->stepper.nodes[node], false);
}

void world_crash_after(struct world *world, asynet_id node, int64_t sends)
{
    assert(world->setup->explored);
    world->stepper.conditions.health[node].sends_left = sends;
}

void world_restart(struct world *world, asynet_id node)
{
    assert(world->setup->explored);

    const struct topology *topology = &world->setup->topology;
    struct fault restart = fault_chosen_restart(node, world->now_us);

    world->fault_count++;
    world->chosen_restarts++;
    world_tell(world, &(struct event){.kind = EVENT_FAULT, .node = node, .fault = &restart});
    count_paused_work(world, node, -1);
    stepper_restart(&world->stepper, &restart);
    on_restart(world, node);
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        flight_forget(world, arc);
        flight_forget(world, topology->reverse[arc]);
    }
}

bool world_rounds_are_over(struct world *world)
{
    assert(setup_has_rounds(world->setup));
    for (; world->idle_nodes < world->setup->topology.node_count; world->idle_nodes++) {
        const struct rounds *rounds = rounds_of(world_node(world, world->idle_nodes));

        if (conditions_is_running(&world->stepper.conditions, world->idle_nodes) &&
            (!rounds->joined || rounds->round <= world->last_busy_round))
            return false;
    }
    return true;
}

void world_measure_delays(struct world *world)
{
    if (!world->sample_counts)
        world->sample_counts = allocate((size_t)topology_arc_count(&world->setup->topology), 1);
}

void world_sample_delay(struct world *world, int32_t arc, int64_t delay_us)
{
    if (!world->sample_counts || world->sample_counts[arc] == SAMPLES_PER_ARC)
        return;
    world->sample_counts[arc]++;
    PUSH(world->samples, (struct delay_sample){arc, (int32_t)least(delay_us, INT32_MAX)});
}

void world_note_datagram(struct world *world, int64_t time_us, enum event_kind kind,
                         struct datagram_event datagram)
{
    world->now_us = time_us;
    if (kind == EVENT_DATAGRAM) {
        world->datagrams++;
        world->datagram_bytes += datagram.bytes;
        world->retransmissions += datagram.is_retransmission;
    } else {
        world->arrivals++;
        world_sample_delay(world, datagram.arc, datagram.delay_us);
    }
    world_tell(world, &(struct event){.kind = kind, .datagram = &datagram});
}
