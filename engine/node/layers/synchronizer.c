#include "engine/node/layers/synchronizer.h"

#include "engine/node/effects.h"
#include "engine/node/layers/rounds.h"

struct signal {
    int round;
};

static const struct asynet_record signal_record =
    ASYNET_RECORD(struct signal, ASYNET_FIELD(struct signal, round, ASYNET_INT));

static void send_signal(struct asynet_node *node, asynet_port port, int kind, int round)
{
    node_send(node, port, SYNCHRONIZER_MESSAGES(node_setup(node)) + kind, &(struct signal){round});
}

static void end_round(struct asynet_node *node)
{
    layers_pass(node, &synchronizer_layer,
                &(struct cause){CAUSE_TIMER, .timer = ROUND_TIMER(node_setup(node))});
}

/* Each of these two does what has become possible, and returns whether that ended the round. */

static bool advance_alpha(struct asynet_node *node, struct synchronizer *state, int round)
{
    if (state->told_round < round && !state->unacknowledged[round % 2]) {
        state->told_round = round;
        for (asynet_port port = 0; port < asynet_degree(node); port++)
            send_signal(node, port, SYNC_SAFE, round);
    }
    if (state->told_round < round || state->safe[round % 2] < asynet_degree(node))
        return false;
    state->safe[round % 2] = 0;
    end_round(node);
    return true;
}

static void release_subtree(struct asynet_node *node, int round)
{
    const struct tree_place *tree = node_setup(node)->beta_tree;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (tree[asynet_neighbour(node, port)].parent == node->id)
            send_signal(node, port, SYNC_GO, round);
    end_round(node);
}

static bool advance_beta(struct asynet_node *node, struct synchronizer *state, int round)
{
    struct tree_place place = node_setup(node)->beta_tree[node->id];

    if (state->told_round == round || state->unacknowledged[round % 2] ||
        state->safe[round % 2] < place.children)
        return false;
    state->told_round = round;
    state->safe[round % 2] = 0;
    if (asynet_is_root(node))
        release_subtree(node, round);
    else
        send_signal(node, asynet_port_to(node, place.parent), SYNC_SAFE, round);
    return asynet_is_root(node);
}

static void receive_signal(struct asynet_node *node, int kind, const struct signal *signal)
{
    if (kind == SYNC_ACK)
        synchronizer_of(node)->unacknowledged[signal->round & 1]--;
    else if (kind == SYNC_SAFE)
        synchronizer_of(node)->safe[signal->round & 1]++;
    else
        release_subtree(node, signal->round);
}

static void handle(struct asynet_node *node, const struct cause *cause)
{
    const struct setup *setup = node_setup(node);
    const struct message *message = cause->kind == CAUSE_MESSAGE ? cause->message : NULL;

    if (message && setup_keeps_rounds_by(setup, message->view.type)) {
        receive_signal(node, message->view.type - SYNCHRONIZER_MESSAGES(setup), message->view.body);
    } else {
        if (message)
            send_signal(node, message->view.port, SYNC_ACK, message->round);
        layers_pass(node, &synchronizer_layer, cause);
    }
    for (bool ended = true; ended;)
        ended = (setup->synchronizer == BY_ALPHA ? advance_alpha : advance_beta)(node, synchronizer_of(node),
                                                                                 asynet_round(node));
}

static void count_sent(const struct asynet_node *node, struct message *message)
{
    if (!setup_keeps_rounds_by(node_setup(node), message->view.type))
        synchronizer_of(node)->unacknowledged[rounds_of_sending(node) % 2]++;
}

static void walk_state(struct walk *walk, struct asynet_node *node)
{
    struct synchronizer *state = synchronizer_of(node);

    WALK(walk, state->unacknowledged[0], KEY);
    WALK(walk, state->unacknowledged[1], KEY);
    WALK(walk, state->safe[0], KEY);
    WALK(walk, state->safe[1], KEY);
    WALK(walk, state->told_round, KEY);
}

const struct layer synchronizer_layer = {
    .id = LAYER_SYNCHRONIZER,
    .is_used = setup_has_synchronizer,
    .handle = handle,
    .messages = (const struct asynet_message_type[]){[SYNC_ACK] = {"sync-ack", NULL, &signal_record, true},
                                                     [SYNC_SAFE] = {"sync-safe", NULL, &signal_record, true},
                                                     [SYNC_GO] = {"sync-go", NULL, &signal_record, true},
                                                     {0}},
    .stamp = count_sent,
    .state_size = sizeof(struct synchronizer),
    .walk = walk_state,
};
