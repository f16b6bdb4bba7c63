/* The search walks over places. A place is a vertex, and whether a READ_WRITE that must not be followed by
 * another led there. Tarjan's algorithm finds the places that lie on cycles, and a breadth-first search from
 * each of those finds the shortest. */
#include "history/transactions/graph.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { NOWHERE = -1, SEARCH_WORK = 20000000 };

struct place {
    int32_t number, lowest, next_edge, caller, component; /* Tarjan's; numbers and components count from 1 */
    int32_t origin, came_from, came_by; /* of the latest search to reach it; origins count from 1 */
};

struct search {
    const struct dependency_graph *graph;
    bool spaced;
    int32_t *first_edge; /* per vertex, in `edges` */
    struct edge *edges;  /* those of the wanted kinds, by their tails */
    struct place *places;
    VECTOR(int32_t) stack, queue;
    int32_t numbered;
    int64_t work;
    struct cycle best;
};

static void sort_edges(struct search *search, unsigned kinds)
{
    const struct dependency_graph *graph = search->graph;

    search->first_edge = allocate((size_t)graph->vertices + 1, sizeof *search->first_edge);
    search->edges = allocate(graph->edges.count + 1, sizeof *search->edges);
    for (size_t i = 0; i < graph->edges.count; i++)
        search->first_edge[graph->edges.at[i].from] += (graph->edges.at[i].kind & kinds) != 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++)
        search->first_edge[vertex + 1] += search->first_edge[vertex];
    for (size_t i = graph->edges.count; i--;)
        if (graph->edges.at[i].kind & kinds)
            search->edges[--search->first_edge[graph->edges.at[i].from]] = graph->edges.at[i];
}

static int32_t follow(const struct search *search, int32_t place, const struct edge *edge)
{
    bool after_read_write = place % 2;

    if (edge->kind == READ_WRITE && search->spaced)
        return after_read_write ? NOWHERE : 2 * edge->to + 1;
    return 2 * edge->to + (edge->kind == ONWARD && after_read_write);
}

static int32_t enter(struct search *search, int32_t place, int32_t caller)
{
    search->numbered++;
    search->places[place] =
        (struct place){search->numbered, search->numbered, search->first_edge[place / 2], caller};
    PUSH(search->stack, place);
    return place;
}

static int32_t leave(struct search *search, int32_t index)
{
    struct place *place = &search->places[index];

    while (place->lowest == place->number && !place->component)
        search->places[search->stack.at[--search->stack.count]].component = place->number;
    if (place->caller != NOWHERE)
        search->places[place->caller].lowest =
            (int32_t)least(search->places[place->caller].lowest, place->lowest);
    return place->caller;
}

static void find_components(struct search *search, int32_t root)
{
    for (int32_t at = enter(search, root, NOWHERE); at != NOWHERE;) {
        struct place *place = &search->places[at];

        if (place->next_edge == search->first_edge[at / 2 + 1]) {
            at = leave(search, at);
            continue;
        }

        int32_t next = follow(search, at, &search->edges[place->next_edge++]);

        if (next != NOWHERE && !search->places[next].number)
            at = enter(search, next, at);
        else if (next != NOWHERE && !search->places[next].component)
            place->lowest = (int32_t)least(place->lowest, search->places[next].number);
    }
}

/* Walks back from the origin to itself, and joins the edges around each junction into one. */
static void keep_cycle(struct search *search, int32_t origin, size_t length)
{
    struct edge *edges = allocate(length, sizeof *edges), *edge = edges + length;
    bool at_junction = false;

    for (int32_t at = origin; at_junction || edge > edges; at = search->places[at].came_from) {
        const struct edge *last = &search->edges[search->places[at].came_by];

        if (!at_junction)
            *--edge = *last;
        edge->from = last->from;
        edge->kind = last->kind;
        at_junction = last->kind == ONWARD;
    }
    free(search->best.edges.at);
    search->best = (struct cycle){{edges, length, length}};
}

/* Queues the transactions that are one dependency away. Junctions add no length, and are passed at once. */
static void expand(struct search *search, int32_t origin, int32_t from)
{
    PUSH(search->stack, from);
    while (search->stack.count) {
        int32_t at = search->stack.at[--search->stack.count];

        for (int32_t edge = search->first_edge[at / 2]; edge < search->first_edge[at / 2 + 1];
             edge++, search->work++) {
            int32_t next = follow(search, at, &search->edges[edge]);
            struct place *place = next == NOWHERE ? NULL : &search->places[next];

            if (!place || place->component != search->places[origin].component || place->origin == origin + 1)
                continue;
            place->origin = origin + 1;
            place->came_from = at;
            place->came_by = edge;
            if (next / 2 < search->graph->transactions)
                PUSH(search->queue, next);
            else
                PUSH(search->stack, next);
        }
    }
}

static void search_from(struct search *search, int32_t origin)
{
    size_t next = 0;

    search->queue.count = 0;
    PUSH(search->queue, origin);
    for (size_t length = 1; next < search->queue.count && length != search->best.edges.count; length++) {
        for (size_t end = search->queue.count; next < end; next++)
            expand(search, origin, search->queue.at[next]);
        if (search->places[origin].origin == origin + 1) {
            keep_cycle(search, origin, length);
            return;
        }
    }
}

struct cycle graph_find_cycle(const struct dependency_graph *graph, unsigned kinds, bool spaced)
{
    struct search search = {graph, spaced,
                            .places = allocate(2 * (size_t)graph->vertices + 1, sizeof(struct place))};
    int32_t stride = spaced ? 1 : 2;

    sort_edges(&search, kinds | ONWARD);
    for (int32_t place = 0; place < 2 * graph->transactions; place += stride)
        if (!search.places[place].number)
            find_components(&search, place);
    for (int32_t place = 0; place < 2 * graph->transactions; place += stride) {
        if (search.best.edges.count == 2 || (search.best.edges.count && search.work > SEARCH_WORK))
            break;
        search_from(&search, place);
    }
    free(search.first_edge);
    free(search.edges);
    free(search.places);
    free(search.stack.at);
    free(search.queue.at);
    return search.best;
}
