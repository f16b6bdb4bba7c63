#include "engine/trace/tracer.h"

#include <stdlib.h>

#include "base/json.h"
#include "engine/run/result.h"
#include "engine/trace/header.h"
#include "engine/values/value_json.h"

/* An array that is longer is looked at only every few steps, so that a trace grows as its run does. */
enum { ITEMS_PER_STEP = 64 };

static const char *const event_names[] = {
    [EVENT_START] = "start",    [EVENT_DELIVER] = "deliver",     [EVENT_TIMER] = "timer",
    [EVENT_SEND] = "send",      [EVENT_SET_TIMER] = "set-timer", [EVENT_DRAW] = "draw",
    [EVENT_CLOCK] = "clock",    [EVENT_NOTE] = "note",           [EVENT_ROUND] = "round",
    [EVENT_LATE] = "late",      [EVENT_RECORD] = "record",       [EVENT_CUT_BROKEN] = "cut-broken",
    [EVENT_STEP_END] = "state", [EVENT_CRASH] = "crash",         [EVENT_FAULT] = "fault",
    [EVENT_LOSE] = "lose",      [EVENT_DATAGRAM] = "datagram",   [EVENT_ARRIVAL] = "arrival",
};

/* Takes the reference to the details. */
static void emit(const struct tracer *tracer, const char *name, asynet_id node, json_t *details)
{
    const struct world *world = &tracer->run->world;
    json_t *line = json_pack("{so ss so*}", "t", milliseconds_to_json(world->now_us), "event", name, "node",
                             node == ASYNET_NO_NODE ? NULL : node_to_json(&world->setup->topology, node));

    json_object_update_new(line, details);
    if (tracer->inspect)
        tracer->inspect(tracer->context, line);
    if (tracer->file) {
        json_write_new(line, "", 0, tracer->file);
        putc('\n', tracer->file);
    } else {
        json_decref(line);
    }
}

static void emit_state(const struct tracer *tracer, asynet_id node, bool in_full)
{
    const struct setup *setup = tracer->run->world.setup;
    const void *state = asynet_state_of(tracer->run, node);
    struct traced_field *traced = &tracer->fields[(size_t)node * tracer->field_count];
    struct extent extent = setup_extent_at(setup, node);
    json_t *changes = NULL;

    FOR_EACH_FIELD (field, setup->algorithm->state) {
        struct traced_field *last = traced++;

        if (field->hidden ||
            (last->hash && !in_full &&
             ++last->steps_unseen <= (field_items(field, state, extent).count - 1) / ITEMS_PER_STEP))
            continue;

        uint64_t hash = field_hash(field, state, extent, 0) | 1;

        if (hash != last->hash)
            field_set_json(changes = changes ? changes : json_object(), field,
                           field_to_json(field, state, &setup->topology, node));
        *last = (struct traced_field){hash};
    }
    if (changes)
        emit(tracer, event_names[EVENT_STEP_END], node, json_pack("{so}", "state", changes));
}

static json_t *describe_message(const struct setup *setup, const struct event *event)
{
    const struct message *message = event->message;
    const struct asynet_message_type *type = &setup->messages[message->view.type];
    bool sent = event->kind == EVENT_SEND;

    return json_pack("{sI so ss so* so*}", "id", (json_int_t)message->id, sent ? "to" : "from",
                     node_to_json(&setup->topology, sent ? message->view.to : message->view.from), "type",
                     type->name, "body",
                     sent && type->record
                         ? value_to_json(type->record, message->body, &setup->topology, ASYNET_NO_NODE)
                         : NULL,
                     "round", sent && message->round ? json_integer(message->round) : NULL);
}

static json_t *describe_fault(const struct topology *topology, const struct fault *fault)
{
    json_t *json = json_pack("{ss so}", "kind", fault_names[fault->kind], "text", text_to_json(fault->text)),
           *sides = fault->sides ? json_array() : NULL;

    for (asynet_id node = 0; sides && node < topology->node_count; node++)
        json_array_append_new(sides, json_integer(fault->sides[node]));
    if (sides)
        json_object_set_new(json, "sides", sides);
    if (fault->kind == FAULT_LINK || fault->kind == FAULT_DROP || fault->kind == FAULT_HOLD)
        json_object_update_new(json,
                               json_pack("{so so}", "from",
                                         node_to_json(topology, topology_tail(topology, fault->change.arc)),
                                         "to", node_to_json(topology, topology->head[fault->change.arc])));
    if (fault->change.patch.given & 1U << LINK_DELAY)
        json_object_set_new(json, "delay_ms", milliseconds_to_json(fault->change.patch.model.delay_us));
    return json;
}

static json_t *describe_datagram(const struct topology *topology, const struct event *event)
{
    json_t *json =
        json_pack("{so so sI}", "from", node_to_json(topology, topology_tail(topology, event->index)), "to",
                  node_to_json(topology, topology->head[event->index]), "number", (json_int_t)event->number);

    json_object_update_new(
        json, event->kind == EVENT_ARRIVAL
                  ? json_pack("{so}", "delay_ms", milliseconds_to_json(event->bound))
                  : json_pack("{sI sb}", "bytes", (json_int_t)event->bound, "retransmission", event->flag));
    return json;
}

static json_t *describe(const struct setup *setup, const struct event *event)
{
    switch (event->kind) {
    case EVENT_DELIVER:
    case EVENT_SEND:
        return describe_message(setup, event);
    case EVENT_TIMER:
    case EVENT_SET_TIMER:
        return json_pack("{ss so*}", "timer", setup->timers[event->index].name, "due_ms",
                         event->kind == EVENT_TIMER ? NULL : milliseconds_to_json(event->number));
    case EVENT_DRAW:
        return json_pack("{sI sI}", "value", (json_int_t)event->number, "below", (json_int_t)event->bound);
    case EVENT_CLOCK:
        return json_pack("{so}", "reading_ms", milliseconds_to_json(event->number));
    case EVENT_NOTE:
        return json_pack("{ss so}", "type", setup->algorithm->notes[event->index].name, "body",
                         value_to_json(setup->algorithm->notes[event->index].record, event->body,
                                       &setup->topology, ASYNET_NO_NODE));
    case EVENT_ROUND:
    case EVENT_RECORD:
        return json_pack("{sI}", event->kind == EVENT_ROUND ? "round" : "snapshot",
                         (json_int_t)event->number);
    case EVENT_LATE:
    case EVENT_CUT_BROKEN:
    case EVENT_LOSE:
        return json_pack("{sI ss*}", "id", (json_int_t)event->message->id, "why", event->text);
    case EVENT_CRASH:
        return json_pack("{sb}", "sending", event->flag);
    case EVENT_FAULT:
        return describe_fault(&setup->topology, event->fault);
    case EVENT_DATAGRAM:
    case EVENT_ARRIVAL:
        return describe_datagram(&setup->topology, event);
    default:
        return json_object();
    }
}

static void hear(void *context, const struct event *event)
{
    const struct tracer *tracer = context;
    const struct world *world = &tracer->run->world;

    if (event->kind == EVENT_STEP_END) {
        emit_state(tracer, event->node, !asynet_is_up(tracer->run, event->node));
        return;
    }

    json_t *details = describe(world->setup, event);

    if (event->kind <= EVENT_TIMER)
        json_object_set_new(details, "step", json_integer(world->step.number));
    emit(tracer, event_names[event->kind],
         event->kind == EVENT_FAULT  ? event->fault->node
         : event->kind > EVENT_FAULT ? ASYNET_NO_NODE
                                     : event->node,
         details);
}

void tracer_attach(struct tracer *tracer, struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    tracer->run = run;
    FOR_EACH_FIELD (field, setup->algorithm->state)
        tracer->field_count++;
    tracer->fields =
        allocate((size_t)setup->topology.node_count * tracer->field_count, sizeof *tracer->fields);
    PUSH(run->world.listeners, (struct listener){hear, tracer});
    if (tracer->file)
        header_write(setup, tracer->file);
}

void tracer_end(struct tracer *tracer)
{
    const struct asynet_run *run = tracer->run;

    for (asynet_id node = 0; !run->failed && node < asynet_nodes(run); node++)
        if (asynet_has_started(run, node))
            emit_state(tracer, node, true);
    tracer->inspect = NULL;
    if (run->failed)
        emit(tracer, "failure", ASYNET_NO_NODE, json_pack("{so}", "text", text_to_json(run->failure->text)));
    else
        emit(tracer, "end", ASYNET_NO_NODE,
             json_pack("{so sO}", "result", result_summary(run), "report", run->report));
}

void tracer_free(struct tracer *tracer)
{
    free(tracer->fields);
}
