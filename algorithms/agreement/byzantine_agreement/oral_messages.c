/* Lamport, Shostak and Pease's OM(f). The commander sends its order, and for f rounds each lieutenant relays
 * all that it has heard to those who are not yet on the order's path. It then takes majorities, from the
 * longest paths back to the commander. */
#include <inttypes.h>

#include "algorithms/agreement/byzantine_agreement/majority.h"
#include "algorithms/agreement/byzantine_agreement/state.h"

/* MOST_PATHS bounds all nodes' tables together; with it, no path can outgrow LONGEST_PATH. */
enum { MOST_PATHS = 20000000, LONGEST_PATH = 16 };

/* The way that an order has come, from the commander on. All paths form a tree, which `heard` holds level by
 * level: the commander's own path is at index 0, and the one at index i, extended by node j, at i · n + j
 * + 1. */
struct path {
    asynet_id nodes[LONGEST_PATH];
    int length;
    int index;
};

static struct path from_commander(const struct asynet_node *node)
{
    return (struct path){{asynet_root(node)}, 1, 0};
}

static struct path extended(const struct asynet_node *node, struct path path, asynet_id id)
{
    path.nodes[path.length++] = id;
    path.index = path.index * asynet_network_size(node) + id + 1;
    return path;
}

/* Whether this node is another lieutenant, and not yet on the path. */
static bool may_extend(const struct asynet_node *node, const struct path *path, asynet_id id)
{
    for (int i = 0; i < path->length; i++)
        if (path->nodes[i] == id)
            return false;
    return id != asynet_self(node);
}

/* After n - 2 relays there is nobody left to tell. */
static int relays(int n, int f)
{
    int most = n > 2 ? n - 2 : 0;

    return f < most ? f : most;
}

static int longest_path(const struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    return 1 + relays(asynet_network_size(node), settings->f);
}

void oral_messages_start(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int paths = 0;

    for (int length = 1; length <= longest_path(node); length++)
        paths = paths * asynet_network_size(node) + 1;
    while (state->heard.count < paths)
        asynet_append(&state->heard, NULL);
}

static void pass_on(struct asynet_node *node, struct path path, int64_t value)
{
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        if (may_extend(node, &path, asynet_neighbour(node, port)))
            asynet_send(node, port, ORDER, &(struct order){value, {.at = path.nodes, .count = path.length}});
}

/* Relays what came in the last round, along every path that begins with this one. */
static void relay(struct asynet_node *node, struct path path)
{
    const struct state *state = asynet_state(node);

    if (path.length == asynet_round(node) - 1) {
        pass_on(node, extended(node, path, asynet_self(node)), state->heard.at[path.index]);
        return;
    }
    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (may_extend(node, &path, id))
            relay(node, extended(node, path, id));
}

void oral_messages_send(struct asynet_node *node)
{
    int round = asynet_round(node);

    if (asynet_is_root(node) && round == 1)
        pass_on(node, from_commander(node), asynet_input(node));
    else if (!asynet_is_root(node) && round > 1 && round <= longest_path(node))
        relay(node, from_commander(node));
}

void oral_messages_on_order(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct order *order = body;
    struct state *state = asynet_state(node);
    struct path path = from_commander(node);

    for (int i = 1; i < order->path.count; i++)
        path = extended(node, path, order->path.at[i]);
    state->heard.at[path.index] = order->value;
}

/* What the last node of the path is taken to have said: the majority of what came from it directly, and of
 * what each of the others is taken to have said about that. The report shows the votes of the last majority.
 */
static int64_t resolve(struct asynet_node *node, struct path path)
{
    struct state *state = asynet_state(node);
    int64_t direct = state->heard.at[path.index];
    bool is_last_majority = path.length == 1;

    if (is_last_majority)
        state->votes[asynet_root(node)] = direct;
    if (path.length == longest_path(node))
        return direct;

    int64_t *values = asynet_scratch(node, (size_t)asynet_network_size(node), sizeof *values);
    int count = 0;

    values[count++] = direct;
    for (asynet_id id = 0; id < asynet_network_size(node); id++) {
        if (!may_extend(node, &path, id))
            continue;

        int64_t relayed = resolve(node, extended(node, path, id));

        values[count++] = relayed;
        if (is_last_majority)
            state->votes[id] = relayed;
    }
    return majority_of(values, count).value;
}

void oral_messages_compute(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (asynet_round(node) >= longest_path(node))
        state->decision = asynet_is_root(node) ? asynet_input(node) : resolve(node, from_commander(node));
}

/* The cost, and the report. */

int64_t oral_messages_count(int n, int f)
{
    int64_t total = 0, in_round = 1, paths = 1;

    for (int round = 1; round <= 1 + relays(n, f); round++) {
        paths *= n;
        if (paths > MOST_PATHS)
            return ASYNET_NONE;
        in_round *= n - round;
        total += in_round;
    }
    return total;
}

static void report_lieutenant(struct asynet_run *run, asynet_id id)
{
    enum { SHOWN = 6 };
    const struct state *state = asynet_state_of(run, id);
    asynet_id commander = asynet_root_of(run);
    const char *relayed = "";
    int count = 1, support = state->votes[commander] == state->decision;

    for (asynet_id other = 0; other < asynet_nodes(run); other++) {
        if (other == commander || state->votes[other] == ASYNET_NONE)
            continue;
        support += state->votes[other] == state->decision;
        if (++count <= SHOWN)
            relayed = asynet_text(run, "%s, %" PRId64 " via %s", relayed, state->votes[other],
                                  asynet_name(run, other));
    }
    asynet_say(run, "Node %s has %" PRId64 " directly%s%s: %s %" PRId64 ".", asynet_name(run, id),
               state->votes[commander], relayed, count > SHOWN ? ", …" : "",
               2 * support > count ? "the majority is" : "no majority, so", state->decision);
}

void oral_messages_report(struct asynet_run *run)
{
    enum { SHOWN = 4 };
    asynet_id commander = asynet_root_of(run);

    if (asynet_is_byzantine(run, commander))
        asynet_say(run, "The commander, node %s, is a traitor.", asynet_name(run, commander));
    else
        asynet_say(run, "The commander, node %s, orders %" PRId64 ".", asynet_name(run, commander),
                   consensus_input(run, commander));
    for (asynet_id id = 0, shown = 0; id < asynet_nodes(run) && shown < SHOWN; id++)
        if (id != commander && asynet_is_correct(run, id) && consensus_decision(run, id) != ASYNET_NONE) {
            report_lieutenant(run, id);
            shown++;
        }
}
