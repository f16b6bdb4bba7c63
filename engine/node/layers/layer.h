/* A layer stands between the channel and a node's program, with state, messages and timers of its own. A step
 * gives its cause to the top layer that the run uses. Each layer keeps what is its own, and passes down the
 * rest, and any causes that it makes. Below the last is the program. layers.def lists them. */
#ifndef ENGINE_NODE_LAYERS_LAYER_H
#define ENGINE_NODE_LAYERS_LAYER_H

#include "engine/node/node.h"
#include "engine/node/program.h"
#include "engine/node/walk.h"

struct layer {
    enum layer_id id;
    bool (*is_used)(const struct setup *setup);
    void (*handle)(struct asynet_node *node, const struct cause *cause);

    /* The rest is optional. The tables end with zeros, and name no handlers. */
    const struct asynet_message_type *messages;
    const struct asynet_timer_type *timers;
    void (*stamp)(const struct asynet_node *node, struct message *message); /* each that the node sends */

    /* A node's state is zeros before `init` and after `release`. */
    size_t state_size;
    void (*init)(struct asynet_node *node);
    void (*release)(struct asynet_node *node);
    void (*walk)(struct walk *walk, struct asynet_node *node);
};

#define LAYER(id, name) extern const struct layer name;
#include "engine/node/layers/layers.def"
#undef LAYER

/* Appends the layers' messages and timers to the algorithm's, in the setup's tables. */
void layers_add_types(struct setup *setup);
/* Once all else in the setup is decided. */
void layers_choose(struct setup *setup);

#define FOR_EACH_USED_LAYER(layer, setup)                           \
    for (const struct layer *(layer) = (setup)->top_layer; (layer); \
         (layer) = (setup)->layers[(layer)->id].below)

/* From a layer, or from NULL to the top one. */
static inline void layers_pass(struct asynet_node *node, const struct layer *from, const struct cause *cause)
{
    const struct setup *setup = node_setup(node);
    const struct layer *next = from ? setup->layers[from->id].below : setup->top_layer;

    (next ? next->handle : setup->program->act)(node, cause);
}

static inline void layers_stamp(const struct asynet_node *node, struct message *message)
{
    FOR_EACH_USED_LAYER (layer, node_setup(node))
        if (layer->stamp)
            layer->stamp(node, message);
}

/* NULL if the run does not use the layer. */
static inline void *layer_state(const struct asynet_node *node, const struct layer *layer)
{
    char *states = node->stepper->layer_states[layer->id];

    return states ? states + (size_t)node->id * layer->state_size : NULL;
}

static inline bool node_can_receive(const struct asynet_node *node, asynet_port port)
{
    const struct topology *topology = &node_setup(node)->topology;

    return topology_is_usable(topology, topology->reverse[topology->first_arc[node->id] + port]);
}

#endif
