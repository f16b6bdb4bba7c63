/* Causal convergence, by the bad patterns of Bouajjani, Enea, Guerraoui and Hamza. Where no two writes to a
 * key have the same value, each read names its source, and there is nothing to search for. An op's causes are
 * the ops before it in its process, the source of a read, and their causes. A read's source must win over
 * every other write to the key among the read's causes, and causes and wins together must form no cycle. */
#include <stdlib.h>

#include "base/numbers.h"
#include "history/checker.h"

/* `from` comes before the op whose list this edge is in. */
struct edge {
    int32_t from, next;
    int32_t read; /* that shows it, if it is a win; or NO_OP */
};

struct vertex {
    int32_t source;     /* of a read; NO_OP if it finds the initial value */
    int32_t first_edge; /* or NO_OP */
    int32_t next_edge;  /* that sort() will follow */
    enum { FRESH, ON_PATH, SORTED } mark;
    int32_t seen; /* the last op of the chain in hand that is this op or a cause of it; or NO_OP */
};

struct graph {
    struct checker *checker;
    const struct op *ops;
    int32_t count;
    int32_t *predecessors;
    struct vertex *vertices;
    VECTOR(struct edge) edges;
    index_list sorted, path;
    struct finding finding;
};

/* A chain is a process's ops, or one optional write, which nothing in its process has to follow. */
struct write {
    int32_t chain, key, op;
};

static bool violate(struct graph *graph, int32_t op, const char *why)
{
    graph->finding = (struct finding){HISTORY_VIOLATED, (size_t)op, why};
    return false;
}

static const char *describe(const struct graph *graph, int32_t op)
{
    return checker_describe(graph->checker, &graph->ops[op]);
}

static void add_edge(struct graph *graph, int32_t from, int32_t to, int32_t read)
{
    if (from == NO_OP)
        return;
    PUSH(graph->edges, (struct edge){from, graph->vertices[to].first_edge, read});
    graph->vertices[to].first_edge = (int32_t)graph->edges.count - 1;
}

static bool add_causes(struct graph *graph)
{
    struct content *contents = graph->checker->contents.at;

    for (int32_t i = 0; i < graph->count; i++)
        contents[graph->ops[i].needs].only_writer = NO_OP;
    for (int32_t i = 0; i < graph->count; i++)
        if (graph->ops[i].leaves != UNSEEN)
            contents[graph->ops[i].leaves].only_writer = i;
    for (int32_t i = 0; i < graph->count; i++) {
        const struct op *op = &graph->ops[i];
        int32_t source = contents[op->needs].only_writer;

        if (op_observes(op) && source == NO_OP && op->needs != graph->checker->keys[op->key].initial)
            return violate(graph, i, NULL);
        graph->vertices[i] = (struct vertex){.source = source, .first_edge = NO_OP};
        add_edge(graph, graph->predecessors[i], i, NO_OP);
        add_edge(graph, source, i, NO_OP);
    }
    return true;
}

/* The path ends with a cycle from `start` on, along the `next_edge` of each op. */
static bool violate_by_cycle(struct graph *graph, int32_t start)
{
    struct arena *arena = &graph->checker->arena;
    const struct edge *win = NULL;
    int wins = 0;

    for (size_t i = graph->path.count; i--;) {
        const struct edge *edge = &graph->edges.at[graph->vertices[graph->path.at[i]].next_edge];

        if (edge->read != NO_OP) {
            win = edge;
            wins++;
        }
        if (graph->path.at[i] == start)
            break;
    }
    if (!win)
        return violate(graph, start,
                       arena_format(arena, "%s, and that is among its own causes", describe(graph, start)));
    return violate(graph, win->read,
                   arena_format(arena,
                                wins == 1
                                    ? "%s, though a newer write is among its causes: %s"
                                    : "%s, which must then be newer than its cause, %s; other reads need "
                                      "the opposite order",
                                describe(graph, win->read), describe(graph, win->from)));
}

static void enter(struct graph *graph, int32_t op)
{
    graph->vertices[op].mark = ON_PATH;
    graph->vertices[op].next_edge = graph->vertices[op].first_edge;
    PUSH(graph->path, op);
}

/* Depth first, so that each op is sorted after all that its edges come from. */
static bool sort(struct graph *graph)
{
    graph->sorted.count = 0;
    graph->checker->work += graph->count + (int64_t)graph->edges.count;
    for (int32_t i = 0; i < graph->count; i++)
        graph->vertices[i].mark = FRESH;
    for (int32_t root = 0; root < graph->count; root++) {
        if (graph->vertices[root].mark == FRESH)
            enter(graph, root);
        while (graph->path.count) {
            int32_t op = graph->path.at[graph->path.count - 1];
            struct vertex *vertex = &graph->vertices[op];

            if (vertex->next_edge == NO_OP) {
                vertex->mark = SORTED;
                graph->path.count--;
                PUSH(graph->sorted, op);
                continue;
            }

            const struct edge *edge = &graph->edges.at[vertex->next_edge];

            if (graph->vertices[edge->from].mark == ON_PATH)
                return violate_by_cycle(graph, edge->from);
            if (graph->vertices[edge->from].mark == FRESH)
                enter(graph, edge->from);
            else
                vertex->next_edge = edge->next;
        }
    }
    return true;
}

static int32_t chain_of(const struct graph *graph, int32_t op)
{
    return op_is_optional(&graph->ops[op]) ? -1 - op : graph->ops[op].process;
}

static int compare_writes(const void *left, const void *right)
{
    const struct write *a = left, *b = right;

    if (a->chain != b->chain)
        return a->chain < b->chain ? -1 : 1;
    return a->key != b->key ? a->key - b->key : a->op - b->op;
}

/* Of one chain's writes, the last to this key that is not after `limit`. */
static int32_t last_write(const struct write *writes, size_t count, int32_t key, int32_t limit)
{
    struct write bound = {writes->chain, key, limit};
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (compare_writes(&writes[middle], &bound) <= 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low && writes[low - 1].key == key ? writes[low - 1].op : NO_OP;
}

static int32_t seen_by(const struct graph *graph, int32_t op)
{
    return op == NO_OP ? NO_OP : graph->vertices[op].seen;
}

/* This is one column of the vector clocks, which would take too much memory all at once. */
static bool add_wins_over(struct graph *graph, const struct write *writes, size_t count)
{
    for (size_t i = 0; i < graph->sorted.count; i++) {
        int32_t op = graph->sorted.at[i], source = graph->vertices[op].source;
        int32_t seen = (int32_t)most(seen_by(graph, graph->predecessors[op]), seen_by(graph, source));

        graph->vertices[op].seen = chain_of(graph, op) == writes->chain ? op : seen;
        if (!op_observes(&graph->ops[op]) || seen == seen_by(graph, source))
            continue;

        int32_t rival = last_write(writes, count, graph->ops[op].key, seen);

        if (rival != NO_OP && source == NO_OP)
            return violate(graph, op,
                           arena_format(&graph->checker->arena, "%s, though a write is among its causes: %s",
                                        describe(graph, op), describe(graph, rival)));
        if (rival > seen_by(graph, source))
            add_edge(graph, rival, source, op);
    }
    return checker_spend(graph->checker, graph->count) &&
           checker_can_hold(graph->checker, graph->edges.capacity * sizeof *graph->edges.at);
}

static bool add_wins(struct graph *graph)
{
    struct write *writes = allocate((size_t)graph->count, sizeof *writes);
    size_t count = 0;
    bool fine = true;

    for (int32_t i = 0; i < graph->count; i++)
        if (op_overwrites(&graph->ops[i]) &&
            (!op_is_optional(&graph->ops[i]) || graph->ops[i].leaves != UNSEEN))
            writes[count++] = (struct write){chain_of(graph, i), graph->ops[i].key, i};
    qsort(writes, count, sizeof *writes, compare_writes);
    for (size_t first = 0, end = 0; fine && first < count; first = end) {
        while (end < count && writes[end].chain == writes[first].chain)
            end++;
        fine = add_wins_over(graph, writes + first, end - first);
    }
    free(writes);
    return fine;
}

struct finding find_causal_order(struct checker *checker, const op_list *ops)
{
    struct graph graph = {
        .checker = checker,
        .ops = ops->at,
        .count = (int32_t)ops->count,
        .predecessors = checker_predecessors(checker, ops),
        .vertices = allocate(ops->count, sizeof *graph.vertices),
        .finding.verdict = HISTORY_UNDECIDED,
    };

    if (add_causes(&graph) && sort(&graph) && add_wins(&graph) && sort(&graph))
        graph.finding.verdict = HISTORY_HOLDS;
    free(graph.predecessors);
    free(graph.vertices);
    free(graph.edges.at);
    free(graph.sorted.at);
    free(graph.path.at);
    return graph.finding;
}
