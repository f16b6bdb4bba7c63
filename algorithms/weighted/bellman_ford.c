/* Bellman and Ford's shortest paths: a node believes the lightest path that it has heard of so far, and tells
 * its neighbours each time that it hears of a lighter one. */
#include <inttypes.h>

#include "algorithms/problems/tree/tree.h"
#include "algorithms/problems/weights/weights.h"

enum { DIST };

struct state {
    asynet_port parent;
    double dist;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_PARENT(struct state), ASYNET_DIST(struct state));

struct offer {
    double dist; /* of the receiver, by way of the sender */
};

static const struct asynet_record offer_record =
    ASYNET_RECORD(struct offer, ASYNET_FIELD(struct offer, dist, ASYNET_WEIGHT));

static void adopt(struct asynet_node *node, asynet_port parent, double dist)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->dist = dist;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (port != parent && asynet_can_send(node, port))
            asynet_send(node, port, DIST, &(struct offer){dist + asynet_weight(node, port)});
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        adopt(node, ASYNET_NO_PORT, 0);
}

static void on_dist(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct offer *offer = body;
    const struct state *state = asynet_state(node);

    if (offer->dist < state->dist)
        adopt(node, from, offer->dist);
}

/* Theorems. The problem has those of the answer. */

static void configure(struct asynet_run *run, void *settings)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        for (asynet_port port = 0; port < asynet_degree(asynet_node(run, id)); port++)
            if (asynet_can_send(asynet_node(run, id), port) && asynet_weight(asynet_node(run, id), port) < 0)
                asynet_refuse(
                    run, "the link %s is negative, and on a negative cycle distances would fall for ever",
                    show_weighted_link(run, id, port));
}

/* Each dist that a node takes goes to every neighbour, but perhaps one. */
static void measure(struct asynet_run *run)
{
    int64_t edges = asynet_edges(run), n = asynet_nodes(run);

    asynet_expect_messages(run, edges - (n - 1), edges * (paths_corrections(run).most + 1),
                           "E - (n - 1) to (c + 1)E, if no node made more than c corrections");
    asynet_expect_time(run, "the last parent was chosen", tree_history(run)->last_choice_us,
                       tree_height(run) * asynet_largest_delay(run), "the tree's height · d");
}

static void report(struct asynet_run *run)
{
    struct corrections corrections = paths_corrections(run);

    asynet_blank_line(run);
    if (corrections.all)
        asynet_say(run, "It took %s; node %s made the most, with %" PRId64 ".",
                   asynet_count(run, corrections.all, "correction"), asynet_name(run, corrections.worst),
                   corrections.most);
    else
        asynet_say(run, "It took no correction: every node kept the first dist that it heard of.");
}

#define TWO_TRIANGLES "--weight 1 --delay 1ms --link b-c:delay=80ms --link b-y:weight=2 --link c-d:delay=40ms"

const struct asynet_algorithm bellman_ford = {
    .name = "bellman-ford",
    .summary = "shortest paths by weight, by correcting distances until none can shrink",
    .idea =
        "A node offers each neighbour its own distance plus the weight of their link. One that is offered "
        "less than it has takes that, with the sender for its parent, and makes new offers. A fast heavy path "
        "misleads it only until a slow light one arrives, but that can happen once for every path.",
    .cost = "From E - (n - 1) messages to exponentially many. The tree is right within its height · d.",
    .source = "Lynch, Distributed Algorithms: AsynchBellmanFord",
    .sample = "random:8,0.4",
    .model = {ASYNET_STRONGLY_CONNECTED, .assumes = "no weight is negative"},
    .state = &state_record,
    .messages = (const struct asynet_message_type[]){[DIST] = {"dist", on_dist, &offer_record}, {0}},
    .configure = configure,
    .start = start,
    .problem = &asynet_shortest_paths_problem,
    .checks.measure = measure,
    .checks.report = report,
    .experiments =
        (const struct asynet_experiment[]){
            {"In a chain of triangles, each has a slow light link and a fast heavy detour. With two, the last node "
             "hears of all 4 paths, the heaviest first.",
             "-t b-c,b-y,y-c,c-d,c-z,z-d --root b " TWO_TRIANGLES, NULL, "node d made the most, with 3."},
            {"One more triangle, twice as heavy and as slow, doubles that to 8.",
             "-t a-b,a-x,x-b,b-c,b-y,y-c,c-d,c-z,z-d --link a-b:delay=160ms --link a-x:weight=4 " TWO_TRIANGLES,
             NULL, "node d made the most, with 7."},
            {"If the light paths are also the fast ones, no node is misled.",
             "-t complete:6 --weight 1 --delay 20ms", NULL, "It took no correction"},
            {"Nothing is sent twice, so one lost offer leaves a wrong answer.",
             "-t ring:4 --weight 1 --channel raw --at '0ms drop 0-3 dist'", "shortest-paths",
             "node 3 has dist 3, but its shortest path weighs 1"},
            {0}},
};
