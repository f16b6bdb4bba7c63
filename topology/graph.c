#include "topology/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* A large graph is out of the cache, but the queue tells what the search is about to read. */
static void fetch_ahead(const struct topology *topology, const int32_t *queue, size_t length)
{
    enum { NEAR = 8, FAR = 16 };

    if (length <= FAR)
        return;
    prefetch(&topology->first_arc[queue[FAR]]);
    prefetch(&topology->head[topology->first_arc[queue[NEAR]]]);
}

int32_t *graph_hops(const struct topology *topology, int32_t source, enum direction direction)
{
    size_t nodes = (size_t)topology->node_count, reached = 0;
    int32_t *hops = memset(reallocate(NULL, nodes, sizeof *hops), -1, nodes * sizeof *hops);
    int32_t *queue = reallocate(NULL, nodes, sizeof *queue);
    bool any_arc = direction == EITHER_WAY || !topology->directed;

    hops[source] = 0;
    queue[reached++] = source;
    for (size_t next = 0; next < reached; next++) {
        int32_t node = queue[next];

        fetch_ahead(topology, queue + next, reached - next);
        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            int32_t head = topology->head[arc];

            if (hops[head] < 0 &&
                (any_arc || topology->usable[direction == FORWARD ? arc : topology->reverse[arc]])) {
                hops[head] = hops[node] + 1;
                queue[reached++] = head;
            }
        }
    }
    free(queue);
    return hops;
}

static int32_t representative(int32_t *labels, int32_t node)
{
    while (labels[node] != node)
        node = labels[node] = labels[labels[node]];
    return node;
}

int32_t *graph_components(const struct topology *topology, bool (*is_open)(const void *context, int32_t arc),
                          const void *context)
{
    int32_t *labels = allocate((size_t)topology->node_count, sizeof *labels);

    for (int32_t node = 0; node < topology->node_count; node++) {
        labels[node] = node;
        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            if (topology->head[arc] > node || (is_open && !is_open(context, arc)))
                continue;

            int32_t a = representative(labels, node), b = representative(labels, topology->head[arc]);

            labels[most(a, b)] = (int32_t)least(a, b);
        }
    }
    for (int32_t node = 0; node < topology->node_count; node++)
        labels[node] = labels[labels[node]];
    return labels;
}

int32_t graph_largest_component(const struct topology *topology, const int32_t *labels,
                                int32_t *component_count)
{
    int32_t *sizes = allocate((size_t)topology->node_count, sizeof *sizes), largest = 0;

    *component_count = 0;
    for (int32_t node = 0; node < topology->node_count; node++)
        *component_count += sizes[labels[node]]++ == 0;
    for (int32_t node = 0; node < topology->node_count; node++)
        if (sizes[node] > sizes[largest])
            largest = node;
    free(sizes);
    return largest;
}

int32_t *graph_ring_ports(const struct topology *topology)
{
    int32_t count = topology->node_count, node = 0, previous = -1, length = 0;
    int32_t *ports = allocate((size_t)count, sizeof *ports);

    if (count == 1) {
        ports[0] = -1;
        return ports;
    }
    do {
        int32_t first = topology->first_arc[node], port = 0;

        if (topology_degree(topology, node) != least(2, count - 1))
            break;
        if (count > 2 && (topology->head[first] == previous || !topology_is_usable(topology, first)))
            port = 1;
        if (!topology_is_usable(topology, first + port))
            break;
        ports[node] = port;
        previous = node;
        node = topology->head[first + port];
        length++;
    } while (node != 0 && length < count);
    if (node == 0 && length == count)
        return ports;
    free(ports);
    return NULL;
}
