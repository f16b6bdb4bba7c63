#include "topology/topology.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/text.h"
#include "base/units.h"

void topology_free(struct topology *topology)
{
    for (size_t i = 0; i < topology->names.count; i++)
        free(topology->names.at[i]);
    free(topology->names.at);
    free(topology->name_slots);
    free(topology->links.at);
    free(topology->first_arc);
    free(topology->head);
    free(topology->reverse);
    free(topology->usable);
    free(topology->places);
    free(topology->weights);
    *topology = (struct topology){0};
}

static int32_t *name_slot(const struct topology *topology, const char *name)
{
    for (size_t at = XXH3_64bits(name, strlen(name));; at++) {
        int32_t *slot = &topology->name_slots[at & (topology->slot_count - 1)];

        if (!*slot || strcmp(topology->names.at[*slot - 1], name) == 0)
            return slot;
    }
}

int32_t topology_add_node(struct topology *topology, const char *name, struct failure *failure)
{
    if (2 * topology->names.count >= topology->slot_count) {
        free(topology->name_slots);
        topology->slot_count = topology->slot_count ? 2 * topology->slot_count : 64;
        topology->name_slots = allocate(topology->slot_count, sizeof *topology->name_slots);
        for (int32_t node = 0; node < topology->node_count; node++)
            *name_slot(topology, topology->names.at[node]) = node + 1;
    }

    int32_t *slot = name_slot(topology, name);

    if (*slot)
        return *slot - 1;

    json_t *valid = json_string(name);
    const char *flaw = !valid                               ? "a node's name is not UTF-8; save it as that"
                       : !*name                             ? "a node has no name"
                       : strlen(name) > TOPOLOGY_NAME_LIMIT ? "a node's name is longer than 255 bytes"
                       : topology->node_count >= TOPOLOGY_NODE_LIMIT ? "there are more than 20,000,000 nodes"
                                                                     : NULL;

    json_decref(valid);
    if (flaw) {
        failure_set(failure, STATUS_BAD_INPUT, "%s", flaw);
        return -1;
    }
    PUSH(topology->names, format_text("%s", name));
    *slot = ++topology->node_count;
    return *slot - 1;
}

void topology_swap_names(struct topology *a, struct topology *b)
{
    struct topology old = *a;

    a->names = b->names;
    a->name_slots = b->name_slots;
    a->slot_count = b->slot_count;
    b->names = old.names;
    b->name_slots = old.name_slots;
    b->slot_count = old.slot_count;
}

/* Lists every node's neighbours in rising order, repeats included: a counting sort, done twice. */
static void sort_neighbours(struct topology *topology)
{
    size_t nodes = (size_t)topology->node_count;
    int32_t *first = topology->first_arc = allocate(nodes + 1, sizeof *first);

    for (size_t i = 0; i < topology->links.count; i++) {
        first[topology->links.at[i].a + 1]++;
        first[topology->links.at[i].b + 1]++;
    }
    for (size_t node = 0; node < nodes; node++)
        first[node + 1] += first[node];

    int32_t *next = duplicate(first, nodes, sizeof *next);
    int32_t *unsorted = topology->reverse = allocate((size_t)first[nodes], sizeof *unsorted);

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];

        unsorted[next[link.a]++] = link.b;
        unsorted[next[link.b]++] = link.a;
    }
    memcpy(next, first, nodes * sizeof *next);
    topology->head = allocate((size_t)first[nodes], sizeof *topology->head);
    for (int32_t node = 0; node < topology->node_count; node++)
        for (int32_t arc = first[node]; arc < first[node + 1]; arc++)
            topology->head[next[unsorted[arc]]++] = node;
    free(next);
}

/* True if there were any. */
static bool drop_repeated_arcs(struct topology *topology)
{
    int32_t kept = 0, arc = 0;

    for (int32_t node = 0; node < topology->node_count; node++) {
        for (int32_t previous = -1; arc < topology->first_arc[node + 1]; arc++) {
            int32_t head = topology->head[arc];

            if (head != previous && head != node)
                topology->head[kept++] = head;
            previous = head;
        }
        topology->first_arc[node + 1] = kept;
    }
    return kept < arc;
}

static void drop_repeated_links(struct topology *topology)
{
    bool *seen = allocate((size_t)topology_arc_count(topology), sizeof *seen);
    size_t kept = 0;

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];
        int32_t arc = topology_find_arc(topology, link.a, link.b);

        if (arc < 0) {
            topology->dropped_loops++;
        } else if (seen[arc]) {
            topology->merged_links++;
        } else {
            seen[arc] = true;
            seen[topology->reverse[arc]] |= !topology->directed;
            topology->links.at[kept++] = link;
        }
    }
    topology->links.count = kept;
    if (topology->directed)
        topology->usable = seen;
    else
        free(seen);
}

void topology_finish(struct topology *topology)
{
    sort_neighbours(topology);

    bool repeats = drop_repeated_arcs(topology);
    int32_t *next = duplicate(topology->first_arc, (size_t)topology->node_count, sizeof *next);

    /* Arcs come in the order of their tails, which is the order of the ports at their heads. */
    for (int32_t arc = 0; arc < topology_arc_count(topology); arc++)
        topology->reverse[arc] = next[topology->head[arc]]++;
    free(next);
    if (repeats || topology->directed)
        drop_repeated_links(topology);
}

void topology_set_weight(struct topology *topology, int32_t arc, double weight)
{
    if (!topology->weights) {
        topology->weights = allocate((size_t)topology_arc_count(topology), sizeof *topology->weights);
        for (int32_t other = 0; other < topology_arc_count(topology); other++)
            topology->weights[other] = NAN;
    }
    topology->weights[arc] = weight;
}

double topology_weight(const struct topology *topology, int32_t arc)
{
    return topology->weights ? topology->weights[arc] : NAN;
}

const char *topology_name(const struct topology *topology, int32_t node, struct node_name *buffer)
{
    if (topology->names.count)
        return topology->names.at[node];
    snprintf(buffer->digits, sizeof buffer->digits, "%d", node);
    return buffer->digits;
}

int32_t topology_find_node(const struct topology *topology, const char *name)
{
    if (topology->names.count)
        return *name_slot(topology, name) - 1;

    long node = strtol(name, NULL, 10);

    return node >= 0 && node < topology->node_count && strcmp(name, NAME_OF(topology, (int32_t)node)) == 0
               ? (int32_t)node
               : -1;
}

int32_t topology_find_arc(const struct topology *topology, int32_t from, int32_t to)
{
    for (int32_t low = topology->first_arc[from], high = topology->first_arc[from + 1]; low < high;) {
        int32_t middle = low + (high - low) / 2;

        if (topology->head[middle] == to)
            return middle;
        if (topology->head[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

bool topology_parse_node(const struct topology *topology, char *text, int32_t *node, struct failure *failure)
{
    struct nearest nearest = {.typed = text_unquote(text_trim(text))};

    *node = topology_find_node(topology, nearest.typed);

    /* Labs and hosted programs call node 2 n2. */
    char other[32];

    snprintf(other, sizeof other, "%s%.20s", *nearest.typed == 'n' ? "" : "n",
             nearest.typed + (*nearest.typed == 'n'));
    if (*node < 0 && other[*other == 'n'] && !other[strspn(other, "n0123456789")])
        *node = topology_find_node(topology, other);
    if (*node >= 0)
        return true;
    if (!topology->names.count)
        return REFUSE(failure, "there is no node \"%s\"; the nodes are 0 to %d", nearest.typed,
                      topology->node_count - 1);
    for (size_t i = 0; i < topology->names.count && i < 100000; i++)
        nearest_consider(&nearest, topology->names.at[i]);
    return REFUSE(failure, "there is no node \"%s\"; the nearest name is \"%s\"", nearest.typed,
                  nearest.best);
}

bool topology_parse_arc(const struct topology *topology, char *text, int32_t *arc, struct failure *failure)
{
    char *first = text_split(&text, "-"), *second = text_split(&text, "-");
    int32_t from, to;

    if (!second || text)
        return REFUSE(failure, "write a link as a-b, and a name that holds a hyphen in double quotes");
    if (!topology_parse_node(topology, first, &from, failure) ||
        !topology_parse_node(topology, second, &to, failure))
        return false;
    *arc = topology_find_arc(topology, from, to);
    return *arc >= 0 ||
           REFUSE(failure, "the topology has no link %s-%s", NAME_OF(topology, from), NAME_OF(topology, to));
}

const char *topology_spell_node(const struct topology *topology, int32_t node, struct arena *arena)
{
    return text_quote(arena, arena_format(arena, "%s", NAME_OF(topology, node)), "-,:/= \t");
}
