/* The synchronizer. Without faults it is Awerbuch's alpha: a node follows a round's messages with a marker on
 * each link, and FIFO makes the round complete when every incoming link has brought one. With faults a marker
 * may never come, so rounds go by the clock, and a message that misses its round is dropped. */
#include <stdlib.h>

#include "engine/node/layers/layers.h"

static void begin_round(struct asynet_node *node)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = node->layers;
    bool has_incoming = false;

    layers->round++;
    layers->joined = true;
    stepper_emit(node, (struct event){.kind = EVENT_ROUND,
                                      .number = layers->round,
                                      .flag = setup->algorithm->pending && setup->algorithm->pending(node)});
    layers->sending = true;
    snapshot_call(node, setup->algorithm->round);
    layers->unmarked = 0;
    for (asynet_port port = 0; !setup->round_time_us && port < asynet_degree(node); port++) {
        if (asynet_can_send(node, port))
            stepper_send(node, port, ROUND_MARKER(setup), NULL);
        has_incoming |= layers_is_incoming(node, port);
        layers->unmarked += layers_is_incoming(node, port) && layers->marked[port] < layers->round;
    }
    layers->sending = false;
    if (setup->round_time_us)
        stepper_set_timer(node, ROUND_TIMER(setup), layers->round * setup->round_time_us);
    else if (!has_incoming || !layers->unmarked)
        stepper_set_timer(node, ROUND_TIMER(setup), node->stepper->now_us + !has_incoming);
}

/* The latest first, so that the current round's messages come off the end. */
static int compare_messages(const void *left, const void *right)
{
    const struct message *a = *(struct message *const *)left, *b = *(struct message *const *)right;

    if (a->round != b->round)
        return b->round - a->round;
    return a->view.port != b->view.port ? b->view.port - a->view.port
                                        : (a->serial < b->serial) - (a->serial > b->serial);
}

static void next_round(struct asynet_node *node)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = node->layers;

    if (layers->inbox.count > 1)
        qsort(layers->inbox.at, layers->inbox.count, sizeof(struct message *), compare_messages);
    while (layers->inbox.count && layers->inbox.at[layers->inbox.count - 1]->round <= layers->round) {
        if (layers->joined)
            snapshot_receive(node, layers->inbox.at[layers->inbox.count - 1]);
        message_release(setup, layers->inbox.at[--layers->inbox.count]);
    }
    if (layers->joined) {
        snapshot_call(node, setup->algorithm->compute);
        layers->rounds_done = layers->round;
    }
    begin_round(node);
}

void rounds_start(struct asynet_node *node)
{
    const struct setup *setup = node->stepper->setup;
    struct layers *layers = layers_of(node);
    int64_t born_us = conditions_health(&node->stepper->conditions, node->id).born_us;

    if (born_us)
        layers->round = (int)((born_us + setup->round_time_us - 1) / setup->round_time_us);
    if (born_us == layers->round * setup->round_time_us)
        begin_round(node);
    else
        stepper_set_timer(node, ROUND_TIMER(setup), layers->round * setup->round_time_us);
}

void rounds_receive(struct asynet_node *node, struct message *message)
{
    struct layers *layers = node->layers;

    if (message->view.type == ROUND_MARKER(node->stepper->setup)) {
        layers->marked[message->view.port] = message->round;
        if (message->round == layers->round && !--layers->unmarked)
            next_round(node);
    } else if (message->round < layers->round) {
        stepper_emit(node, (struct event){.kind = EVENT_LATE, .message = message});
    } else {
        PUSH(layers->inbox, message_share(message));
    }
}

const struct asynet_message_type round_marker_type = {.name = "end-of-round", .background = true};
const struct asynet_timer_type round_timer_type = {.name = "round", .fire = next_round, .background = true};
