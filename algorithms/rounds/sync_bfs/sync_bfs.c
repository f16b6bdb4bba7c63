/* SynchBFS: a node that a search marks in one round searches all its out-neighbours in the next. With child
 * pointers every search gets a reply, and the last one tells the root that the tree is complete. */
#include "algorithms/rounds/shared/bfs.h"
#include "algorithms/rounds/sync_bfs/state.h"

static void mark(struct asynet_node *node, asynet_port parent)
{
    struct state *state = asynet_state(node);

    state->parent = parent;
    state->depth = asynet_round(node);
    state->unanswered = bfs_out_degree(node);
    asynet_send_all(node, SEARCH, NULL);
}

static void start(struct asynet_node *node)
{
    if (asynet_is_root(node))
        mark(node, ASYNET_NO_PORT);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    bool marked = state->depth != ASYNET_NONE;

    if (!marked)
        mark(node, from);
    else if (settings->children)
        reply_send(node, &state->seen, from, NONPARENT);
}

/* With child pointers. A node answers its parent only when all its own searches are answered. */

static void count_reply(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    state->unanswered--;
    if (state->unanswered == 0 && state->parent != ASYNET_NO_PORT)
        reply_send(node, &state->seen, state->parent, PARENT);
}

static void on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    state->children[from] = true;
    count_reply(node);
}

static void on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    count_reply(node);
}

static void on_flooded_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    reply_relay(node, &state->seen, body, on_parent, on_nonparent);
}

const struct asynet_algorithm sync_bfs = {
    .name = "sync-bfs",
    .summary = "a breadth-first tree, one layer a round",
    .idea = "The root searches its out-neighbours. A node that is searched for the first time takes a sender "
            "for its parent, and searches all its own in the next round. As every message takes one round, "
            "the first search comes by a shortest path. With children=yes each search is answered: nonparent "
            "at once, parent when the subtree below is done. Against a one-way link the answer is flooded.",
    .cost =
        "E messages, and the tree stands after e rounds. With children, 2E messages and 2e + 2 rounds; on "
        "a directed graph, up to E + E² messages.",
    .source = "Lynch, Distributed Algorithms: SynchBFS",
    .sample = "grid:3x3",
    .model = {ASYNET_STRONGLY_CONNECTED, ASYNET_ROUNDS},
    .state = &state_record,
    .settings = &settings_record,
    .messages = (const struct asynet_message_type[]){[SEARCH] = {"search", on_search},
                                                     [PARENT] = {"parent", on_parent},
                                                     [NONPARENT] = {"nonparent", on_nonparent},
                                                     [FLOODED_REPLY] = {"flooded-reply", on_flooded_reply,
                                                                        &flooded_reply_record},
                                                     {0}},
    .start = start,
    .problem = &asynet_bfs_tree_problem,
    .checks = {NULL, sync_bfs_properties, sync_bfs_measure, sync_bfs_report},
    .experiments =
        (const struct asynet_experiment[]){
            {"Rounds wait for the slow link that leads spanning-tree astray.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms", NULL, "Breadth-first"},
            {"Rounds kept by a clock do not wait. The search misses its round, and the long way wins.",
             "-t ring:6 --delay 10ms --link 0-5:delay=200ms --round-time 100ms", "breadth-first",
             "missed its round"},
            {"Replies double the messages, and tell the root of the end.", "-t ring:6 --set children=yes",
             NULL, "24 = 2E"},
            {"On a one-way ring each reply has to go all the way round.",
             "-t ring:6 --directed --delay 10ms --set children=yes", NULL, "took 30 messages"},
            {"On a dense graph, synchronizer alpha pays 2m messages for each round.",
             "-t complete:12 --delay 10ms --synchronizer alpha", NULL, "528 of the synchronizer"},
            {"Beta pays only 2(n - 1), as it uses a tree.", "-t complete:12 --delay 10ms --synchronizer beta",
             NULL, "187 of the synchronizer"},
            {"On a line, a round of alpha still takes a few delays.",
             "-t line:12 --delay 10ms --synchronizer alpha", NULL, "12 rounds · 360 ms"},
            {"But each round of beta goes up and down the whole line.",
             "-t line:12 --delay 10ms --synchronizer beta", NULL, "12 rounds · 2660 ms"},
            {0}},
};
