#include "engine/node/layers/snapshot.h"

#include <stdlib.h>

#include "engine/node/effects.h"

struct marker {
    int32_t snapshot;
};

static const struct asynet_record marker_record =
    ASYNET_RECORD(struct marker, ASYNET_FIELD(struct marker, snapshot, ASYNET_INT));

static void release(struct asynet_node *node)
{
    const struct setup *setup = node_setup(node);
    struct snapshot *snapshot = snapshot_of(node);

    if (!snapshot->cut.number && !snapshot->is_wanted)
        return;
    value_free(setup->algorithm->state, (void *)snapshot->cut.state, setup_extent_at(setup, node->id));
    for (size_t i = 0; i < snapshot->caught.count; i++)
        value_free(setup->messages[snapshot->caught.at[i].type].record, (void *)snapshot->caught.at[i].body,
                   setup_extent(setup));
    free(snapshot->caught.at);
    free(snapshot->recording);
    *snapshot = (struct snapshot){0};
}

static void begin_cut(struct asynet_node *node, int number)
{
    const struct setup *setup = node_setup(node);
    struct snapshot *snapshot = snapshot_of(node);

    release(node);
    snapshot->recording = allocate((size_t)asynet_degree(node), sizeof *snapshot->recording);
    snapshot->cut.number = number;
    snapshot->cut.state =
        value_create(setup->algorithm->state, asynet_state(node), setup_extent_at(setup, node->id));
}

static void add_to_cut(const struct setup *setup, struct snapshot *snapshot, struct asynet_message message)
{
    message.body = value_create(setup->messages[message.type].record, message.body, setup_extent(setup));
    PUSH(snapshot->caught, message);
    snapshot->cut.messages = snapshot->caught.at;
    snapshot->cut.message_count = (int)snapshot->caught.count;
}

static void finish_if_complete(struct asynet_node *node, struct snapshot *snapshot)
{
    snapshot->cut.complete = !snapshot->recording_count;
    if (snapshot->cut.complete)
        layers_pass(node, &snapshot_layer, &(struct cause){CAUSE_RECORDED, .cut = &snapshot->cut});
}

static void record(struct asynet_node *node, struct snapshot *snapshot, int number, asynet_port parent)
{
    begin_cut(node, number);
    node_tell(node, &(struct event){.kind = EVENT_RECORD, .snapshot = number});
    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        snapshot->recording[port] = port != parent && node_can_receive(node, port);
        snapshot->recording_count += snapshot->recording[port];
        if (asynet_can_send(node, port))
            node_send(node, port, SNAPSHOT_MARKER(node_setup(node)), &(struct marker){number});
    }
    finish_if_complete(node, snapshot);
}

static void on_marker(struct asynet_node *node, struct snapshot *snapshot, asynet_port from,
                      const struct marker *marker)
{
    if (marker->snapshot > snapshot->cut.number) {
        record(node, snapshot, marker->snapshot, from);
    } else if (marker->snapshot == snapshot->cut.number && snapshot->recording && snapshot->recording[from]) {
        snapshot->recording[from] = false;
        snapshot->recording_count--;
        finish_if_complete(node, snapshot);
    }
}

/* A message's colour, which only an observer knows, tells on which side of the cut it truly left. */
static void catch_if_recording(struct asynet_node *node, struct snapshot *snapshot, struct message *message)
{
    bool recording = snapshot->recording && snapshot->recording[message->view.port];
    int expected = snapshot->cut.number - recording;

    if (message->colour != UNKNOWN_COLOUR && message->colour != expected)
        node_tell(node, &(struct event){.kind = EVENT_CUT_BROKEN,
                                        .message = message,
                                        .left_after_cut = message->colour > expected});
    if (recording)
        add_to_cut(node_setup(node), snapshot, message->view);
}

static void handle(struct asynet_node *node, const struct cause *cause)
{
    struct snapshot *snapshot = snapshot_of(node);
    struct message *message = cause->kind == CAUSE_MESSAGE ? cause->message : NULL;

    if (message && message->view.type == SNAPSHOT_MARKER(node_setup(node))) {
        on_marker(node, snapshot, message->view.port, message->view.body);
    } else {
        if (message)
            catch_if_recording(node, snapshot, message);
        layers_pass(node, &snapshot_layer, cause);
    }
    while (snapshot->is_wanted)
        record(node, snapshot, snapshot->cut.number + 1, ASYNET_NO_PORT);
}

static void stamp(const struct asynet_node *node, struct message *message)
{
    message->colour = snapshot_of(node)->cut.number;
}

/* Those of one port are used in order, whatever the order between ports. */
static uint64_t hash_caught(const struct setup *setup, const struct snapshot *snapshot)
{
    uint64_t unordered = 0;

    for (size_t i = 0; i < snapshot->caught.count; i++) {
        const struct asynet_message *caught = &snapshot->caught.at[i];
        uint64_t place = 0;

        for (size_t before = 0; before < i; before++)
            place += snapshot->caught.at[before].port == caught->port;
        unordered +=
            hash_whole_value(setup, setup->messages[caught->type].record, caught->body, setup_extent(setup),
                             mix(place << 32 | (uint64_t)caught->port, (uint64_t)caught->type));
    }
    return unordered;
}

static void copy_caught(struct walk *walk, struct snapshot *snapshot)
{
    const struct setup *setup = walk->setup;

    for (size_t i = 0, count = walk_count(walk, snapshot->caught.count); i < count; i++) {
        struct asynet_message message =
            walk->mode == WALK_SAVE ? snapshot->caught.at[i] : (struct asynet_message){0};

        walk_copy(walk, &message, sizeof message);
        message.body = NULL;
        if (walk->mode == WALK_RESTORE)
            add_to_cut(setup, snapshot, message);
        walk_value(walk, setup->messages[message.type].record, (void *)snapshot->caught.at[i].body,
                   setup_extent(setup));
    }
}

static void walk_state(struct walk *walk, struct asynet_node *node)
{
    const struct setup *setup = walk->setup;
    struct snapshot *snapshot = snapshot_of(node);
    int number = (int)walk_count(walk, (size_t)snapshot->cut.number);

    if (walk->mode == WALK_RESTORE && number)
        begin_cut(node, number);
    else if (walk->mode == WALK_RESTORE)
        release(node);
    if (!number)
        return;
    WALK(walk, snapshot->cut.number, KEY);
    WALK_ARRAY(walk, snapshot->recording, asynet_degree(node), KEY);
    WALK(walk, snapshot->recording_count, IMPLIED);
    WALK(walk, snapshot->cut.complete, IMPLIED);
    WALK(walk, snapshot->is_wanted, UNSEEN); /* false, unless the node is down */
    WALK(walk, snapshot->cut.state, BY_HAND);
    walk_value(walk, setup->algorithm->state, (void *)snapshot->cut.state, setup_extent_at(setup, node->id));
    WALK(walk, snapshot->caught, BY_HAND);
    WALK(walk, snapshot->cut.messages, BY_HAND);
    WALK(walk, snapshot->cut.message_count, BY_HAND);
    if (walk_copies(walk))
        copy_caught(walk, snapshot);
    else
        walk_fold(walk, hash_caught(setup, snapshot));
}

/* A user's handler may ask for a snapshot without having said so. */
static bool is_used(const struct setup *setup)
{
    return setup->snapshot_us != NEVER || setup->algorithm->recorded || setup->source;
}

void asynet_snapshot(struct asynet_node *node)
{
    if (!snapshot_of(node))
        node_abort(node, "it asked for a snapshot, but has no `recorded` to take one");
    snapshot_of(node)->is_wanted = true;
}

const struct layer snapshot_layer = {
    .id = LAYER_SNAPSHOT,
    .is_used = is_used,
    .handle = handle,
    .messages = (const struct asynet_message_type[]){{"marker", .record = &marker_record}, {0}},
    .stamp = stamp,
    .state_size = sizeof(struct snapshot),
    .release = release,
    .walk = walk_state,
};
