/* Tells why a tree is not breadth-first: which route a node took, and what became of a shorter one. */
#include "algorithms/problems/tree/races.h"
#include "algorithms/problems/tree/tree.h"

enum { PATH_ENDS = 4, SCREEN_COLUMNS = 100 };

/* From the root to a node. */
struct route {
    asynet_id *nodes; /* from that node back to the root */
    int length;       /* in hops */
    int64_t time_us;  /* at which its message arrived, or ASYNET_NONE */
};

static struct route begin_route(struct asynet_run *run, asynet_id id, int length)
{
    struct route route = {asynet_check_scratch(run, (size_t)length + 1, sizeof(asynet_id)), length,
                          ASYNET_NONE};

    route.nodes[0] = id;
    return route;
}

/* Down the tree to `sender`, whose message came to `id` at this time. That is the time of the route only if
 * no node on it has chosen again since. */
static struct route route_by(struct asynet_run *run, const int32_t *depths, asynet_id sender, asynet_id id,
                             int64_t time_us)
{
    const int64_t *chosen_us = tree_history(run)->chosen_us;
    struct route route = begin_route(run, id, depths[sender] + 1);
    bool is_in_order = true;
    int64_t next_us = time_us;

    for (int i = 1; i <= route.length; i++, sender = tree_parent(run, sender)) {
        route.nodes[i] = sender;
        is_in_order &= chosen_us[sender] <= next_us;
        next_us = chosen_us[sender];
    }
    if (is_in_order && asynet_is_timed(run) && asynet_has_real_time(run))
        route.time_us = time_us;
    return route;
}

static asynet_id nearer_neighbour(struct asynet_run *run, const int32_t *hops, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);

    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        asynet_id other = asynet_neighbour(node, port);
        const struct asynet_node *neighbour = asynet_node(run, other);

        if (hops[other] == hops[id] - 1 && asynet_can_send(neighbour, asynet_port_to(neighbour, id)))
            return other;
    }
    return ASYNET_NO_NODE;
}

static struct route shortest_route(struct asynet_run *run, const int32_t *hops, asynet_id id)
{
    struct route route = begin_route(run, id, hops[id]);

    for (int i = 1; i <= route.length; i++)
        route.nodes[i] = nearer_neighbour(run, hops, route.nodes[i - 1]);
    return route;
}

static int64_t sum_delays(const struct asynet_run *run, struct route route)
{
    int64_t sum_us = 0;

    for (int i = 1; i <= route.length; i++)
        sum_us += asynet_delay(run, route.nodes[i],
                               asynet_port_to(asynet_node(run, route.nodes[i]), route.nodes[i - 1]));
    return sum_us;
}

/* Where the links' delays alone decided the race, the little that a real host adds is left out. */
static void round_to_delays(const struct asynet_run *run, struct route *winner, struct route *loser)
{
    int64_t winner_us = sum_delays(run, *winner), loser_us = sum_delays(run, *loser);

    if (winner->time_us == ASYNET_NONE || loser->time_us == ASYNET_NONE || winner_us > loser_us ||
        winner_us > winner->time_us || loser_us > loser->time_us)
        return;
    winner->time_us = winner_us;
    loser->time_us = loser_us;
}

/* Of a long route only the ends are named. */
static const char *show_route(struct asynet_run *run, struct route route)
{
    const char *text = asynet_name(run, route.nodes[0]);
    bool is_long = route.length > 2 * PATH_ENDS;

    for (int i = 1; i <= route.length; i++)
        if (!is_long || i < PATH_ENDS || i > route.length - PATH_ENDS)
            text = asynet_text(run, "%s-%s", asynet_name(run, route.nodes[i]), text);
        else if (i == PATH_ENDS)
            text = asynet_text(run, "…-%s", text);
    if (is_long)
        text = asynet_text(run, "%s, of %d hops", text, route.length);
    return route.time_us == ASYNET_NONE
               ? text
               : asynet_text(run, "%s (%s)", text, asynet_duration(run, route.time_us));
}

static void compare(struct asynet_run *run, struct route taken, const char *verb, struct route shorter,
                    const char *remark)
{
    const char *first = asynet_text(run, "Not breadth-first: %s", show_route(run, taken));
    const char *second = asynet_text(run, "%s the %s %s%s.", verb, shorter.length == 1 ? "link" : "path",
                                     show_route(run, shorter), remark);

    if (asynet_columns(first) + asynet_columns(second) < SCREEN_COLUMNS) {
        asynet_say(run, "%s %s", first, second);
    } else {
        asynet_say(run, "%s", first);
        asynet_say(run, "%s", second);
    }
}

/* A message came to it by fewer hops than it has in the tree. */
static bool had_shorter_offer(struct asynet_run *run, const int32_t *depths, asynet_id id)
{
    const struct race *race = races_of(run) ? &races_of(run)[id] : NULL;

    return race && race->rival_level && race->rival_level == depths[race->rival] + 1 &&
           race->rival_level < depths[id];
}

/* The node that sits deepest below its place; if any had a shorter offer, then of those. */
static asynet_id find_worst(struct asynet_run *run, const int32_t *depths, const int32_t *hops)
{
    asynet_id worst = asynet_root_of(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (depths[id] <= hops[id])
            continue;

        int lead = had_shorter_offer(run, depths, id) - had_shorter_offer(run, depths, worst);

        if (lead > 0 || (lead == 0 && depths[id] - hops[id] > depths[worst] - hops[worst]))
            worst = id;
    }
    return worst;
}

void tree_explain_detour(struct asynet_run *run, const int32_t *depths)
{
    const int32_t *hops = asynet_hops(run, asynet_root_of(run));
    asynet_id id = find_worst(run, depths, hops);
    struct route taken = route_by(run, depths, tree_parent(run, id), id, tree_history(run)->chosen_us[id]);

    if (!had_shorter_offer(run, depths, id)) {
        compare(run, taken, "was chosen over", shortest_route(run, hops, id), "");
        return;
    }

    const struct race *race = &races_of(run)[id];
    struct route offered = route_by(run, depths, race->rival, id, race->rival_us);

    if (race->rival_came_first) {
        compare(run, taken, "was chosen over", offered, ", whose message came first");
        return;
    }
    if (race->is_prompt && race->rival_is_prompt && asynet_has_steady_links(run))
        round_to_delays(run, &taken, &offered);
    compare(run, taken, "beat", offered,
            taken.time_us != ASYNET_NONE && taken.time_us == offered.time_us ? " in a tie" : "");
}
