#include "engine/node/layers/layers.h"

#include <stdlib.h>

struct layers *layers_of(struct asynet_node *node)
{
    if (!node->layers) {
        node->layers = allocate(1, sizeof *node->layers);
        node->layers->marked = allocate((size_t)asynet_degree(node), sizeof *node->layers->marked);
        node->layers->recording = allocate((size_t)asynet_degree(node), sizeof *node->layers->recording);
    }
    return node->layers;
}

void layers_free(struct asynet_node *node)
{
    struct layers *layers = node->layers;

    snapshot_forget(node);
    for (size_t i = 0; i < layers->inbox.count; i++)
        message_release(node->stepper->setup, layers->inbox.at[i]);
    free(layers->inbox.at);
    free(layers->marked);
    free(layers->caught.at);
    free(layers->recording);
    free(layers);
    node->layers = NULL;
}

bool layers_is_incoming(const struct asynet_node *node, asynet_port port)
{
    const struct topology *topology = &node->stepper->setup->topology;

    return topology_is_usable(topology, topology->reverse[topology->first_arc[node->id] + port]);
}
