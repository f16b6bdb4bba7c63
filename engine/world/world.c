#include "engine/world/world.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/node/layers/layers.h"

enum { SAMPLES_PER_ARC = 255 };

static void tell(const struct world *world, const struct event *event)
{
    for (size_t i = 0; i < world->listeners.count; i++)
        world->listeners.at[i].hear(world->listeners.at[i].context, event);
}

static void note_breach(struct world *world, struct breach *breach, const struct message *message,
                        const char *what)
{
    const struct topology *topology = &world->setup->topology;

    breach->count++;
    if (breach->first)
        return;
    breach->step = world->step.number;
    breach->first =
        format_text("%s from %s to %s %s", world->setup->messages[message->view.type].name,
                    NAME_OF(topology, message->view.from), NAME_OF(topology, message->view.to), what);
}

static void count_in_flight(struct world *world, const struct message *message, int change)
{
    world->in_flight += change;
    if (!world->setup->messages[message->view.type].background)
        *(message->doubtful ? &world->doubtful : &world->certain) += change;
    else if (!message->doubtful && message->view.type < world->setup->own_messages)
        world->certain_background += change;
}

static bool is_doubtful(const struct world *world, const struct message *message)
{
    const struct conditions *conditions = &world->stepper.conditions;

    return world->setup->raw || !conditions_is_up(conditions, message->view.from) ||
           conditions_is_cut(conditions, message->arc);
}

void world_enqueue(struct world *world, struct message *message)
{
    struct message **oldest = &world->oldest[message->arc];

    message->in_flight = true;
    message->next = *oldest ? *oldest : message;
    message->previous = *oldest ? (*oldest)->previous : message;
    message->previous->next = message->next->previous = message;
    world_set_oldest(world, message->arc, message->next);
}

/* Gives up the world's reference. */
static void land(struct world *world, struct message *message)
{
    if (world->oldest[message->arc] == message)
        world_set_oldest(world, message->arc, world_next_in_flight(world, message));
    message->previous->next = message->next;
    message->next->previous = message->previous;
    message->in_flight = false;
    count_in_flight(world, message, -1);
    message_release(world->setup, message);
}

static void lose_to_crash(struct world *world, struct message *message)
{
    world->lost_to_crashes++;
    tell(world, &(struct event){.kind = EVENT_LOSE, .message = message, .text = "crash"});
    land(world, message);
}

void world_lose(struct world *world, struct message *message)
{
    if (!conditions_is_up(&world->stepper.conditions, message->view.from)) {
        lose_to_crash(world, message);
        return;
    }
    if (world->setup->raw)
        note_breach(world, &world->axioms[AXIOM_NO_LOSS], message, "was lost");
    else
        world->cut_off++;
    message->lost = true;
    tell(world,
         &(struct event){.kind = EVENT_LOSE, .message = message, .text = world->setup->raw ? "loss" : "cut"});
    land(world, message);
}

void world_give_up(struct world *world, int64_t last_id)
{
    for (int32_t arc = 0; world->in_flight && arc < topology_arc_count(&world->setup->topology); arc++)
        for (struct message *message = world->oldest[arc], *next; message; message = next) {
            next = world_next_in_flight(world, message);
            if (message->doubtful && message->id <= last_id)
                world_lose(world, message);
        }
}

static void reconsider(struct world *world, int32_t arc)
{
    for (struct message *message = world->oldest[arc]; message;
         message = world_next_in_flight(world, message)) {
        count_in_flight(world, message, -1);
        message->doubtful = is_doubtful(world, message);
        count_in_flight(world, message, 1);
    }
    world->was_cut |= conditions_is_cut(&world->stepper.conditions, arc);
}

static void clear_log(struct world *world, int32_t arc)
{
    for (message_log *log = world->logs ? &world->logs[arc] : NULL; log && log->count;)
        message_release(world->setup, log->at[--log->count]);
}

static void forget_arc(struct world *world, int32_t arc)
{
    while (world->oldest[arc])
        lose_to_crash(world, world->oldest[arc]);
    clear_log(world, arc);
    world->received[arc] = 0;
}

static int32_t *past_of(const struct world *world, asynet_id node)
{
    return &world->pasts[(size_t)node * (size_t)world->setup->topology.node_count];
}

static int32_t *copy_past(const struct world *world, asynet_id node)
{
    return duplicate(past_of(world, node), (size_t)world->setup->topology.node_count, sizeof *world->pasts);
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
    world->sent[message->view.type]++;
    if (message->round && message->view.type != ROUND_MARKER(setup))
        note_busy_round(world, message->round, message->view.type < setup->own_messages);
    if (world->pasts && message->view.type < setup->own_messages)
        message->past = copy_past(world, event->node);
    if (world->logs) {
        PUSH(world->logs[message->arc], message_share(message));
        world->undrained |= !setup->messages[message->view.type].background;
    }
    message->doubtful = is_doubtful(world, message);
    world_enqueue(world, message_share(message));
    count_in_flight(world, message, 1);
    tell(world, event);
    if (!conditions_is_up(&world->stepper.conditions, message->view.to))
        lose_to_crash(world, message);
    else if (message->dropped)
        world_lose(world, message);
}

static void on_note(struct world *world, const struct event *event)
{
    const struct setup *setup = world->setup;

    world->last_work_us = world->now_us;
    if (world->pasts)
        past_of(world, event->node)[event->node]++;
    PUSH(world->notes, (struct asynet_note){
                           .node = event->node,
                           .type = event->index,
                           .body = value_create(setup->algorithm->notes[event->index].record, event->body,
                                                setup_extent(setup)),
                           .step = world->step.number,
                           .time_us = world->now_us,
                           .round = asynet_round(&world->stepper.nodes[event->node]),
                           .restarts = conditions_health(&world->stepper.conditions, event->node).restarts,
                           .past = world->pasts ? copy_past(world, event->node) : NULL,
                       });
}

static void on_crash(struct world *world, asynet_id node)
{
    const struct topology *topology = &world->setup->topology;

    PUSH(world->crashed, node);
    world->unstarted -= !world->stepper.nodes[node].started;
    world->fault_count++;
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        reconsider(world, arc);
        forget_arc(world, topology->reverse[arc]);
    }
}

static void on_node_event(void *context, const struct event *event)
{
    struct world *world = context;

    if (event->kind != EVENT_SEND)
        tell(world, event);
    switch (event->kind) {
    case EVENT_SEND:
        on_send(world, event);
        break;
    case EVENT_NOTE:
        on_note(world, event);
        break;
    case EVENT_ROUND:
        if (event->number - 1 <= world->last_busy_round)
            world->last_work_us = world->now_us;
        if (event->flag)
            note_busy_round(world, (int)event->number, true);
        break;
    case EVENT_LATE:
        note_breach(world, &world->late, event->message, "missed its round");
        break;
    case EVENT_RECORD:
        world->snapshots = (int)most(world->snapshots, event->number);
        break;
    case EVENT_CUT_BROKEN:
        if (world->forgetful != ASYNET_NO_NODE)
            break; /* it no longer knows on which side of the cut it is */
        note_breach(world, &world->broken_cut, event->message,
                    event->flag ? "was sent after the cut, but overtook the marker and counts as before it"
                                : "was sent before the cut, but came after the marker and is in no record");
        break;
    case EVENT_CRASH:
        on_crash(world, event->node);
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
    stepper_init(&world->stepper, setup, (struct listener){on_node_event, world});
    for (int32_t arc = 0; !setup->clean_links && arc < (int32_t)arcs; arc++)
        reconsider(world, arc);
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
        forget_arc(world, arc);
        if (world->logs)
            free(world->logs[arc].at);
    }
    world_forget_notes(world, 0);
    for (int axiom = 0; axiom < AXIOMS; axiom++)
        free(world->axioms[axiom].first);
    stepper_free(&world->stepper);

    void *owned[] = {
        world->listeners.at, world->crashed.at,    world->oldest, world->received,   world->logs,
        world->sent,         world->notes.at,      world->pasts,  world->late.first, world->broken_cut.first,
        world->samples.at,   world->sample_counts, world->busy};

    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

struct message *world_find(struct world *world, int32_t arc, uint32_t serial, uint64_t hash)
{
    const struct topology *topology = &world->setup->topology;
    struct message *message = world->oldest[arc];

    if (world->logs)
        message = serial < world->logs[arc].count ? world->logs[arc].at[serial] : NULL;
    while (message && message->serial != serial)
        message = world_next_in_flight(world, message);
    if (message && message_hash(world->setup, message) == hash)
        return message;

    bool again = !message && serial < world->received[arc];
    struct breach *breach = &world->axioms[again ? AXIOM_NO_DUPLICATION : AXIOM_INTEGRITY];

    if (!breach->count++) {
        breach->step = world->step.number + 1;
        breach->first = format_text("%s received %s %s", NAME_OF(topology, topology->head[arc]),
                                    again ? "a message twice from" : "a message that was never sent by",
                                    NAME_OF(topology, topology_tail(topology, arc)));
    }
    return NULL;
}

static void receive(struct world *world, struct message *message)
{
    const struct setup *setup = world->setup;
    uint32_t *received = &world->received[message->arc];

    if (message->delivered)
        note_breach(world, &world->axioms[AXIOM_NO_DUPLICATION], message, "came twice");
    else if (message->serial < *received)
        note_breach(world, &world->axioms[AXIOM_ORDER], message, "was overtaken by a later message");
    if (message->lost)
        world->axioms[AXIOM_NO_LOSS].count--;
    message->lost = false;
    message->delivered = true;
    *received = (uint32_t)most(*received, (int64_t)message->serial + 1);
    world->delivered += message->view.type != ROUND_MARKER(setup);
    if (message->view.type != ROUND_MARKER(setup))
        world->last_delivery_us = world->last_work_us = world->now_us;
    if (message->view.type < setup->own_messages)
        world->step.message = &message->view;
    for (asynet_id node = 0; message->past && node < setup->topology.node_count; node++) {
        int32_t *known = &past_of(world, message->view.to)[node];

        *known = (int32_t)most(*known, message->past[node]);
    }
    if (message->in_flight)
        land(world, message);
}

bool world_step(struct world *world, int64_t time_us, const struct event *cause, struct failure *failure)
{
    world->now_us = time_us;
    world->step = (struct asynet_step){.number = world->step.number + 1,
                                       .time_us = time_us,
                                       .node = cause->node,
                                       .first_note = (int)world->notes.count};
    tell(world, cause);
    if (cause->kind == EVENT_DELIVER)
        receive(world, cause->message);
    else if (cause->kind == EVENT_START || !world->setup->timers[cause->index].background)
        world->last_work_us = time_us;
    world->unstarted -= cause->kind == EVENT_START;

    bool lawful = stepper_step(&world->stepper, time_us, cause, failure);

    tell(world, &(struct event){.kind = EVENT_STEP_END, .node = cause->node});
    return lawful || WITHIN(failure, "step %" PRId64, world->step.number);
}

const struct fault *world_apply_fault(struct world *world)
{
    const struct topology *topology = &world->setup->topology;
    const struct fault *fault = &world->setup->faults.at[world->stepper.conditions.applied];

    if (!world->setup->explored)
        world->now_us = fault->time_us;
    world->fault_count++;
    tell(world, &(struct event){.kind = EVENT_FAULT, .fault = fault});
    stepper_apply_fault(&world->stepper);
    if (fault->kind == FAULT_RESTART) {
        if (world->snapshots && world->forgetful == ASYNET_NO_NODE)
            world->forgetful = fault->node;
        world->unstarted++;
        world->idle_nodes = 0;
        for (int32_t arc = topology->first_arc[fault->node]; arc < topology->first_arc[fault->node + 1];
             arc++) {
            forget_arc(world, arc);
            forget_arc(world, topology->reverse[arc]);
        }
    } else if (fault->kind == FAULT_LINK) {
        reconsider(world, fault->change.arc);
        reconsider(world, topology->reverse[fault->change.arc]);
    } else if (fault->kind == FAULT_PARTITION || fault->kind == FAULT_HEAL) {
        for (int32_t arc = 0; arc < topology_arc_count(topology); arc++)
            reconsider(world, arc);
    }
    return fault;
}

bool world_rounds_are_over(struct world *world)
{
    for (; world->idle_nodes < world->setup->topology.node_count; world->idle_nodes++) {
        const struct layers *layers = world->stepper.nodes[world->idle_nodes].layers;

        if (conditions_is_up(&world->stepper.conditions, world->idle_nodes) &&
            (!layers || !layers->joined || layers->round <= world->last_busy_round))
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

void world_note_datagram(struct world *world, int64_t time_us, const struct event *event)
{
    world->now_us = time_us;
    if (event->kind == EVENT_DATAGRAM) {
        world->datagrams++;
        world->datagram_bytes += event->bound;
        world->retransmissions += event->flag;
    } else {
        world->arrivals++;
        world_sample_delay(world, event->index, event->bound);
    }
    tell(world, event);
}
