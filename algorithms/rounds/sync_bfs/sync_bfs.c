/* SynchBFS: a node that a search marks in one round searches all its out-neighbours in the next. With child
 * pointers every search gets a reply, and the last one tells the root that the tree is complete. */
#include "algorithms/rounds/sync_bfs/state.h"

const struct asynet_record sync_bfs_flooded_reply_record =
    ASYNET_RECORD(struct flooded_reply, ASYNET_FIELD(struct flooded_reply, from, ASYNET_NODE),
                  ASYNET_FIELD(struct flooded_reply, to, ASYNET_NODE),
                  ASYNET_FIELD(struct flooded_reply, parent, ASYNET_BOOL));

static const struct asynet_record state_record = ASYNET_RECORD(struct sync_bfs, SYNC_BFS_FIELDS);

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct sync_bfs_settings,
    ASYNET_FIELD(
        struct sync_bfs_settings, children, ASYNET_BOOL, .initial = "no",
        .help = "answer each search, so that nodes learn their children and the root learns of the end"));

static void reply(struct asynet_node *node, asynet_port port, int type);

void sync_bfs_start(struct asynet_node *node)
{
    struct sync_bfs *state = asynet_state(node);

    if (asynet_is_root(node))
        wave_mark(node, &state->wave, ASYNET_NO_PORT, SEARCH, NULL);
}

/* With child pointers. The parent's reply is held back until this node's own searches are answered. */
void sync_bfs_on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    struct sync_bfs *state = asynet_state(node);

    if (!wave_is_marked(&state->wave))
        wave_mark(node, &state->wave, from, SEARCH, NULL);
    else
        reply(node, from, NONPARENT);
}

static void on_search(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct sync_bfs_settings *settings = asynet_settings(node);
    const struct sync_bfs *state = asynet_state(node);

    if (settings->children || !wave_is_marked(&state->wave))
        sync_bfs_on_search(node, from, body);
}

void sync_bfs_on_nonparent(struct asynet_node *node, asynet_port from, const void *body)
{
    struct sync_bfs *state = asynet_state(node);

    if (wave_take_reply(&state->wave))
        reply(node, state->wave.parent, PARENT);
}

void sync_bfs_on_parent(struct asynet_node *node, asynet_port from, const void *body)
{
    struct sync_bfs *state = asynet_state(node);

    state->children[from] = true;
    if (wave_take_reply(&state->wave))
        reply(node, state->wave.parent, PARENT);
}

/* A reply cannot go back up a one-way link, so it floods the network until it finds the searcher. */

static bool remember(struct sync_bfs *state, const struct flooded_reply *flooded)
{
    int low = 0, high = state->seen.count;

    while (low < high) {
        int middle = (low + high) / 2;
        const struct flooded_reply *seen = &state->seen.at[middle];
        int order = seen->from != flooded->from ? seen->from - flooded->from : seen->to - flooded->to;

        if (!order)
            return false;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    asynet_insert(&state->seen, low, flooded);
    return true;
}

void sync_bfs_on_flooded_reply(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct flooded_reply *flooded = body;

    if (!remember(asynet_state(node), flooded))
        return;
    if (flooded->to != asynet_self(node))
        asynet_send_all(node, FLOODED_REPLY, flooded);
    else if (flooded->parent)
        sync_bfs_on_parent(node, asynet_port_to(node, flooded->from), NULL);
    else
        sync_bfs_on_nonparent(node, asynet_port_to(node, flooded->from), NULL);
}

static void reply(struct asynet_node *node, asynet_port port, int type)
{
    struct flooded_reply flooded = {asynet_self(node), asynet_neighbour(node, port), type == PARENT};

    if (asynet_can_send(node, port))
        asynet_send(node, port, type, NULL);
    else if (remember(asynet_state(node), &flooded))
        asynet_send_all(node, FLOODED_REPLY, &flooded);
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
    .messages =
        (const struct asynet_message_type[]){
            [SEARCH] = {"search", on_search},
            [PARENT] = {"parent", sync_bfs_on_parent},
            [NONPARENT] = {"nonparent", sync_bfs_on_nonparent},
            [FLOODED_REPLY] = {"flooded-reply", sync_bfs_on_flooded_reply, &sync_bfs_flooded_reply_record},
            {0}},
    .start = sync_bfs_start,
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
            {0}},
};
