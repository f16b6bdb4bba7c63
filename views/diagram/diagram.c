/* What each part of a diagram looks like, and the legend that says so. */
#include "views/diagram/diagram.h"

#include <string.h>

#include "base/numbers.h"
#include "views/diagram/chart.h"
#include "views/terminal.h"

#define LIFE_PEN ((struct pen){FAINT, 1.5})
#define DOWN_PEN ((struct pen){LINK_COLOUR, 1.5, "2 5"})
#define CUT_PEN ((struct pen){FAULT_COLOUR, 2, "8 4"})
#define PAUSE_PEN ((struct pen){"#ddd6fe", 9})
#define SNAPSHOT_PEN ((struct pen){"#ea580c", 2.5, "7 4"})
#define RETRANSMITTED "6 3"
#define BAND_FILL "#edf1f6"

enum { MOST_FORMS = 16 }; /* in the legend */

struct drawing {
    const struct timeline *timeline;
    const struct chart *chart;
    const struct grid *grid;
    bool blank;
    struct sheet sheet;
    bool has_lost, has_waiting, has_retransmitted, has_hidden, has_crash, has_cut;
};

static int32_t count_nodes(const struct drawing *drawing)
{
    return drawing->timeline->scene->topology.node_count;
}

/* Where a side's rows lie apart, messages within it must pass others, so only the tints can tell the cut. */
static bool sides_lie_together(const struct drawing *drawing, const int32_t *sides)
{
    const int32_t *nodes = drawing->grid->nodes;

    for (int32_t row = 1; row < count_nodes(drawing); row++)
        for (int32_t above = 0; sides[nodes[row]] != sides[nodes[row - 1]] && above < row; above++)
            if (sides[nodes[above]] == sides[nodes[row]])
                return false;
    return true;
}

static void draw_partition(struct drawing *drawing, const struct partition *partition)
{
    const struct grid *grid = drawing->grid;
    double left = grid_x(grid, partition->begins), right = grid_x(grid, partition->ends);
    bool has_cuts = sides_lie_together(drawing, partition->sides);

    for (int32_t row = 0; row < count_nodes(drawing); row++) {
        double y = row * grid->row_height, reach = fmin(10, grid->row_height / 4);
        int32_t side = partition->sides[grid->nodes[row]];

        sheet_box(&drawing->sheet, "side", (struct box){left, y - reach, right, y + reach},
                  side_colour(side));
        y -= grid->row_height / 2;
        if (has_cuts && row && side != partition->sides[grid->nodes[row - 1]]) {
            sheet_line(&drawing->sheet, "cut", (struct point){left, y}, (struct point){right, y}, CUT_PEN);
            drawing->has_cut = true;
        }
    }
}

static void draw_pause(struct drawing *drawing, const struct pause *pause)
{
    double y = grid_y(drawing->grid, pause->node);

    sheet_line(&drawing->sheet, "paused", (struct point){grid_x(drawing->grid, pause->begins), y},
               (struct point){grid_x(drawing->grid, pause->ends), y}, PAUSE_PEN);
}

static void draw_background(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    struct sheet *sheet = &drawing->sheet;
    struct pen axis = {LINK_COLOUR, 1};

    for (size_t i = 0; i < chart->bands.count; i++)
        if (chart->bands.at[i].round % 2)
            sheet_box(sheet, "round", chart->bands.at[i].box, BAND_FILL);
    for (size_t i = 0; i < drawing->timeline->partitions.count; i++)
        draw_partition(drawing, &drawing->timeline->partitions.at[i]);
    for (size_t i = 0; i < drawing->timeline->pauses.count; i++)
        draw_pause(drawing, &drawing->timeline->pauses.at[i]);
    for (size_t i = 0; i < chart->faults.count; i++)
        sheet_line(sheet, "fault", chart->faults.at[i].from, chart->faults.at[i].to,
                   (struct pen){FAULT_COLOUR, 1, "2 3"});
    sheet_line(sheet, "axis", (struct point){0, chart->axis_y},
               (struct point){chart->grid.right, chart->axis_y}, axis);
    for (size_t i = 0; i < chart->ticks.count; i++)
        sheet_line(sheet, "axis", chart->ticks.at[i].from, chart->ticks.at[i].to, axis);
}

/* It is dotted from a crash until any restart. */
static void draw_life(struct drawing *drawing, int32_t node)
{
    const struct timeline *timeline = drawing->timeline;
    struct point from = {drawing->grid->left, grid_y(drawing->grid, node)};
    bool is_down = false;

    for (int32_t i = 0; i <= (int32_t)timeline->moments.count; i++) {
        const struct moment *moment = (size_t)i < timeline->moments.count ? &timeline->moments.at[i] : NULL;
        struct point to = {grid_x(drawing->grid, i), from.y};

        if (moment && (moment->node != node || !(is_down ? moment->is_start : moment->kind == MOMENT_CRASH)))
            continue;
        sheet_line(&drawing->sheet, is_down ? "down" : "life", from, to, is_down ? DOWN_PEN : LIFE_PEN);
        is_down = !is_down;
        from = to;
    }
}

static void draw_arrow(struct drawing *drawing, const struct arrow *arrow, const struct route *route)
{
    const struct timeline *timeline = drawing->timeline;
    const struct topology *topology = &timeline->scene->topology;
    struct sheet *sheet = &drawing->sheet;
    bool is_witness = arrow->witness && !drawing->blank,
         is_dashed = arrow->was_retransmitted && !route->waits;
    struct pen pen = {is_witness ? WRONG : chart_colour(timeline, arrow->type), is_witness ? 3
                                                                                : timeline->shown_arrows > 100
                                                                                    ? 0.8
                                                                                    : 1.4};
    const char *tip =
        arena_format(&sheet->arena, "%s→%s%s%s", NAME_OF(topology, arrow->from), NAME_OF(topology, arrow->to),
                     drawing->blank ? "" : " ", drawing->blank ? "" : arrow->text);

    for (int i = 1; i < route->count; i++)
        sheet_curve(sheet, is_witness ? "message witness" : "message",
                    curve_straight(route->points[i - 1], route->points[i]),
                    (struct pen){pen.colour, pen.width,
                                 route->waits && i == 2 ? "1.5 3"
                                 : is_dashed            ? RETRANSMITTED
                                                        : NULL},
                    tip);
    if (arrow_arrives(arrow))
        sheet_arrowhead(sheet, route->head, pen.colour);
    if (arrow->is_lost) {
        sheet_cross(sheet, "cross lost", route->points[1], MARK_RADIUS, (struct pen){pen.colour, 2});
        drawing->has_lost = true;
    } else if (route->waits || !arrow_arrives(arrow)) {
        sheet_disc(sheet, "event waiting", route->points[1], MARK_RADIUS, (struct pen){pen.colour, 1.4},
                   PAPER, NULL);
        drawing->has_waiting = true;
    }
    drawing->has_retransmitted |= is_dashed;
}

/* Witnesses come last, and so lie on top. */
static void draw_arrows(struct drawing *drawing)
{
    for (int witnesses = 0; witnesses < 2; witnesses++)
        for (size_t i = 0; i < drawing->timeline->arrows.count; i++) {
            const struct arrow *arrow = &drawing->timeline->arrows.at[i];

            drawing->has_hidden |= arrow->is_hidden;
            if (!arrow->is_hidden && witnesses == (arrow->witness && !drawing->blank))
                draw_arrow(drawing, arrow, &drawing->chart->routes[i]);
        }
}

static void draw_answer_lines(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;

    for (size_t i = 0; i < chart->snapshots.count; i++)
        sheet_line(&drawing->sheet, "snapshot", chart->snapshots.at[i].from, chart->snapshots.at[i].to,
                   SNAPSHOT_PEN);
    for (size_t i = 0; i < chart->labels.count; i++)
        if (chart->labels.at[i].moment) {
            struct rule leader = chart_leader(chart, &chart->labels.at[i]);

            sheet_line(&drawing->sheet, "leader", leader.from, leader.to,
                       (struct pen){chart->labels.at[i].font.colour, 0.7});
        }
}

static void draw_moment(struct drawing *drawing, int32_t index)
{
    const struct moment *moment = &drawing->timeline->moments.at[index];
    bool is_witness = moment->witness && !drawing->blank;

    if (moment->kind == MOMENT_CRASH) {
        sheet_cross(&drawing->sheet, "cross crash", grid_point(drawing->grid, index), 4.5,
                    (struct pen){is_witness ? WRONG : FAULT_COLOUR, 3});
        drawing->has_crash = true;
    } else if (moment->is_event || is_witness) {
        sheet_disc(&drawing->sheet, is_witness ? "event witness" : "event", grid_point(drawing->grid, index),
                   is_witness ? 5 : grid_event_radius(drawing->grid), (struct pen){"none"},
                   is_witness ? WRONG : INK,
                   arena_format(&drawing->sheet.arena, "step %lld", (long long)moment->step));
    }
}

static void draw_label(struct drawing *drawing, struct label label)
{
    if (drawing->blank && !label.is_given)
        return;
    if (drawing->blank && strcmp(label.font.colour, WRONG) == 0)
        label.font.colour = INK;
    sheet_label(&drawing->sheet, label.kind, label.spot, label.font, label.words.lines);
}

static void explain_marks(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    const struct {
        bool applies;
        struct key key;
    } keys[] = {
        {drawing->has_retransmitted, {KEY_LINE, {FAINT, 1.4, RETRANSMITTED}, .text = "retransmitted"}},
        {drawing->has_lost, {KEY_CROSS, {FAINT, 1.4}, .text = "lost"}},
        {drawing->has_waiting,
         {KEY_RING,
          {FAINT, 1.4},
          .text = timeline->partitions.count ? "waiting, or still on its way" : "still on its way"}},
        {drawing->has_crash, {KEY_CROSS, {FAULT_COLOUR, 1.5}, .text = "crash"}},
        {timeline->pauses.count, {KEY_LINE, PAUSE_PEN, .text = "paused"}},
        {drawing->has_cut, {KEY_LINE, CUT_PEN, .text = "partition"}},
        {drawing->chart->snapshots.count && !drawing->blank,
         {KEY_LINE, SNAPSHOT_PEN, .text = "the snapshot's cut"}},
        {timeline->has_witnesses && !drawing->blank, {KEY_LINE, {WRONG, 3}, .text = "shows the violation"}},
    };

    for (size_t i = 0; i < timeline->message_forms.count && i < MOST_FORMS; i++) {
        const struct form *form = &timeline->message_forms.at[i];

        sheet_add_key(&drawing->sheet, (struct key){KEY_ARROW, {chart_colour(timeline, i), 1.4}}, "%s",
                      drawing->blank || !drawing->chart->names_messages ? form->name : form->pattern);
    }
    for (size_t i = 0; !drawing->blank && drawing->grid->detail >= DETAIL_NOTES &&
                       i < timeline->note_forms.count && i < MOST_FORMS;
         i++)
        if (strcmp(timeline->note_forms.at[i].name, timeline->note_forms.at[i].pattern) != 0)
            sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS}, "• %s",
                          timeline->note_forms.at[i].pattern);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].applies)
            sheet_add_key(&drawing->sheet, keys[i].key, "%s", keys[i].key.text);
}

/* What is not as it was, or not there at all. */
static void explain_liberties(struct drawing *drawing)
{
    const struct timeline *timeline = drawing->timeline;
    struct arena *arena = &drawing->sheet.arena;
    bool tells = !drawing->blank;
    const char *text = arena_format(
        arena, "%s%s%s", timeline->has_time && drawing->grid->is_stretched ? "Time is not to scale. " : "",
        drawing->has_hidden ? "The messages that only end rounds are left out. " : "",
        !tells || drawing->grid->detail == DETAIL_CHANGES ? ""
        : drawing->grid->detail < DETAIL_NOTES && timeline->note_forms.count
            ? "There is no room for the notes, or for changes of state. "
            : "There is no room for changes of state. ");

    if (tells && drawing->chart->left_out)
        text = arena_format(arena, "%sThere is no room to label %s. ", text,
                            show_count(drawing->chart->left_out, "event").text);
    if (timeline->limit) {
        const struct moment *last = &timeline->moments.at[timeline->moments.count - 1];
        const char *where =
            arena_format(arena, "after step %s%s%s, at its limit of %s", show_number(last->step).text,
                         timeline->has_time ? " and " : "",
                         timeline->has_time ? show_duration(last->time_us).text : "", timeline->limit);

        text =
            arena_format(arena, "%sThe run goes on: the diagram stops %s. %s", text, where,
                         tells && timeline->lacks_witnesses ? "Witnesses of the violation come later." : "");
        remark("the diagram stops %s", where);
    }
    if (*text)
        sheet_add_key(&drawing->sheet, (struct key){KEY_WORDS, .begins_row = true}, "%s", text);
}

void diagram_write(const struct timeline *timeline, bool blank, FILE *file)
{
    struct chart chart;
    struct drawing drawing = {timeline, &chart, &chart.grid, blank};

    chart_make(&chart, timeline);
    sheet_init(&drawing.sheet);
    draw_background(&drawing);
    for (int32_t node = 0; node < count_nodes(&drawing); node++)
        draw_life(&drawing, node);
    draw_arrows(&drawing);
    if (!blank)
        draw_answer_lines(&drawing);
    for (int32_t i = 0; i < (int32_t)timeline->moments.count; i++)
        draw_moment(&drawing, i);
    for (size_t i = 0; i < chart.labels.count; i++)
        draw_label(&drawing, chart.labels.at[i]);
    explain_marks(&drawing);
    explain_liberties(&drawing);
    sheet_finish(&drawing.sheet, chart.extent, timeline->scene->title, blank ? NULL : timeline->scene->end,
                 file);
    chart_free(&chart);
}
