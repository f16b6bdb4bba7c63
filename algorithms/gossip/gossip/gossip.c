/* Rumour spreading: in every round each node calls random neighbours, to tell the rumour or to ask for it.
 * No node ever knows that all have heard, so the run is stopped from outside. */
#include "algorithms/gossip/gossip/state.h"

static void start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->informed = asynet_is_root(node);
}

/* Calls `fanout` different neighbours, or all if there are fewer. This is Floyd's sampling: each draw is from
 * one more port than the draw before, and if it hits a port that was called already, it takes the new one. */
static void call_at_random(struct asynet_node *node, int fanout, int type)
{
    int degree = asynet_degree(node);
    bool *called = asynet_scratch(node, (size_t)degree, sizeof *called);

    for (asynet_port last = fanout < degree ? degree - fanout : 0; last < degree; last++) {
        asynet_port port = (asynet_port)asynet_random(node, last + 1);

        if (called[port])
            port = last;
        called[port] = true;
        asynet_send(node, port, type, NULL);
    }
}

static void on_round(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (asynet_round(node) > settings->rounds)
        return;
    if (state->informed && settings->mode != PULL)
        call_at_random(node, settings->fanout, RUMOUR);
    if (!state->informed && settings->mode != PUSH)
        call_at_random(node, settings->fanout, ASK);
}

static void on_rumour(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->informed = true;
}

/* The answer travels in the next round, if there is one. */
static void on_ask(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    if (state->informed && asynet_round(node) < settings->rounds)
        asynet_send(node, from, RUMOUR, NULL);
}

static bool has_rounds_left(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    return settings->rounds != ASYNET_NONE && asynet_round(node) <= settings->rounds;
}

const struct asynet_algorithm gossip_rumour = {
    .name = "gossip",
    .summary = "a rumour spreads by random contacts, whatever is lost",
    .idea =
        "In every round each node calls a random neighbour. One that knows the rumour tells it (push); one "
        "that does not asks, and is answered in the next round (pull). Pushing starts fast and is slow to "
        "find the last few, and pulling is the reverse. No single message matters, so nothing is "
        "acknowledged or sent again; but no node ever knows that all have heard.",
    .cost = "At most fanout · n messages a round, and as many answers. On a complete graph all are informed "
            "in O(log n) rounds, with high probability.",
    .source = "Demers and others, Epidemic Algorithms for Replicated Database Maintenance",
    .sample = "complete:16",
    .model = {ASYNET_UNDIRECTED, ASYNET_TIMED_ROUNDS,
              ASYNET_CRASHES | ASYNET_RESTARTS | ASYNET_PARTITIONS | ASYNET_RAW_CHANNEL,
              "that each link gets a message through in time, now and then"},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[RUMOUR] = {"rumour", on_rumour, .background = true},
                                                     [ASK] = {"ask", on_ask, .background = true},
                                                     {0}},
    .start = start,
    .round = on_round,
    .pending = has_rounds_left,
    .settled = gossip_settled,
    .checks = {gossip_observe, gossip_properties, gossip_measure, gossip_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"The loss that leaves nodes out of spanning-tree only slows a rumour down.",
             "-t tree:15 --delay 10ms --loss 40% --channel raw", NULL, "All 15 nodes"},
            {"The hub of a star has to push for many rounds to hit every leaf.",
             "-t star:8 --delay 10ms --set mode=push", NULL, "All 8 nodes"},
            {"Pulling takes two: one to ask, and one to be answered.",
             "-t star:8 --delay 10ms --set mode=pull", NULL, "All 8 nodes had the rumour after 2 rounds"},
            {"Stopped after a fixed number of rounds, it promises nothing.",
             "-t ring:12 --delay 10ms --set rounds=3", NULL, "of 12 nodes have the rumour"},
            {"A crash cuts a line in two. The rumour fills its own side.",
             "-t line:7 --delay 10ms --at 'round 1 crash 4'", NULL, "2 cut off"},
            {0}},
};
