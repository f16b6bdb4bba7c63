/* Tells of a tree: a drawing if it fits a screen, and why it is or is not breadth-first. */
#include "algorithms/problems/tree/tree.h"

enum { DRAWN_NODES = 25, DRAWN_HEIGHT = 14 };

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
        const char *time = asynet_text(run, " %7s", asynet_duration(run, tree_history(run)->chosen_us[id]));
        const char *remark = "";

        if (!asynet_is_up(run, id))
            remark = "   crashed";
        else if (depths[id] > hops[id])
            remark = asynet_text(run, "   depth %d, but %s from the root", depths[id],
                                 asynet_count(run, hops[id], "hop"));
        if (!asynet_is_timed(run))
            time = "";
        asynet_say(run, "%s%s%s",
                   asynet_padded(run, drawing.lines[i], *time || *remark ? drawing.columns : 0), time,
                   remark);
    }
}

void tree_report(struct asynet_run *run)
{
    const int32_t *depths = tree_depths(run), *hops = asynet_hops(run, asynet_root_of(run));
    asynet_id outsider = ASYNET_NO_NODE;
    int height = tree_largest_depth(run, depths), too_deep = 0, outside = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        too_deep += depths[id] > hops[id];
        if (depths[id] == TREE_OUTSIDE && outside++ == 0)
            outsider = id;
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
        tree_explain_detour(run, depths);
    else if (!outside)
        asynet_say(run, "Breadth-first: every node is as few hops from the root as it can be.");
}
