#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "topology/formats/formats.h"
#include "views/pictures/layout.h"
#include "views/pictures/picture.h"

#define LINK_COLOUR "#aab2bd"
#define TREE_COLOUR "#2563eb"

enum { TITLE_HEIGHT = 30, TITLE_CHARACTER = 9, LABELLED_LINKS = 250, LABELLED_MAP_LINKS = 30 };

static const struct {
    const char *fill, *stroke;
} tones[] = {
    [TONE_PLAIN] = {"#ffffff", "#64748b"},  [TONE_ACTIVE] = {"#dbeafe", TREE_COLOUR},
    [TONE_CHOSEN] = {"#fde68a", "#b45309"}, [TONE_WRONG] = {"#fee2e2", "#dc2626"},
    [TONE_DOWN] = {"#e5e7eb", "#9ca3af"},
};

struct drawing {
    const struct picture *picture;
    struct layout_plan plan;
    struct look *looks;
    FILE *file;
    struct arena arena;
};

static int64_t delay_of(const struct picture *picture, int32_t from, int32_t to)
{
    return picture->links->delay_us[topology_find_arc(picture->topology, from, to)];
}

/* NULL where labels would hide the graph. */
static const char *link_label(struct drawing *drawing, struct link link)
{
    const struct topology *topology = drawing->picture->topology;
    int64_t out_us = delay_of(drawing->picture, link.a, link.b),
            back_us = delay_of(drawing->picture, link.b, link.a);

    if (topology->links.count > (topology->layout == LAYOUT_MAP ? LABELLED_MAP_LINKS : LABELLED_LINKS))
        return NULL;
    if (out_us == back_us || topology->directed)
        return arena_format(&drawing->arena, "%s", show_duration(out_us).text);
    return arena_format(&drawing->arena, "%s / %s", show_duration(out_us).text, show_duration(back_us).text);
}

static bool points_forward(const struct drawing *drawing, struct link link)
{
    return drawing->looks[link.b].parent == link.a;
}

static bool points_back(const struct drawing *drawing, struct link link)
{
    return drawing->looks[link.a].parent == link.b && !drawing->picture->topology->directed;
}

static struct point towards(struct point from, struct point to, double distance)
{
    double share = distance / fmax(hypot(to.x - from.x, to.y - from.y), distance);

    return (struct point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static void draw_link(struct drawing *drawing, struct link link)
{
    const struct layout_plan *plan = &drawing->plan;
    bool back = points_back(drawing, link), in_tree = back || points_forward(drawing, link);
    struct point bend = layout_bend(plan, drawing->picture->topology, link);
    struct point from = plan->points[back ? link.b : link.a],
                 to = towards(plan->points[back ? link.a : link.b], bend, plan->radius + (in_tree ? 5 : 0));

    fprintf(drawing->file, "<path d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1f\" class=\"%s\"/>\n", from.x, from.y,
            bend.x, bend.y, to.x, to.y,
            in_tree                                ? "tree"
            : drawing->picture->topology->directed ? "link oneway"
                                                   : "link");
}

static void draw_text(struct drawing *drawing, struct point at, const char *style, const char *text)
{
    for (int pass = 0; text && *text && pass < 2; pass++)
        if (pass || strcmp(style, "name") != 0)
            fprintf(drawing->file, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s%s\">%s</text>\n", at.x, at.y,
                    style, pass ? "" : " halo", text_markup(&drawing->arena, text));
}

static void draw_labels(struct drawing *drawing)
{
    const struct topology *topology = drawing->picture->topology;
    const struct layout_plan *plan = &drawing->plan;

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];
        struct point a = plan->points[link.a], b = plan->points[link.b],
                     bend = layout_bend(plan, topology, link);

        draw_text(drawing, (struct point){(a.x + b.x + 2 * bend.x) / 4, (a.y + b.y + 2 * bend.y) / 4 + 4},
                  "delay", link_label(drawing, link));
    }
    for (int32_t node = 0; node < topology->node_count; node++) {
        struct point at = plan->points[node];

        draw_text(drawing, (struct point){at.x, at.y + (plan->names_inside ? 5 : -plan->radius - 4)},
                  plan->names_inside ? "name" : "outside", NAME_OF(topology, node));
        if (plan->names_inside || topology->node_count <= LABELLED_MAP_LINKS)
            draw_text(drawing, (struct point){at.x, at.y + plan->radius + 14}, "caption",
                      drawing->looks[node].caption);
    }
}

static void draw_svg(struct drawing *drawing)
{
    static const char marker[] =
        "<marker id=\"%s\" viewBox=\"0 0 10 10\" refX=\"%d\" refY=\"5\" markerUnits=\"userSpaceOnUse\" markerWidth=\"12\" "
        "markerHeight=\"12\" orient=\"auto\"><path d=\"M0 0L10 5L0 10z\" fill=\"%s\"/></marker>\n";
    const struct topology *topology = drawing->picture->topology;
    const struct layout_plan *plan = &drawing->plan;
    double width = fmax(plan->width, TITLE_CHARACTER * text_columns(drawing->picture->title) + 20);

    fprintf(
        drawing->file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %1$.0f %2$.0f\" width=\"%1$.0f\" height=\"%2$.0f\">\n"
        "<style>text{font:12px sans-serif;text-anchor:middle;fill:#1e293b}.title{font-size:15px;font-weight:bold}"
        ".name{font-size:14px}.delay{fill:#64748b;font-size:11px}.caption{font-size:11px}"
        ".halo{fill:#fff;stroke:#fff;stroke-width:4px;stroke-linejoin:round}"
        ".link{fill:none;stroke:" LINK_COLOUR ";stroke-width:1.5}.oneway{marker-end:url(#oneway)}"
        ".tree{fill:none;stroke:" TREE_COLOUR ";stroke-width:3.5;marker-end:url(#tree)}</style>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        width, plan->height + TITLE_HEIGHT);
    fprintf(drawing->file, marker, "oneway", 10, LINK_COLOUR);
    fprintf(drawing->file, marker, "tree", 6, TREE_COLOUR);
    draw_text(drawing, (struct point){width / 2, TITLE_HEIGHT}, "title", drawing->picture->title);
    fprintf(drawing->file, "<g transform=\"translate(%.1f %d)\">\n", (width - plan->width) / 2, TITLE_HEIGHT);
    for (size_t i = 0; i < topology->links.count; i++)
        draw_link(drawing, topology->links.at[i]);
    for (int32_t node = 0; node < topology->node_count; node++)
        fprintf(drawing->file,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\" fill=\"%s\" stroke=\"%s\" stroke-width=\"2\"/>\n",
                plan->points[node].x, plan->points[node].y, plan->radius,
                tones[drawing->looks[node].tone].fill, tones[drawing->looks[node].tone].stroke);
    draw_labels(drawing);
    fputs("</g>\n</svg>\n", drawing->file);
}

static void draw_dot(struct drawing *drawing)
{
    enum { POINTS_PER_INCH = 72 };
    const struct picture *picture = drawing->picture;
    const struct topology *topology = picture->topology;
    struct arena *arena = &drawing->arena;

    fprintf(drawing->file,
            "%sgraph {\n  layout=neato; labelloc=t; label=\"%s\"; fontname=\"sans-serif\";\n"
            "  node [style=filled, fontname=\"sans-serif\", width=0.5];\n  edge [color=\"" LINK_COLOUR
            "\", fontname=\"sans-serif\", fontsize=10];\n",
            topology->directed ? "di" : "", text_dot_label(arena, picture->title));
    for (int32_t node = 0; node < topology->node_count; node++) {
        const struct look *look = &drawing->looks[node];

        fprintf(
            drawing->file,
            "  %1$s [label=%1$s, xlabel=\"%2$s\", pos=\"%3$.2f,%4$.2f!\", fillcolor=\"%5$s\", color=\"%6$s\"];\n",
            dot_identifier(topology, node, arena), look->caption,
            drawing->plan.points[node].x / POINTS_PER_INCH, -drawing->plan.points[node].y / POINTS_PER_INCH,
            tones[look->tone].fill, tones[look->tone].stroke);
    }
    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];
        const char *label = link_label(drawing, link);

        fprintf(drawing->file, "  %s %s %s [delay=%.15g, label=\"%s\"",
                dot_identifier(topology, link.a, arena), topology->directed ? "->" : "--",
                dot_identifier(topology, link.b, arena),
                (double)delay_of(picture, link.a, link.b) / MILLISECOND, label ? label : "");
        if (points_back(drawing, link) || points_forward(drawing, link))
            fprintf(drawing->file, ", color=\"" TREE_COLOUR "\", penwidth=3, dir=%s",
                    points_back(drawing, link) ? "back" : "forward");
        fputs("];\n", drawing->file);
    }
    fputs("}\n", drawing->file);
}

static bool write_with(void (*draw)(struct drawing *drawing), const struct picture *picture, FILE *file,
                       struct failure *failure)
{
    struct drawing drawing = {.picture = picture, .file = file};
    bool planned = layout_plan(&drawing.plan, picture->topology, failure);

    if (planned) {
        drawing.looks = picture_looks(picture);
        draw(&drawing);
    }
    free(drawing.plan.points);
    free(drawing.looks);
    arena_free(&drawing.arena);
    return planned;
}

bool picture_write_svg(const struct picture *picture, FILE *file, struct failure *failure)
{
    return write_with(draw_svg, picture, file, failure);
}

bool picture_write_dot(const struct picture *picture, FILE *file, struct failure *failure)
{
    return write_with(draw_dot, picture, file, failure);
}
