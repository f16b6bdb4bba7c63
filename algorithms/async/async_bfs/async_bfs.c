/* Breadth-first search by correction: a node believes the shortest path that it has heard of so far, and
 * tells its neighbours each time that it hears of a shorter one. */
#include "algorithms/async/async_bfs/state.h"
#include "algorithms/async/shared/ending.h"

static bool uses_acks(const struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    return settings->acks;
}

static void adopt(struct asynet_node *node, asynet_port parent, int64_t dist)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->dist = dist;
    asynet_send_all_but(node, parent, DIST, &(struct offer){dist});
    if (uses_acks(node))
        state->awaited += parent == ASYNET_NO_PORT ? asynet_degree(node) : asynet_degree(node) - 1;
}

static void start(struct asynet_node *node)
{
    if (!asynet_is_root(node))
        return;
    adopt(node, ASYNET_NO_PORT, 0);
    if (uses_acks(node) && asynet_degree(node) == 0)
        ending_declare(node);
}

/* A node that waits for acks withholds one of its own, so that a chain of waiting nodes leads to the root. It
 * keeps that one when its parent changes: the new parent may be waiting on its behalf. */
static void ack_or_withhold(struct asynet_node *node, asynet_port from)
{
    struct state *state = asynet_state(node);

    if (state->awaited > 0 && state->owed == ASYNET_NO_PORT && !asynet_is_root(node))
        state->owed = from;
    else
        asynet_send(node, from, ACK, NULL);
}

static void on_dist(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct offer *offer = body;
    const struct state *state = asynet_state(node);

    if (offer->dist + 1 < state->dist)
        adopt(node, from, offer->dist + 1);
    if (uses_acks(node))
        ack_or_withhold(node, from);
}

static void on_ack(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (state->awaited == 0)
        return; /* a duplicate, or from before a restart */
    state->awaited--;
    if (state->awaited > 0)
        return;
    if (asynet_is_root(node))
        ending_declare(node);
    else
        asynet_send(node, state->owed, ACK, NULL);
    state->owed = ASYNET_NO_PORT;
}

const struct asynet_algorithm async_bfs = {
    .name = "async-bfs",
    .summary = "a breadth-first tree, by correcting distances until none can shrink",
    .idea =
        "A node that receives k, with k + 1 below its own distance, takes that distance and the sender for "
        "its parent, and tells all its other neighbours. A fast long path misleads it only until the slow "
        "short one arrives. No node knows when that has happened, unless acks tell the root.",
    .cost =
        "From B = 2m - (n - 1) to (n - 1)B messages, and acks double that. The tree is right within e · d.",
    .source = "Lynch, Distributed Algorithms: AsynchBFS; the acks are Dijkstra and Scholten's",
    .sample = "random:10,0.4",
    .state = &state_record,
    .settings = &settings_record,
    .messages =
        (const struct asynet_message_type[]){
            [DIST] = {"dist", on_dist, &offer_record}, [ACK] = {"ack", on_ack}, {0}},
    .notes = ending_notes,
    .start = start,
    .problem = &asynet_bfs_tree_problem,
    .checks = {async_bfs_observe, async_bfs_properties, async_bfs_measure, async_bfs_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"The delays that mislead spanning-tree mislead it too, but it corrects itself, and is never sure.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms", NULL, "2 corrections"},
            {"With acks the root is sure, for twice the messages.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms --set acks=yes", NULL, "acks told the root so"},
            {"With a delay of (i - j)² between i and j, longer paths always come first, and node j takes every "
             "distance from j down to 1: (n - 1) + n(n - 1)(n - 2)/2 messages.",
             "-t complete:6 --delay 25ms --link 0-2:delay=100ms --link 1-3:delay=100ms --link 2-4:delay=100ms "
             "--link 3-5:delay=100ms --link 0-3:delay=225ms --link 1-4:delay=225ms --link 2-5:delay=225ms "
             "--link 0-4:delay=400ms --link 1-5:delay=400ms --link 0-5:delay=625ms",
             NULL, "65 messages"},
            {0}},
};
