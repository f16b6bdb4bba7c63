/* What each node does by itself: its states, and for each an edge for every input that it is known to take
 * there. Each walker has a graph of its own, and all learn from one log. */
#ifndef DRIVERS_EXPLORE_WALK_LOCAL_GRAPH_H
#define DRIVERS_EXPLORE_WALK_LOCAL_GRAPH_H

#include "drivers/explore/walk/local/trial.h"
#include "drivers/explore/walk/shelf.h"
#include "drivers/sim/chooser.h"
#include "engine/node/walk.h"

/* Edges that share something. */
struct edge_list {
    struct local_edge *edge;
    struct edge_list *rest;
};

struct local_state {
    const struct saved_state *saved;
    struct local_state *next; /* in its bucket */
    struct local_edge *edges;

    struct edge_list *free_ways_in; /* for commuting.c */
};

struct local_edge {
    uint64_t key; /* of its input */
    const struct logged_step *step;
    struct local_state *from, *to; /* as in the step */
    struct local_edge *next;       /* from the same state */

    /* For commuting.c. */
    enum { UNEXAMINED, FREE, BOUND } freedom;
    struct edge_list *dependants;
};

typedef VECTOR(struct local_edge *) edge_vector;

struct local_graph {
    struct shelf *shelf;
    const struct logged_step *_Atomic *log; /* its latest step; the walkers share this */
    const struct logged_step *latest;       /* that it has learnt */
    struct trial trial;
    struct local_state **buckets;
    struct arena arena;
    struct walk_stack saving;

    edge_vector news; /* the edges that were added since the caller emptied this */
    int64_t trials;
};

/* The graph must stay where it is. */
void local_graph_init(struct local_graph *graph, const struct setup *setup, size_t most_log_bytes);
void local_graph_free(struct local_graph *graph);

/* Adds what other walkers have logged. */
void local_graph_catch_up(struct local_graph *graph);

/* These three add what is new, and give NULL if the shelf is full. */
struct local_state *local_state_of(struct local_graph *graph, const struct asynet_node *node);
struct local_edge *local_edge_for_input(struct local_graph *graph, struct local_state *from,
                                        struct local_input input);
/* The choice is a delivery or a timer, and possible now. */
struct local_edge *local_edge_for_choice(struct local_graph *graph, struct local_state *from,
                                         const struct chooser *chooser, const struct choice *choice);

#endif
