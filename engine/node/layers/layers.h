/* The two layers between the channel and an algorithm. A message passes the synchronizer, if the algorithm
 * has rounds, then the snapshot layer, and then reaches its handler. */
#ifndef ENGINE_NODE_LAYERS_LAYERS_H
#define ENGINE_NODE_LAYERS_LAYERS_H

#include "engine/node/stepper.h"

struct layers {
    /* Rounds. */
    int round, rounds_done;
    bool joined;  /* it began this round, as a node that restarted within it did not */
    bool sending; /* within the algorithm's `round` */
    VECTOR(struct message *) inbox;
    int *marked;  /* per port: the latest round whose marker has come */
    int unmarked; /* incoming ports that owe this round's marker */

    /* Snapshots. */
    bool snapshot_wanted;
    struct asynet_cut cut;
    VECTOR(struct asynet_message) caught; /* with bodies of their own */
    bool *recording;                      /* per port */
    int recording_count;
};

extern const struct asynet_message_type round_marker_type, snapshot_marker_type;
extern const struct asynet_timer_type round_timer_type, snapshot_timer_type;

struct layers *layers_of(struct asynet_node *node);
void layers_free(struct asynet_node *node);
bool layers_is_incoming(const struct asynet_node *node, asynet_port port);

/* What is sent outside the sending part of a round belongs to the next. */
static inline void layers_stamp(const struct asynet_node *node, struct message *message)
{
    const struct layers *layers = node->layers;

    message->colour = layers ? layers->cut.number : 0;
    if (setup_has_rounds(node->stepper->setup))
        message->round = layers ? layers->round + !layers->sending : 1;
}

void rounds_start(struct asynet_node *node);
void rounds_receive(struct asynet_node *node, struct message *message);

void snapshot_start(struct asynet_node *node);
void snapshot_receive(struct asynet_node *node, struct message *message);
/* Calls a handler, if there is one, and then takes the snapshot that it may have asked for. */
void snapshot_call(struct asynet_node *node, void (*handler)(struct asynet_node *node));
void snapshot_forget(struct asynet_node *node);

#endif
