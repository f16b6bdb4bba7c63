/* Rounds. Without faults a node follows a round's messages with a marker on each link, and FIFO makes the
 * round complete when every incoming link has brought one; or else the synchronizer above says when it is.
 * With faults a marker may never come, so rounds go by the clock, and a message that misses its round is
 * dropped. */
#ifndef ENGINE_NODE_LAYERS_ROUNDS_H
#define ENGINE_NODE_LAYERS_ROUNDS_H

#include "engine/node/layers/layer.h"

struct rounds {
    int round, rounds_done;
    bool joined;  /* it began this round, as a node that restarted within it did not */
    bool sending; /* within the program's `round` */
    int unmarked; /* incoming ports that owe this round's marker */
    int *marked;  /* per port: the latest round whose marker has come */
    VECTOR(struct message *) inbox;
};

/* NULL if the algorithm has no rounds. */
static inline struct rounds *rounds_of(const struct asynet_node *node)
{
    return layer_state(node, &rounds_layer);
}

/* Of a message that is sent now. Outside the sending part of a round, that is the next. */
static inline int rounds_of_sending(const struct asynet_node *node)
{
    return rounds_of(node)->round + !rounds_of(node)->sending;
}

#endif
