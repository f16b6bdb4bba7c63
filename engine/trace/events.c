#include "engine/trace/events.h"

#include "base/json.h"
#include "engine/values/value_json.h"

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

static json_t *describe_fault(const struct setup *setup, const struct event *event)
{
    const struct topology *topology = &setup->topology;
    const struct fault *fault = event->fault;
    json_t *json = json_pack("{ss so}", "kind", fault->kind->name, "text",
                             fault->text ? text_to_json(fault->text)
                                         : json_sprintf("restart %s", NAME_OF(topology, fault->node))),
           *sides = fault->sides ? json_array() : NULL;

    for (asynet_id node = 0; sides && node < topology->node_count; node++)
        json_array_append_new(sides, json_integer(fault->sides[node]));
    if (!fault->text)
        json_object_set_new(json, "chosen", json_true());
    if (sides)
        json_object_set_new(json, "sides", sides);
    if (fault_names_link(fault))
        json_object_update_new(json,
                               json_pack("{so so}", "from",
                                         node_to_json(topology, topology_tail(topology, fault->change.arc)),
                                         "to", node_to_json(topology, topology->head[fault->change.arc])));
    if (fault->kind->changes_model)
        json_object_set_new(json, "oneway", json_boolean(fault->change.oneway));
    if (fault->change.patch.given & 1U << LINK_DELAY)
        json_object_set_new(json, "delay_ms", milliseconds_to_json(fault->change.patch.model.delay_us));
    return json;
}

static json_t *describe_datagram(const struct setup *setup, const struct event *event)
{
    const struct topology *topology = &setup->topology;
    const struct datagram_event *datagram = event->datagram;
    json_t *json = json_pack(
        "{so so sI}", "from", node_to_json(topology, topology_tail(topology, datagram->arc)), "to",
        node_to_json(topology, topology->head[datagram->arc]), "number", (json_int_t)datagram->number);

    json_object_update_new(json, event->kind == EVENT_ARRIVAL
                                     ? json_pack("{so}", "delay_ms", milliseconds_to_json(datagram->delay_us))
                                     : json_pack("{si sb}", "bytes", datagram->bytes, "retransmission",
                                                 datagram->is_retransmission));
    return json;
}

static json_t *describe_timer(const struct setup *setup, const struct event *event)
{
    return json_pack("{ss so*}", "timer", setup->timers[event->timer].name, "due_ms",
                     event->kind == EVENT_SET_TIMER ? milliseconds_to_json(event->due_us) : NULL);
}

static json_t *describe_draw(const struct setup *setup, const struct event *event)
{
    return json_pack("{sI sI}", "value", (json_int_t)event->draw.value, "below",
                     (json_int_t)event->draw.below);
}

static json_t *describe_clock(const struct setup *setup, const struct event *event)
{
    return json_pack("{so}", "reading_ms", milliseconds_to_json(event->reading_us));
}

static json_t *describe_note(const struct setup *setup, const struct event *event)
{
    const struct asynet_note_type *type = &setup->algorithm->notes[event->note.type];

    return json_pack("{ss so}", "type", type->name, "body",
                     value_to_json(type->record, event->note.body, &setup->topology, ASYNET_NO_NODE));
}

static json_t *describe_round(const struct setup *setup, const struct event *event)
{
    return json_pack("{si}", "round", event->round.number);
}

static json_t *describe_record(const struct setup *setup, const struct event *event)
{
    return json_pack("{si}", "snapshot", event->snapshot);
}

static json_t *describe_mishap(const struct setup *setup, const struct event *event)
{
    return json_pack("{sI ss*}", "id", (json_int_t)event->message->id, "why",
                     event->kind == EVENT_LOSE ? event->why : NULL);
}

static json_t *describe_crash(const struct setup *setup, const struct event *event)
{
    return json_pack("{sb}", "sending", event->while_sending);
}

const struct event_type event_types[EVENT_KINDS] = {
    [EVENT_START] = {"start", BEGINS_STEP},
    [EVENT_DELIVER] = {"deliver", BEGINS_STEP, describe_message, "receives {type} from {from}"},
    [EVENT_TIMER] = {"timer", BEGINS_STEP, describe_timer, "wakes on its timer \"{timer}\""},
    [EVENT_SEND] = {"send", OF_A_NODE, describe_message, "sends {type}{body} to {to}"},
    [EVENT_SET_TIMER] = {"set-timer", OF_A_NODE, describe_timer},
    [EVENT_DRAW] = {"draw", OF_A_NODE, describe_draw},
    [EVENT_CLOCK] = {"clock", OF_A_NODE, describe_clock},
    [EVENT_NOTE] = {"note", OF_A_NODE, describe_note, "notes {type}{body}"},
    [EVENT_ROUND] = {"round", OF_A_NODE, describe_round, "begins round {round}"},
    [EVENT_LATE] = {"late", OF_A_NODE, describe_mishap, "drops it, as its round is over"},
    [EVENT_RECORD] = {"record", OF_A_NODE, describe_record, "records its state for snapshot {snapshot}"},
    [EVENT_CUT_BROKEN] = {"cut-broken", OF_A_NODE, describe_mishap},
    /* The tracer gives it the fields that changed, and leaves it out if there are none. */
    [EVENT_STEP_END] = {"state", OF_A_NODE, NULL, "has {state}"},
    [EVENT_CRASH] = {"crash", OF_A_NODE, describe_crash, "crashes"},
    [EVENT_FAULT] = {"fault", OF_A_NODE, describe_fault, "fault: {text}"},
    [EVENT_LOSE] = {"lose", OF_THE_NETWORK, describe_mishap, "message {id} is lost"},
    [EVENT_DATAGRAM] = {"datagram", OF_THE_NETWORK, describe_datagram, "{from} retransmits to {to}"},
    [EVENT_ARRIVAL] = {"arrival", OF_THE_NETWORK, describe_datagram},
};

enum event_kind event_kind_of(const json_t *line)
{
    const char *name = text_at(line, "event");
    enum event_kind kind = 0;

    while (kind < EVENT_KINDS && strcmp(name, event_types[kind].name) != 0)
        kind++;
    return kind;
}
