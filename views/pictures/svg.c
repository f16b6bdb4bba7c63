/* The picture as a figure: what each part looks like, and the legend that says so. */
#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "views/pictures/arrangement.h"

#define CUT_PEN ((struct pen){"#f19999", 1.5, "2 4"})

enum { NAME_SIZE = 15 };

struct drawing {
    const struct picture *picture;
    const struct look *looks;
    const struct arrangement *arrangement;
    double least_progress, most_progress;
    struct sheet sheet;
};

static struct pen pen_of_link(enum pace pace, bool in_tree, bool paces_differ)
{
    struct pen pen = {in_tree ? TREE_COLOUR : LINK_COLOUR, in_tree ? 2 : 1.5,
                      pace == PACE_SLOW ? "7 5" : NULL};

    if (pace == PACE_QUICK)
        pen.width += 2.5;
    else if (in_tree && !paces_differ)
        pen.width += 1.5;
    return pen;
}

/* Each side is a tinted patch beneath its nodes and the links between them. */
static void draw_sides(struct drawing *drawing)
{
    const struct picture *picture = drawing->picture;
    const struct arrangement *arrangement = drawing->arrangement;
    double reach = arrangement->plan->radius + HALO;

    for (size_t i = 0; i < picture->topology->links.count; i++) {
        struct link link = picture->topology->links.at[i];
        struct curve curve = {arrangement->nodes[link.a].centre, arrangement->links[i].curve.control,
                              arrangement->nodes[link.b].centre};

        if (!picture_parts(picture, link))
            sheet_curve(&drawing->sheet, "side", curve,
                        (struct pen){side_colour(picture->sides[link.a]), 2 * reach}, NULL);
    }
    for (int32_t node = 0; node < picture->topology->node_count; node++)
        sheet_disc(&drawing->sheet, "side", arrangement->nodes[node].centre, reach, (struct pen){"none"},
                   side_colour(picture->sides[node]), NULL);
}

static void draw_link(struct drawing *drawing, struct link link, const struct arranged_link *arranged)
{
    const struct topology *topology = drawing->picture->topology;
    const struct delays *delays = drawing->arrangement->delays;
    const char *const *lines = arranged->label.lines;
    bool is_cut = picture_cuts(drawing->picture, link);
    struct pen pen =
        is_cut ? CUT_PEN : pen_of_link(delays_pace(delays, link), arranged->in_tree, delays_vary(delays));
    const char *tip = arena_format(&drawing->sheet.arena, "%s %s %s: %s%s%s", NAME_OF(topology, link.a),
                                   topology->directed ? "→" : "–", NAME_OF(topology, link.b), lines[0],
                                   lines[1] ? ", " : "", lines[1] ? lines[1] : "");

    pen.colour = arranged->in_tree ? TREE_COLOUR : pen.colour;
    sheet_curve(&drawing->sheet,
                arranged->in_tree ? "tree"
                : is_cut          ? "cut"
                                  : "link",
                arranged->curve, pen, tip);
    for (int i = 0; i < arranged->head_count; i++)
        sheet_arrowhead(&drawing->sheet, arranged->heads[i], pen.colour);
}

static bool is_shaded(const struct look *look)
{
    return look->tone <= TONE_ACTIVE && !isnan(look->progress);
}

/* From 0, nearly white, to 1, a blue on which a name can still be read. */
static const char *shade(struct drawing *drawing, double share)
{
    return arena_format(&drawing->sheet.arena, "#%02x%02x%02x", (int)(245 - 149 * share),
                        (int)(249 - 84 * share), (int)(255 - 5 * share));
}

static void draw_node(struct drawing *drawing, int32_t node)
{
    const struct look *look = &drawing->looks[node];
    const struct layout_plan *plan = drawing->arrangement->plan;
    struct point centre = drawing->arrangement->nodes[node].centre;
    struct tone_colours colours = tone_colours[look->tone];
    const char *name = arena_format(&drawing->sheet.arena, "%s", NAME_OF(drawing->picture->topology, node));
    struct font font = {NAME_SIZE, look->tone == TONE_DOWN ? FAINT : INK};
    double range = drawing->most_progress - drawing->least_progress;

    if (range > 0 && is_shaded(look))
        colours.fill = shade(drawing, (look->progress - drawing->least_progress) / range);
    if (look->is_witness)
        sheet_disc(&drawing->sheet, "witness", centre, plan->radius + WITNESS_RING, (struct pen){WRONG, 2.5},
                   PAPER, name);
    sheet_disc(&drawing->sheet, "node", centre, plan->radius,
               (struct pen){colours.stroke, 2, look->tone == TONE_DOWN ? "4 3" : NULL}, colours.fill,
               *look->caption ? arena_format(&drawing->sheet.arena, "%s: %s", name, look->caption) : name);
    font.size *= fmin(1, 1.7 * plan->radius / font_width(font, name));
    if (plan->names_inside)
        sheet_text(&drawing->sheet, "name", centre, font, name);
}

static void draw_labels(struct drawing *drawing)
{
    const struct topology *topology = drawing->picture->topology;

    for (size_t i = 0; i < topology->links.count; i++) {
        const struct arranged_link *link = &drawing->arrangement->links[i];

        if (!picture_cuts(drawing->picture, topology->links.at[i]))
            sheet_label(&drawing->sheet, "delay", link->spot, DELAY_FONT, link->label.lines);
        else if (link->spot.found)
            sheet_cross(&drawing->sheet, "cross", box_centre(link->spot.box), 4.5, (struct pen){WRONG, 2});
    }
    for (int32_t node = 0; node < topology->node_count; node++) {
        const struct arranged_node *arranged = &drawing->arrangement->nodes[node];
        struct font font = NODE_FONT;

        font.colour = drawing->looks[node].tone == TONE_WRONG ? WRONG : font.colour;
        sheet_label(&drawing->sheet, "caption", arranged->spot, font, arranged->lines);
        if (arranged->spot.found && arranged->has_leader)
            sheet_curve(&drawing->sheet, "leader", arranged->leader, (struct pen){font.colour, 0.8}, NULL);
    }
}

/* A key for each kind of line, with the delays that it stands for here. */
static void explain_pace(struct drawing *drawing, enum pace pace)
{
    const struct topology *topology = drawing->picture->topology;
    const struct delays *delays = drawing->arrangement->delays;
    struct key key = {KEY_LINE, pen_of_link(pace, false, true), .begins_row = pace == PACE_QUICK};
    int64_t least_us = NEVER, most_us = 0;

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];

        if (delays_pace(delays, link) == pace && !picture_cuts(drawing->picture, link)) {
            least_us = least(least_us, delays_of_link(delays, link));
            most_us = most(most_us, delays_of_link(delays, link));
        }
    }
    if (least_us < most_us)
        sheet_add_key(&drawing->sheet, key, "%s to %s", show_duration(least_us).text,
                      show_duration(most_us).text);
    else if (least_us == most_us)
        sheet_add_key(&drawing->sheet, key, "%s", show_duration(least_us).text);
}

static void explain_links(struct drawing *drawing)
{
    const struct topology *topology = drawing->picture->topology;
    const struct delays *delays = drawing->arrangement->delays;
    bool weighted = picture_is_weighted(drawing->picture);
    size_t in_tree = 0, branches = 0, cut = 0, parted = 0, unlabelled = 0;

    for (size_t i = 0; i < topology->links.count; i++) {
        struct link link = topology->links.at[i];

        in_tree += drawing->arrangement->links[i].in_tree;
        branches += picture_has_branch(drawing->picture, link);
        cut += picture_cuts(drawing->picture, link);
        parted += picture_parts(drawing->picture, link);
        unlabelled += !drawing->arrangement->links[i].spot.found && !picture_cuts(drawing->picture, link) &&
                      !delays_is_usual(delays, link);
    }
    if (branches)
        sheet_add_key(&drawing->sheet, (struct key){KEY_LINE, {TREE_COLOUR, 3.5}}, "branch");
    else if (in_tree)
        sheet_add_key(&drawing->sheet, (struct key){KEY_ARROW, {TREE_COLOUR, 2.5}}, "parent to child");
    if (cut)
        sheet_add_key(&drawing->sheet, (struct key){KEY_CROSS, {WRONG, 1.5, "2 4"}}, "%s",
                      parted == cut ? "cut by the partition"
                      : parted      ? "down, or cut by the partition"
                                    : "down");
    for (enum pace pace = 0; pace < PACES && !weighted && (delays_vary(delays) || unlabelled); pace++)
        explain_pace(drawing, pace);
    if (delays->usual_links && delays->usual_links == topology->links.count)
        sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS}, "Every link takes %s.",
                      show_duration(delays->usual_us).text);
    else if (delays->usual_links)
        sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS}, "%zu of the %zu links take %s.",
                      delays->usual_links, topology->links.count, show_duration(delays->usual_us).text);
    if (weighted && unlabelled < topology->links.count)
        sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS}, "The numbers on the links are weights.");
    if (unlabelled)
        sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS}, "There is no room to label %s.",
                      show_count((int64_t)unlabelled, "link").text);
}

/* A colour needs no key where a caption says the same. */
static void explain_nodes(struct drawing *drawing)
{
    const struct picture *picture = drawing->picture;
    const struct look *root = &drawing->looks[picture->root], *active = NULL;
    bool has_shades = drawing->most_progress > drawing->least_progress, is_one_status = true,
         has_witness = false;

    for (int32_t node = 0; node < picture->topology->node_count; node++) {
        has_witness |= drawing->looks[node].is_witness;
        if (drawing->looks[node].tone == TONE_ACTIVE) {
            active = active ? active : &drawing->looks[node];
            is_one_status &= strcmp(active->status, drawing->looks[node].status) == 0;
        }
    }
    if (root->tone == TONE_CHOSEN && !root->is_chosen)
        sheet_add_key(&drawing->sheet, (struct key){KEY_DISC, {GOLD, 1.5}, CHOSEN_FILL}, "root");
    if (active && is_one_status && !has_shades && *active->status &&
        strcmp(active->status, active->caption) != 0)
        sheet_add_key(&drawing->sheet, (struct key){KEY_DISC, {TREE_COLOUR, 1.5}, ACTIVE_FILL}, "%s",
                      active->status);
    for (int end = 0; has_shades && end < 2; end++) {
        char text[CAPTION_SIZE];

        picture_describe_progress(picture, end ? drawing->most_progress : drawing->least_progress, text);
        sheet_add_key(&drawing->sheet, (struct key){KEY_DISC, {FAINT, 1.5}, shade(drawing, end)}, "%s", text);
    }
    if (has_witness)
        sheet_add_key(&drawing->sheet, (struct key){KEY_DISC, {WRONG, 2.5}, PAPER}, "shows the violation");
}

static void draw(const struct arrangement *arrangement, FILE *file)
{
    const struct picture *picture = arrangement->picture;
    const struct topology *topology = picture->topology;
    struct drawing drawing = {picture, arrangement->looks, arrangement, INFINITY, -INFINITY};

    for (int32_t node = 0; node < topology->node_count; node++)
        if (is_shaded(&drawing.looks[node])) {
            drawing.least_progress = fmin(drawing.least_progress, drawing.looks[node].progress);
            drawing.most_progress = fmax(drawing.most_progress, drawing.looks[node].progress);
        }
    sheet_init(&drawing.sheet);
    if (picture->sides)
        draw_sides(&drawing);
    for (int in_tree = 0; in_tree < 2; in_tree++)
        for (size_t i = 0; i < topology->links.count; i++)
            if (arrangement->links[i].in_tree == in_tree)
                draw_link(&drawing, topology->links.at[i], &arrangement->links[i]);
    for (int32_t node = 0; node < topology->node_count; node++)
        draw_node(&drawing, node);
    draw_labels(&drawing);
    explain_nodes(&drawing);
    explain_links(&drawing);
    if (arrangement->nodes_left_out)
        sheet_add_key(&drawing.sheet, (struct key){KEY_WORDS}, "There is no room to label %s in full.",
                      show_count(arrangement->nodes_left_out, "node").text);
    sheet_finish(&drawing.sheet, arrangement->extent, picture->title, picture->end, file);
}

bool picture_write_svg(const struct picture *picture, FILE *file, struct failure *failure)
{
    struct layout_plan plan;
    bool planned = layout_plan(&plan, picture->topology, failure);

    if (planned) {
        struct look *looks = picture_looks(picture);
        struct delays delays = delays_of(picture);
        struct arrangement arrangement = {picture, &plan, looks, &delays};

        arrangement_make(&arrangement);
        draw(&arrangement, file);
        arrangement_free(&arrangement);
        free(looks);
    }
    free(plan.points);
    return planned;
}
