#include "engine/node/layers/rounds.h"

#include <stdlib.h>

#include "engine/node/effects.h"

static void pass(struct asynet_node *node, struct cause cause)
{
    layers_pass(node, &rounds_layer, &cause);
}

/* Returns whether any link comes in. */
static bool send_markers(struct asynet_node *node, struct rounds *rounds)
{
    bool can_receive = false;

    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        if (asynet_can_send(node, port))
            node_send(node, port, ROUND_MARKER(node_setup(node)), NULL);
        can_receive |= node_can_receive(node, port);
        rounds->unmarked += node_can_receive(node, port) && rounds->marked[port] < rounds->round;
    }
    return can_receive;
}

static void begin_round(struct asynet_node *node, struct rounds *rounds)
{
    const struct setup *setup = node_setup(node);

    rounds->round++;
    rounds->joined = true;
    node_tell(node,
              &(struct event){.kind = EVENT_ROUND, .round = {rounds->round, setup->program->has_work(node)}});
    rounds->sending = true;
    pass(node, (struct cause){CAUSE_ROUND});
    rounds->unmarked = 0;
    if (setup->round_time_us) {
        node_set_timer(node, ROUND_TIMER(setup), rounds->round * setup->round_time_us);
    } else if (!setup_has_synchronizer(setup)) {
        bool is_alone = !send_markers(node, rounds);

        if (!rounds->unmarked)
            node_set_timer(node, ROUND_TIMER(setup), node_now(node) + is_alone);
    }
    rounds->sending = false;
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

static void next_round(struct asynet_node *node, struct rounds *rounds)
{
    if (rounds->inbox.count > 1)
        qsort(rounds->inbox.at, rounds->inbox.count, sizeof(struct message *), compare_messages);
    while (rounds->inbox.count && rounds->inbox.at[rounds->inbox.count - 1]->round <= rounds->round) {
        if (rounds->joined)
            pass(node, (struct cause){CAUSE_MESSAGE, .message = rounds->inbox.at[rounds->inbox.count - 1]});
        message_release(node_setup(node), rounds->inbox.at[--rounds->inbox.count]);
    }
    if (rounds->joined) {
        pass(node, (struct cause){CAUSE_COMPUTE});
        rounds->rounds_done = rounds->round;
    }
    begin_round(node, rounds);
}

/* A node that restarts within a round waits for the next. */
static void start(struct asynet_node *node, struct rounds *rounds)
{
    const struct setup *setup = node_setup(node);
    int64_t born_us = node_health(node).born_us;

    if (born_us)
        rounds->round = (int)((born_us + setup->round_time_us - 1) / setup->round_time_us);
    if (born_us == rounds->round * setup->round_time_us)
        begin_round(node, rounds);
    else
        node_set_timer(node, ROUND_TIMER(setup), rounds->round * setup->round_time_us);
}

static void receive(struct asynet_node *node, struct rounds *rounds, struct message *message)
{
    if (message->view.type == ROUND_MARKER(node_setup(node))) {
        rounds->marked[message->view.port] = message->round;
        if (message->round == rounds->round && !--rounds->unmarked)
            next_round(node, rounds);
    } else if (message->round < rounds->round) {
        node_tell(node, &(struct event){.kind = EVENT_LATE, .message = message});
    } else {
        PUSH(rounds->inbox, message_share(message));
    }
}

static void handle(struct asynet_node *node, const struct cause *cause)
{
    struct rounds *rounds = rounds_of(node);

    if (cause->kind == CAUSE_MESSAGE)
        receive(node, rounds, cause->message);
    else if (cause->kind == CAUSE_TIMER && cause->timer == ROUND_TIMER(node_setup(node)))
        next_round(node, rounds);
    else
        pass(node, *cause);
    if (cause->kind == CAUSE_START)
        start(node, rounds);
}

static void stamp(const struct asynet_node *node, struct message *message)
{
    message->round = rounds_of_sending(node);
}

static void init(struct asynet_node *node)
{
    rounds_of(node)->marked = allocate((size_t)asynet_degree(node), sizeof(int));
}

static void empty_inbox(struct asynet_node *node, struct rounds *rounds)
{
    while (rounds->inbox.count)
        message_release(node_setup(node), rounds->inbox.at[--rounds->inbox.count]);
}

static void release(struct asynet_node *node)
{
    struct rounds *rounds = rounds_of(node);

    empty_inbox(node, rounds);
    free(rounds->inbox.at);
    free(rounds->marked);
    *rounds = (struct rounds){0};
}

static void walk_inbox(struct walk *walk, struct asynet_node *node, struct rounds *rounds)
{
    size_t count = walk_count(walk, rounds->inbox.count);
    uint64_t unordered = 0; /* as the messages are sorted before they are used */

    WALK(walk, rounds->inbox, BY_HAND);
    if (walk->mode == WALK_RESTORE) {
        empty_inbox(node, rounds);
        while (rounds->inbox.count < count)
            PUSH(rounds->inbox, walk_take_message(walk));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct message *message = rounds->inbox.at[i];

        walk_keep_message(walk, message);
        unordered += mix(message->digest, (uint64_t)message->arc << 32 | message->serial);
    }
    walk_fold(walk, unordered);
}

static void walk_state(struct walk *walk, struct asynet_node *node)
{
    struct rounds *rounds = rounds_of(node);

    WALK(walk, rounds->round, KEY);
    WALK(walk, rounds->joined, KEY);
    WALK_ARRAY(walk, rounds->marked, asynet_degree(node), KEY);
    WALK(walk, rounds->unmarked, IMPLIED);
    WALK(walk, rounds->rounds_done, UNSEEN); /* one less than the round, unless the node is down */
    WALK(walk, rounds->sending, UNSEEN);     /* false, unless the node is down */
    walk_inbox(walk, node, rounds);
}

int asynet_round(const struct asynet_node *node)
{
    return rounds_of(node) ? rounds_of(node)->round : 0;
}

const struct layer rounds_layer = {
    .id = LAYER_ROUNDS,
    .is_used = setup_has_rounds,
    .handle = handle,
    .messages = (const struct asynet_message_type[]){{"end-of-round", .background = true}, {0}},
    .timers = (const struct asynet_timer_type[]){{"round", .background = true}, {0}},
    .stamp = stamp,
    .state_size = sizeof(struct rounds),
    .init = init,
    .release = release,
    .walk = walk_state,
};
