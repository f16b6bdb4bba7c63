/* Chandy and Lamport's snapshot, around any algorithm. A node records its state on its first marker and sends
 * markers on. What then arrives on another link, ahead of that link's marker, was in flight across the cut.
 */
#include "engine/node/layers/layers.h"

struct marker {
    int32_t snapshot;
};

static const struct asynet_record marker_record =
    ASYNET_RECORD(struct marker, ASYNET_FIELD(struct marker, snapshot, ASYNET_INT));

void snapshot_forget(struct asynet_node *node)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = node->layers;

    value_free(setup->algorithm->state, (void *)layers->cut.state, setup_extent_at(setup, node->id));
    for (size_t i = 0; i < layers->caught.count; i++)
        value_free(setup->messages[layers->caught.at[i].type].record, (void *)layers->caught.at[i].body,
                   setup_extent(setup));
    layers->caught.count = 0;
}

static void finish_if_complete(struct asynet_node *node)
{
    const struct asynet_algorithm *algorithm = node->stepper->setup->algorithm;
    struct layers *layers = node->layers;

    layers->cut.complete = !layers->recording_count;
    if (layers->cut.complete && algorithm->recorded)
        algorithm->recorded(node, &layers->cut);
}

static void record(struct asynet_node *node, int number, asynet_port parent)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = layers_of(node);

    snapshot_forget(node);
    layers->cut = (struct asynet_cut){
        .number = number,

        .state = value_create(setup->algorithm->state, asynet_state(node), setup_extent_at(setup, node->id)),
    };
    stepper_emit(node, (struct event){.kind = EVENT_RECORD, .number = number});
    layers->recording_count = 0;
    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        layers->recording[port] = port != parent && layers_is_incoming(node, port);
        layers->recording_count += layers->recording[port];
        if (asynet_can_send(node, port))
            stepper_send(node, port, SNAPSHOT_MARKER(setup), &(struct marker){number});
    }
    finish_if_complete(node);
}

static void on_marker(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct marker *marker = body;
    struct layers *layers = layers_of(node);

    if (marker->snapshot > layers->cut.number) {
        record(node, marker->snapshot, from);
    } else if (marker->snapshot == layers->cut.number && layers->recording[from]) {
        layers->recording[from] = false;
        layers->recording_count--;
        finish_if_complete(node);
    }
}

/* A message's colour, which only an observer knows, tells on which side of the cut it truly left. */
static void catch_if_recording(struct asynet_node *node, struct message *message)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = layers_of(node);
    bool recording = layers->recording[message->view.port];
    int expected = layers->cut.number - recording;

    if (message->colour != UNKNOWN_COLOUR && message->colour != expected)
        stepper_emit(
            node,
            (struct event){.kind = EVENT_CUT_BROKEN, .message = message, .flag = message->colour > expected});
    if (!recording)
        return;

    struct asynet_message copy = message->view;

    copy.body = value_create(setup->messages[copy.type].record, copy.body, setup_extent(setup));
    PUSH(layers->caught, copy);
    layers->cut.messages = layers->caught.at;
    layers->cut.message_count = (int)layers->caught.count;
}

void snapshot_call(struct asynet_node *node, void (*handler)(struct asynet_node *node))
{
    if (handler)
        handler(node);
    while (node->layers && node->layers->snapshot_wanted) {
        node->layers->snapshot_wanted = false;
        record(node, node->layers->cut.number + 1, ASYNET_NO_PORT);
    }
}

void snapshot_receive(struct asynet_node *node, struct message *message)
{
    const struct setup *setup = node->stepper->setup;

    if (message->view.type < setup->own_messages && (node->layers || message->colour > 0))
        catch_if_recording(node, message);
    setup->messages[message->view.type].receive(node, message->view.port, message->view.body);
    snapshot_call(node, NULL);
}

void snapshot_start(struct asynet_node *node)
{
    const struct setup *setup = node->stepper->setup;

    if (setup->snapshot_us != NEVER && asynet_is_root(node) &&
        conditions_health(&node->stepper->conditions, node->id).born_us <= setup->snapshot_us)
        stepper_set_timer(node, SNAPSHOT_TIMER(setup), most(setup->snapshot_us, node->stepper->now_us));
}

const struct asynet_message_type snapshot_marker_type = {"marker", on_marker, &marker_record, false};
const struct asynet_timer_type snapshot_timer_type = {"snapshot", asynet_snapshot, false};
