/* Tells of a tree: a drawing if it fits a screen, and why it is or is not breadth-first. */
#include "algorithms/problems/tree/tree.h"

enum { DRAWN_NODES = 25, DRAWN_HEIGHT = 14, PATH_ENDS = 4, SCREEN_COLUMNS = 100 };

struct drawing {
    struct asynet_run *run;
    const int32_t *depths, *hops;
    const char *lines[DRAWN_NODES];
    asynet_id nodes[DRAWN_NODES];
    int count, columns;
};

static void draw_subtree(struct drawing *drawing, asynet_id id, const char *branch, const char *indent)
{
    struct asynet_run *run = drawing->run;
    const char *line = asynet_text(run, "%s%s", branch, asynet_name(run, id));
    asynet_id children[DRAWN_NODES];
    int count = 0;

    drawing->lines[drawing->count] = line;
    drawing->nodes[drawing->count++] = id;
    if (asynet_columns(line) > drawing->columns)
        drawing->columns = asynet_columns(line);
    for (asynet_id other = 0; other < asynet_nodes(run); other++)
        if (drawing->depths[other] > 0 && tree_parent(run, other) == id)
            children[count++] = other;
    for (int i = 0; i < count; i++)
        draw_subtree(drawing, children[i], asynet_text(run, "%s%s", indent, i + 1 < count ? "├─ " : "└─ "),
                     asynet_text(run, "%s%s", indent, i + 1 < count ? "│  " : "   "));
}

static void draw(struct asynet_run *run, const int32_t *depths, const int32_t *hops)
{
    struct drawing drawing = {.run = run, .depths = depths, .hops = hops};

    draw_subtree(&drawing, asynet_root_of(run), "", "");
    asynet_say(run, "%s", drawing.lines[0]);
    for (int i = 1; i < drawing.count; i++) {
        asynet_id id = drawing.nodes[i];
        const char *time = asynet_duration(run, tree_history(run)->chosen_us[id]), *remark = "";

        if (!asynet_is_up(run, id))
            remark = "   crashed";
        else if (depths[id] > hops[id])
            remark = asynet_text(run, "   depth %d, but %s from the root", depths[id],
                                 asynet_count(run, hops[id], "hop"));
        asynet_say(run, "%s %7s%s", asynet_padded(run, drawing.lines[i], drawing.columns), time, remark);
    }
}

/* The neighbour one hop nearer the root that has the fastest link here. */
static asynet_id nearer_neighbour(struct asynet_run *run, const int32_t *hops, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);
    asynet_id best = ASYNET_NO_NODE;

    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        asynet_id other = asynet_neighbour(node, port);
        const struct asynet_node *neighbour = asynet_node(run, other);

        if (hops[other] == hops[id] - 1 && asynet_can_send(neighbour, asynet_port_to(neighbour, id)) &&
            (best == ASYNET_NO_NODE || tree_link_delay(run, other, id) < tree_link_delay(run, best, id)))
            best = other;
    }
    return best;
}

struct route {
    const char *text;
    int64_t delay_us;
};

/* From the root to `id`: along the tree if `hops` is NULL, and else by the fewest hops. Of a long route only
 * the ends are named. */
static struct route trace_route(struct asynet_run *run, asynet_id id, int length, const int32_t *hops)
{
    struct route route = {asynet_name(run, id), 0};

    for (int step = 1; step <= length; step++) {
        asynet_id above = hops ? nearer_neighbour(run, hops, id) : tree_parent(run, id);

        route.delay_us += hops ? tree_link_delay(run, above, id) : tree_history(run)->delays_us[id];
        if (step < PATH_ENDS || step > length - PATH_ENDS || length <= 2 * PATH_ENDS)
            route.text = asynet_text(run, "%s-%s", asynet_name(run, above), route.text);
        else if (step == PATH_ENDS)
            route.text = asynet_text(run, "…-%s", route.text);
        id = above;
    }
    if (length > 2 * PATH_ENDS)
        route.text = asynet_text(run, "%s, of %d hops", route.text, length);
    return route;
}

static void explain_detour(struct asynet_run *run, asynet_id id, int depth, const int32_t *hops)
{
    struct route taken = trace_route(run, id, depth, NULL), direct = trace_route(run, id, hops[id], hops);
    const char *winner =
        asynet_text(run, "Not breadth-first: %s (%s)", taken.text, asynet_duration(run, taken.delay_us));
    const char *loser = asynet_text(run, "beat the %s %s (%s).", hops[id] == 1 ? "link" : "path", direct.text,
                                    asynet_duration(run, direct.delay_us));

    if (asynet_columns(winner) + asynet_columns(loser) < SCREEN_COLUMNS) {
        asynet_say(run, "%s %s", winner, loser);
    } else {
        asynet_say(run, "%s", winner);
        asynet_say(run, "%s", loser);
    }
    if (taken.delay_us >= direct.delay_us)
        asynet_say(run,
                   "It is no faster, so a tie, a fault, a lost or late datagram, or the algorithm chose it.");
}

void tree_report(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run), *hops = asynet_hops(run, asynet_root_of(run));
    asynet_id worst = asynet_root_of(run), outsider = ASYNET_NO_NODE;
    int height = tree_largest_depth(run, depths), too_deep = 0, outside = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        too_deep += depths[id] > hops[id];
        if (depths[id] == TREE_OUTSIDE && outside++ == 0)
            outsider = id;
        if (depths[id] - hops[id] > depths[worst] - hops[worst])
            worst = id;
    }
    if (asynet_nodes(run) <= DRAWN_NODES && height <= DRAWN_HEIGHT)
        draw(run, depths, hops);
    else
        asynet_say(run, "A tree of %s and height %d, where a breadth-first one has height %d; %s too deep.",
                   asynet_count(run, asynet_nodes(run) - outside, "node"), height, asynet_eccentricity(run),
                   too_deep ? asynet_text(run, "%s %s", asynet_count(run, too_deep, "node"),
                                          too_deep == 1 ? "sits" : "sit")
                            : "none sits");
    asynet_blank_line(run);
    if (outside)
        asynet_say(run, "The tree misses node %s%s.", asynet_name(run, outsider),
                   outside > 1 ? asynet_text(run, " and %s", asynet_count(run, outside - 1, "other")) : "");
    if (too_deep)
        explain_detour(run, worst, depths[worst], hops);
    else if (!outside)
        asynet_say(run, "Breadth-first: every node is as few hops from the root as it can be.");
}
