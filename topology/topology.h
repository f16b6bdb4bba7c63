/* A graph, laid out in flat arrays so that ten million nodes fit.
 *
 * Each pair of neighbours has two arcs, one from either side, even where the link goes one way: acks need the
 * way back. A node's arcs are consecutive and sorted by neighbour, and their position among them is its port.
 */
#ifndef TOPOLOGY_TOPOLOGY_H
#define TOPOLOGY_TOPOLOGY_H

#include <stdint.h>

#include "base/failure.h"

enum {
    TOPOLOGY_NODE_LIMIT = 20000000,
    TOPOLOGY_LINK_LIMIT = 100000000,
    TOPOLOGY_NAME_LIMIT = 255,
};

struct link {
    int32_t a, b;
};

enum layout { LAYOUT_FREE, LAYOUT_CIRCLE, LAYOUT_GRID, LAYOUT_TREE, LAYOUT_MAP };

struct place {
    double latitude, longitude; /* in degrees; NaN if unknown */
    bool only_drawn;            /* a guess for the pictures, which no file is to state */
};

/* It starts as zeros. Add nodes and links, then call topology_finish(). */
struct topology {
    int32_t node_count;
    bool directed;
    VECTOR(struct link) links;

    VECTOR(char *) names; /* empty where the nodes are named 0, 1, ... */
    int32_t *name_slots;  /* a hash table of node + 1 */
    size_t slot_count;

    enum layout layout;
    int32_t columns;
    struct place *places;   /* per node, or NULL */
    int32_t known_diameter; /* where a formula gives it, as symmetric graphs are slow to search; else 0 */

    int32_t *first_arc; /* per node, and one more */
    int32_t *head;      /* per arc: the neighbour */
    int32_t *reverse;   /* per arc */
    bool *usable;       /* per arc, if directed: whether a link goes this way */

    double *weights; /* per arc, where any link has one; or NULL */

    size_t dropped_loops, merged_links;
};

void topology_free(struct topology *topology);

/* Returns the node of this name, which is added if it is new, or -1. */
int32_t topology_add_node(struct topology *topology, const char *name, struct failure *failure);
/* Both have as many nodes. */
void topology_swap_names(struct topology *a, struct topology *b);
/* Drops self-loops, merges parallel links, and lays out the arcs. */
void topology_finish(struct topology *topology);

void topology_set_weight(struct topology *topology, int32_t arc, double weight);
double topology_weight(const struct topology *topology, int32_t arc); /* NaN if it has none */

struct node_name {
    char digits[12];
};

/* `buffer` holds the name of a numbered node. */
const char *topology_name(const struct topology *topology, int32_t node, struct node_name *buffer);
#define NAME_OF(topology, node) topology_name(topology, node, &(struct node_name){{0}})

int32_t topology_find_node(const struct topology *topology, const char *name);        /* or -1 */
int32_t topology_find_arc(const struct topology *topology, int32_t from, int32_t to); /* or -1 */

/* A name, or a link a-b, as typed in an option. These cut `text` up. */
bool topology_parse_node(const struct topology *topology, char *text, int32_t *node, struct failure *failure);
bool topology_parse_arc(const struct topology *topology, char *text, int32_t *arc, struct failure *failure);
/* A name as it must be typed. */
const char *topology_spell_node(const struct topology *topology, int32_t node, struct arena *arena);

static inline int32_t topology_arc_count(const struct topology *topology)
{
    return topology->first_arc[topology->node_count];
}

static inline int32_t topology_degree(const struct topology *topology, int32_t node)
{
    return topology->first_arc[node + 1] - topology->first_arc[node];
}

static inline int32_t topology_tail(const struct topology *topology, int32_t arc)
{
    return topology->head[topology->reverse[arc]];
}

static inline bool topology_is_usable(const struct topology *topology, int32_t arc)
{
    return !topology->usable || topology->usable[arc];
}

#endif
