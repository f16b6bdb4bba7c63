/* Chandy and Lamport's snapshot, around any algorithm. A node records its state on its first marker and sends
 * markers on. What then arrives on another link, ahead of that link's marker, was in flight across the cut.
 */
#ifndef ENGINE_NODE_LAYERS_SNAPSHOT_H
#define ENGINE_NODE_LAYERS_SNAPSHOT_H

#include "engine/node/layers/layer.h"

/* Until the node first records, all but `is_wanted` is zero. */
struct snapshot {
    bool is_wanted;
    int recording_count;
    bool *recording; /* per port */
    struct asynet_cut cut;
    VECTOR(struct asynet_message) caught; /* with bodies of their own */
};

/* NULL if the run can take none. */
static inline struct snapshot *snapshot_of(const struct asynet_node *node)
{
    return layer_state(node, &snapshot_layer);
}

#endif
