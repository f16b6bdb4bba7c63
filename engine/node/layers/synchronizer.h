/* Awerbuch's synchronizers, which tell the layer of rounds below when a round is over. Each message is
 * acknowledged, and a node whose messages of a round are all acknowledged is safe. Under alpha it tells its
 * neighbours, and goes on when they all are. Under beta that news is gathered up a breadth-first tree, which
 * the nodes know from the start, and the root's word to go on comes down it. */
#ifndef ENGINE_NODE_LAYERS_SYNCHRONIZER_H
#define ENGINE_NODE_LAYERS_SYNCHRONIZER_H

#include "engine/node/layers/layer.h"

enum { SYNC_ACK, SYNC_SAFE, SYNC_GO }; /* from SYNCHRONIZER_MESSAGES() on */

/* Only this round and the next are ever under way at a node, so counts are kept by the round's parity. */
struct synchronizer {
    int unacknowledged[2];
    int safe[2];    /* neighbours, or under beta children, that have said so */
    int told_round; /* the latest in which it has said so itself */
};

static inline struct synchronizer *synchronizer_of(const struct asynet_node *node)
{
    return layer_state(node, &synchronizer_layer);
}

#endif
