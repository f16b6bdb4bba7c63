/* The picture for Graphviz, with every node pinned to its place. */
#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "topology/formats/formats.h"
#include "views/figure/sheet.h"
#include "views/pictures/delays.h"
#include "views/pictures/layout.h"

enum { POINTS_PER_INCH = 72, LABELLED_LINKS = 250, LABELLED_MAP_LINKS = 30 };

/* None where labels would hide the graph. */
static const char *label_of(const struct delays *delays, struct link link, struct arena *arena)
{
    const struct topology *topology = delays->picture->topology;

    if (topology->links.count > (topology->layout == LAYOUT_MAP ? LABELLED_MAP_LINKS : LABELLED_LINKS))
        return "";

    struct delay_label label = delays_label(delays, link, arena);

    return text_dot_label(arena, label.lines[1]
                                     ? arena_format(arena, "%s, %s", label.lines[0], label.lines[1])
                                     : label.lines[0]);
}

static void write_links(const struct picture *picture, const struct look *looks, struct arena *arena,
                        FILE *file)
{
    const struct topology *topology = picture->topology;
    struct delays delays = delays_of(picture);

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];
        bool back = tree_opposes(topology, looks, link);

        fprintf(file, "  %s %s %s [delay=%.15g, label=\"%s\"", dot_identifier(topology, link.a, arena),
                topology->directed ? "->" : "--", dot_identifier(topology, link.b, arena),
                (double)picture->links->delay_us[topology_find_arc(topology, link.a, link.b)] / MILLISECOND,
                label_of(&delays, link, arena));
        if (back || tree_follows(looks, link))
            fprintf(file, ", color=\"" TREE_COLOUR "\", penwidth=3, dir=%s",
                    !back                       ? "forward"
                    : tree_follows(looks, link) ? "both"
                                                : "back");
        else if (picture_has_branch(picture, link))
            fputs(", color=\"" TREE_COLOUR "\", penwidth=3", file);
        if (picture_cuts(picture, link))
            fputs(", style=dotted", file);
        fputs("];\n", file);
    }
}

static void write_graph(const struct picture *picture, const struct point *points, FILE *file)
{
    const struct topology *topology = picture->topology;
    struct look *looks = picture_looks(picture);
    struct arena arena = {0};

    fprintf(file,
            "%sgraph {\n  layout=neato; labelloc=t; label=\"%s\"; fontname=\"sans-serif\";\n"
            "  node [style=filled, fontname=\"sans-serif\", width=0.5];\n  edge [color=\"" LINK_COLOUR
            "\", fontname=\"sans-serif\", fontsize=10];\n",
            topology->directed ? "di" : "", text_dot_label(&arena, picture->title));
    for (int32_t node = 0; node < topology->node_count; node++)
        fprintf(
            file,
            "  %1$s [label=%1$s, xlabel=\"%2$s\", pos=\"%3$.2f,%4$.2f!\", fillcolor=\"%5$s\", color=\"%6$s\"%7$s];\n",
            dot_identifier(topology, node, &arena), text_dot_label(&arena, looks[node].caption),
            points[node].x / POINTS_PER_INCH, -points[node].y / POINTS_PER_INCH,
            tone_colours[looks[node].tone].fill,
            looks[node].is_witness ? WRONG : tone_colours[looks[node].tone].stroke,
            looks[node].is_witness ? ", peripheries=2" : "");
    write_links(picture, looks, &arena, file);
    fputs("}\n", file);
    arena_free(&arena);
    free(looks);
}

bool picture_write_dot(const struct picture *picture, FILE *file, struct failure *failure)
{
    struct layout_plan plan;
    bool planned = layout_plan(&plan, picture->topology, failure);

    if (planned)
        write_graph(picture, plan.points, file);
    free(plan.points);
    return planned;
}
