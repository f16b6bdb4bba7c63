/* A delivery counts as free until an edge says otherwise. It must commute with each input that its node takes
 * right after it, and be free in the state to which that input alone leads. Trying those other orders adds
 * them to the graph, which so goes on holding the runs that the walk leaves out. */
#include "drivers/explore/walk/local/commuting.h"

#include <stdatomic.h>

#include "base/numbers.h"
#include "base/os/processes.h"

/* A graph may grow without end, or gain nothing. */
enum { TRIALS_ON_TRUST = 50000, TRIALS_PER_GAIN = 4 };

struct commuting {
    struct local_graph graph;
    struct local_state **present; /* of each node that has started */
    _Atomic enum leeway *leeway;  /* shared by the walkers; it only falls */
    edge_vector unexamined;
    int64_t gains; /* deliveries that seemed free */
};

struct commuting *commuting_create(const struct setup *setup, enum leeway leeway, size_t most_log_bytes)
{
    if (leeway == LEEWAY_NONE)
        return NULL;

    struct commuting *commuting = allocate(1, sizeof *commuting);

    local_graph_init(&commuting->graph, setup, most_log_bytes);
    commuting->present = allocate((size_t)setup->topology.node_count, sizeof(struct local_state *));
    commuting->leeway = shared_allocate(sizeof *commuting->leeway);
    *commuting->leeway = leeway;
    return commuting;
}

void commuting_free(struct commuting *commuting)
{
    if (!commuting)
        return;
    local_graph_free(&commuting->graph);
    shared_free((void *)commuting->leeway, sizeof *commuting->leeway);
    free(commuting->present);
    free(commuting->unexamined.at);
    free(commuting);
}

static enum leeway leeway_of(const struct commuting *commuting)
{
    return commuting ? *commuting->leeway : LEEWAY_NONE;
}

void commuting_restrict(struct commuting *commuting, enum leeway leeway)
{
    enum leeway known = leeway_of(commuting);

    while (known > leeway && !atomic_compare_exchange_weak(commuting->leeway, &known, leeway))
        continue;
}

/* A graph that misses a step can show nothing, and a handler that has failed in a trial may take long over
 * each. */
static void give_up_if_in_vain(struct commuting *commuting)
{
    const struct local_graph *graph = &commuting->graph;

    if (shelf_is_full(graph->shelf) || graph->trial.has_failed ||
        graph->trials > TRIALS_ON_TRUST + TRIALS_PER_GAIN * commuting->gains)
        commuting_restrict(commuting, LEEWAY_NONE);
}

/* NULL for a start, and where there is no leeway. */
static struct local_edge *edge_for(struct commuting *commuting, const struct chooser *chooser,
                                   const struct choice *choice)
{
    if (!leeway_of(commuting) || choice->kind == CHOOSE_START)
        return NULL;

    struct local_edge *edge =
        local_edge_for_choice(&commuting->graph, commuting->present[choice->node], chooser, choice);

    give_up_if_in_vain(commuting);
    return edge;
}

struct local_move commuting_depart(struct commuting *commuting, const struct chooser *chooser,
                                   const struct choice *choice)
{
    const struct local_edge *edge = edge_for(commuting, chooser, choice);

    return (struct local_move){choice->node, edge ? edge->from : NULL, edge ? edge->to : NULL};
}

void commuting_arrive(struct commuting *commuting, struct local_move move, const struct world *world)
{
    if (!leeway_of(commuting))
        return;
    commuting->present[move.node] =
        move.to ? move.to : local_state_of(&commuting->graph, world_node(world, move.node));
    give_up_if_in_vain(commuting);
}

void commuting_go_back(struct commuting *commuting, struct local_move move)
{
    if (leeway_of(commuting))
        commuting->present[move.node] = move.from;
}

static size_t count_on_arc(const struct local_output *outputs, size_t count, int32_t arc)
{
    size_t found = 0;

    while (count--)
        found += outputs[count].arc == arc;
    return found;
}

/* Of a step that follows so many earlier outputs. Only the order on each arc counts, and that of the notes.
 */
static uint64_t hash_outputs(const struct logged_step *step, const struct local_output *earlier, size_t count)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < step->output_count; i++) {
        struct local_output output = step->outputs[i];
        size_t place = count_on_arc(earlier, count, output.arc) + count_on_arc(step->outputs, i, output.arc);

        hash += mix(place << 32 | (uint32_t)output.arc, output.digest);
    }
    return hash;
}

static uint64_t hash_both(const struct logged_step *first, const struct logged_step *second)
{
    return hash_outputs(first, NULL, 0) + hash_outputs(second, first->outputs, first->output_count);
}

static void add_to_list(struct commuting *commuting, struct edge_list **list, struct local_edge *edge)
{
    struct edge_list *head = arena_allocate(&commuting->graph.arena, 1, sizeof *head);

    *head = (struct edge_list){edge, *list};
    *list = head;
}

/* With all that rested on it. */
static void mark_bound(struct local_edge *delivery)
{
    edge_vector left = {0};

    PUSH(left, delivery);
    while (left.count) {
        struct local_edge *edge = left.at[--left.count];

        for (struct edge_list *list = edge->freedom == BOUND ? NULL : edge->dependants; list;
             list = list->rest)
            PUSH(left, list->edge);
        edge->freedom = BOUND;
    }
    free(left.at);
}

static bool can_come_first(const struct local_edge *delivery, const struct local_edge *other)
{
    struct local_input input = other->step->input;

    return input.arc == NO_ARC ? delivery->step->from->timers >> input.type & 1
                               : input.arc != delivery->step->input.arc;
}

/* The same delivery, after the other input has gone first; or NULL if the two do not commute. */
static struct local_edge *swap(struct local_graph *graph, const struct local_edge *delivery,
                               const struct local_edge *other)
{
    struct local_edge *hastened =
        other->to ? local_edge_for_input(graph, delivery->from, other->step->input) : NULL;
    struct local_edge *delayed =
        hastened && hastened->to ? local_edge_for_input(graph, hastened->to, delivery->step->input) : NULL;

    return delayed && delayed->to == other->to &&
                   hash_both(delivery->step, other->step) == hash_both(hastened->step, delayed->step)
               ? delayed
               : NULL;
}

/* `other` leaves the state to which the delivery leads. */
static void examine_pair(struct commuting *commuting, struct local_edge *delivery,
                         const struct local_edge *other)
{
    if (delivery->freedom == BOUND || !can_come_first(delivery, other))
        return;

    struct local_edge *delayed = swap(&commuting->graph, delivery, other);

    if (!delayed || delayed->freedom == BOUND) {
        mark_bound(delivery);
    } else if (delayed != delivery) {
        add_to_list(commuting, &delayed->dependants, delivery);
        if (delayed->freedom == UNEXAMINED)
            PUSH(commuting->unexamined, delayed);
    }
}

/* A timer that the delivery cancels could fire before it, and no edge after it would show that. */
static void examine(struct commuting *commuting, struct local_edge *delivery)
{
    size_t waiting = commuting->unexamined.count;

    if (delivery->freedom != UNEXAMINED)
        return;
    if (!delivery->to || delivery->step->from->timers & ~delivery->step->to->timers) {
        mark_bound(delivery);
        return;
    }
    delivery->freedom = FREE;
    for (const struct local_edge *other = delivery->to->edges; other; other = other->next)
        examine_pair(commuting, delivery, other);
    if (delivery->freedom == FREE)
        add_to_list(commuting, &delivery->to->free_ways_in, delivery);
    else
        commuting->unexamined.count = waiting;
}

static void settle(struct commuting *commuting)
{
    struct local_graph *graph = &commuting->graph;

    while (*commuting->leeway && (commuting->unexamined.count || graph->news.count)) {
        if (commuting->unexamined.count) {
            examine(commuting, commuting->unexamined.at[--commuting->unexamined.count]);
        } else {
            const struct local_edge *other = graph->news.at[--graph->news.count];

            for (struct edge_list *way = other->from->free_ways_in; way; way = way->rest)
                examine_pair(commuting, way->edge, other);
        }
        give_up_if_in_vain(commuting);
    }
}

static bool is_allowed(const struct commuting *commuting, const struct local_edge *delivery)
{
    bool is_ignored = delivery->to == delivery->from && !delivery->step->output_count;

    return delivery->freedom != BOUND && *commuting->leeway >= (is_ignored ? LEEWAY_IGNORED : LEEWAY_ANY);
}

bool commuting_confirm(struct commuting *commuting, struct local_edge *delivery)
{
    if (!is_allowed(commuting, delivery))
        return false;
    if (delivery->freedom == UNEXAMINED)
        PUSH(commuting->unexamined, delivery);
    local_graph_catch_up(&commuting->graph);
    settle(commuting);
    return is_allowed(commuting, delivery);
}

struct local_edge *commuting_guess(struct commuting *commuting, const struct chooser *chooser,
                                   const struct choice *choice)
{
    struct local_edge *edge = choice->kind == CHOOSE_DELIVERY ? edge_for(commuting, chooser, choice) : NULL;

    if (!edge || !commuting_confirm(commuting, edge))
        return NULL;
    commuting->gains++;
    return edge;
}
