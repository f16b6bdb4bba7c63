#include "topology/component.h"

#include <stdlib.h>

#include "topology/graph.h"

int32_t keep_largest_component(struct topology *topology, struct link_table *links)
{
    int32_t *labels = graph_components(topology, NULL, NULL), components;
    int32_t largest = graph_largest_component(topology, labels, &components), *renumbered = labels;
    struct topology kept = {.directed = topology->directed,
                            .layout = topology->layout == LAYOUT_MAP ? LAYOUT_MAP : LAYOUT_FREE};
    struct link_table kept_links;
    struct failure impossible;

    if (components == 1) {
        free(labels);
        return 0;
    }
    kept.places = topology->places ? allocate((size_t)topology->node_count, sizeof *kept.places) : NULL;
    for (int32_t node = 0; node < topology->node_count; node++) {
        renumbered[node] =
            labels[node] == largest ? topology_add_node(&kept, NAME_OF(topology, node), &impossible) : -1;
        if (renumbered[node] >= 0 && kept.places && topology->places)
            kept.places[renumbered[node]] = topology->places[node];
    }
    for (size_t i = 0; i < topology->links.count; i++)
        if (renumbered[topology->links.at[i].a] >= 0)
            PUSH(kept.links,
                 (struct link){renumbered[topology->links.at[i].a], renumbered[topology->links.at[i].b]});
    topology_finish(&kept);
    link_table_init(&kept_links, &kept);
    kept_links.common = links->common;
    /* Arcs are sorted by their ends, whose order is kept. */
    for (int32_t arc = 0, next = 0; arc < links->arc_count; arc++)
        if (renumbered[topology->head[arc]] >= 0) {
            if (topology->weights)
                topology_set_weight(&kept, next, topology->weights[arc]);
            link_table_patch(&kept_links, next++,
                             &(struct link_patch){LINK_EVERY_SETTING, link_table_get(links, arc)});
        }

    int32_t dropped = topology->node_count - kept.node_count;

    topology_free(topology);
    link_table_free(links);
    *topology = kept;
    *links = kept_links;
    free(labels);
    return dropped;
}
