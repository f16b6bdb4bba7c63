#include "views/diagram/chart.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum {
    WIDEST = 1700,        /* with what steps changed; notes may take twice as much */
    LABELLED_ARROWS = 60, /* of more, only the colour tells the type */
    FEW_ARROWS = 16,      /* of more, only those with values are labelled */
    LONGEST_NAME = 20,    /* in characters, of a node */
    LONGEST_MESSAGE = 32,
    BORDER = 1200, /* round the rows, for labels */
    BAND_LEAD = 5, /* so that the step which begins a round lies within it */
    NEAR = 15,     /* from an event to its words, at most */
    FAR = 45,      /* the same, for a witness */
    TICKS = 10,
};

/* They are --type-0 and the rest, of views/page/base.css. */
const char *chart_colour(const struct timeline *timeline, size_t form)
{
    static const char *const colours[] = {"#7c3aed", "#0d9488", "#ca8a04", "#c026d3",
                                          "#0284c7", "#65a30d", "#78716c", "#1e3a8a"};

    return colours[timeline_rank_type(timeline, form) % COUNT_OF(colours)];
}

static bool add_label(struct chart *chart, struct label label, struct spot spot)
{
    label.spot = spot;
    if (spot.found)
        PUSH(chart->labels, label);
    return spot.found;
}

/* One line, that a blank sheet has too. */
static struct label plain_label(const char *kind, struct font font, const char *text)
{
    return (struct label){kind, font, {{text}}, true};
}

static struct point size_of(struct label label)
{
    return label_extent(label.font, label.words.lines);
}

/* From a node's record to that of the nearest node above it that has one for the same snapshot. */
static struct rule cut_above(const struct grid *grid, int32_t record)
{
    const struct moment *moments = grid->timeline->moments.at;
    struct point from = grid_point(grid, record), to = {from.x, -MARK_RADIUS * 4};

    for (int32_t i = 0; i < (int32_t)grid->timeline->moments.count; i++)
        if (moments[i].records && moments[i].snapshot == moments[record].snapshot) {
            struct point other = grid_point(grid, i);

            to = other.y < from.y && other.y > to.y ? other : to;
        }
    return (struct rule){from, to};
}

static void add_rule(struct placer *placer, struct rule rule)
{
    placer_add_curve(placer, curve_straight(rule.from, rule.to), NO_OWNER);
}

static void add_rules(struct chart *chart, struct placer *placer, struct box rows)
{
    for (int32_t i = 0; i < (int32_t)chart->grid.timeline->moments.count; i++) {
        const struct moment *moment = &chart->grid.timeline->moments.at[i];
        double x = grid_x(&chart->grid, i);

        if (moment->kind == MOMENT_FAULT)
            add_rule(placer, (struct rule){{x, rows.top}, {x, rows.bottom}});
        if (moment->records) {
            PUSH(chart->snapshots, cut_above(&chart->grid, i));
            add_rule(placer, chart->snapshots.at[chart->snapshots.count - 1]);
        }
    }
}

static void add_obstacles(struct chart *chart, struct placer *placer)
{
    const struct grid *grid = &chart->grid;
    const struct timeline *timeline = grid->timeline;

    for (int32_t node = 0; node < timeline->scene->topology.node_count; node++)
        placer_add_solid(
            placer, (struct box){grid->left, grid_y(grid, node) - 1, grid->right, grid_y(grid, node) + 1},
            NO_OWNER);
    for (int32_t i = 0; i < (int32_t)timeline->moments.count; i++) {
        const struct moment *moment = &timeline->moments.at[i];

        if (moment->is_event || moment->witness || moment->kind == MOMENT_CRASH)
            placer_add_solid(placer, box_of_circle(grid_point(grid, i), 5), NO_OWNER);
    }
    chart->routes = arena_allocate(&chart->arena, timeline->arrows.count + 1, sizeof *chart->routes);
    for (int32_t i = 0; i < (int32_t)timeline->arrows.count; i++) {
        const struct arrow *arrow = &timeline->arrows.at[i];
        struct route *route = &chart->routes[i];

        if (arrow->is_hidden)
            continue;
        *route = route_of(grid, arrow);
        for (int piece = 1; piece < route->count; piece++)
            placer_add_curve(placer, curve_straight(route->points[piece - 1], route->points[piece]), i);
        if (arrow_arrives(arrow))
            placer_add_solid(placer, arrowhead_box(route->head), NO_OWNER);
        if (route->waits || !arrow_arrives(arrow))
            placer_add_solid(placer, box_of_circle(route->points[1], MARK_RADIUS + 1), NO_OWNER);
    }
}

static void label_nodes(struct chart *chart, struct placer *placer)
{
    const struct timeline *timeline = chart->grid.timeline;

    for (int32_t row = 0; row < timeline->scene->topology.node_count; row++) {
        int32_t node = chart->grid.nodes[row];
        const char *name =
            font_shorten(&chart->arena, NAME_OF(&timeline->scene->topology, node), LONGEST_NAME);
        struct label label = plain_label(
            "name", (struct font){14, timeline->nodes[node].is_witness ? WRONG : INK, true},
            timeline->nodes[node].is_traitor ? arena_format(&chart->arena, "%s (Byzantine)", name) : name);
        struct point size = size_of(label);

        add_label(chart, label,
                  placer_put(placer, box_around((struct point){chart->grid.left - 6 - size.x / 2,
                                                               grid_y(&chart->grid, node)},
                                                size)));
    }
}

struct rule chart_leader(const struct chart *chart, const struct label *label)
{
    struct point event =
        grid_point(&chart->grid, (int32_t)(label->moment - chart->grid.timeline->moments.at));
    struct box box = label->spot.box;

    return (struct rule){
        event, {fmax(box.left + 2, fmin(event.x, box.right - 2)), fmax(box.top, fmin(event.y, box.bottom))}};
}

static void label_events(struct chart *chart, struct placer *placer, bool witnesses)
{
    const struct grid *grid = &chart->grid;

    for (int32_t i = 0; i < (int32_t)grid->timeline->moments.count; i++) {
        const struct moment *moment = &grid->timeline->moments.at[i];
        struct label label = {
            "note", {NOTE_SIZE, witnesses ? WRONG : INK}, grid_words(grid, moment), .moment = moment};

        if (!label.words.lines[0] || witnesses != !!moment->witness)
            continue;

        bool is_last = grid->rows[moment->node] == grid->timeline->scene->topology.node_count - 1;

        struct spot spot = placer_put_around(
            placer, size_of(label),
            (struct orbit){grid_point(grid, i), 9, witnesses ? FAR : NEAR, is_last ? M_PI_2 : -M_PI_2});

        if (add_label(chart, label, spot))
            add_rule(placer, chart_leader(chart, &chart->labels.at[chart->labels.count - 1]));
        else
            chart->left_out++;
    }
}

/* A witness is named even if that covers other lines. */
static void label_arrow(struct chart *chart, struct placer *placer, int32_t index)
{
    const struct timeline *timeline = chart->grid.timeline;
    const struct arrow *arrow = &timeline->arrows.at[index];
    const struct route *route = &chart->routes[index];
    struct curve curve = curve_straight(route->points[route->count - 2], route->points[route->count - 1]);
    struct label label = {
        "message",
        {11, arrow->witness ? WRONG : chart_colour(timeline, arrow->type), arrow->witness},
        {{arrow->witness ? arrow->witness : font_shorten(&chart->arena, arrow->text, LONGEST_MESSAGE)}}};
    struct spot spot = placer_put_on(placer, size_of(label), curve, index);

    for (int i = 0; arrow->witness && !spot.found && i < 7; i++)
        spot = placer_put_around(placer, size_of(label),
                                 (struct orbit){curve_at(curve, 0.5 + (i % 2 ? i + 1 : -i) / 16.0), 4, 4, 0});
    add_label(chart, label, spot);
}

static bool is_worth_a_label(const struct chart *chart, const struct arrow *arrow)
{
    const struct timeline *timeline = chart->grid.timeline;

    return !arrow->is_hidden && chart->names_messages &&
           (timeline->shown_arrows <= FEW_ARROWS ||
            strcmp(arrow->text, timeline->message_forms.at[arrow->type].name) != 0);
}

static void label_arrows(struct chart *chart, struct placer *placer, bool witnesses)
{
    const struct timeline *timeline = chart->grid.timeline;

    for (int32_t i = 0; i < (int32_t)timeline->arrows.count; i++) {
        const struct arrow *arrow = &timeline->arrows.at[i];

        if (witnesses ? !!arrow->witness : !arrow->witness && is_worth_a_label(chart, arrow))
            label_arrow(chart, placer, i);
    }
}

/* A round lasts until its node begins another, or crashes. */
static void make_bands(struct chart *chart, int32_t node)
{
    const struct grid *grid = &chart->grid;
    double y = grid_y(grid, node);
    bool is_open = false;

    for (size_t i = 0; i < grid->timeline->moments.count; i++) {
        const struct moment *moment = &grid->timeline->moments.at[i];
        double x = grid->columns[i].x - BAND_LEAD;

        if (moment->node != node || (!moment->round && moment->kind != MOMENT_CRASH))
            continue;
        if (is_open)
            chart->bands.at[chart->bands.count - 1].box.right = x;
        is_open = moment->round && moment->round <= grid->timeline->last_round;
        if (is_open)
            PUSH(chart->bands,
                 (struct band){moment->round,
                               {x, y - grid->row_height / 2, grid->right, y + grid->row_height / 2}});
    }
}

/* Each is named above the first row that has it. */
static void label_rounds(struct chart *chart, struct placer *placer, double top)
{
    int64_t named = 0;

    for (size_t i = 0; i < chart->bands.count; i++) {
        const struct band *band = &chart->bands.at[i];

        if (band->round <= named)
            continue;
        named = band->round;

        struct label label = plain_label("round", (struct font){12, FAINT},
                                         arena_format(&chart->arena, "round %lld", (long long)named));

        if (named > 1 && size_of(label).x > band->box.right - band->box.left)
            label = plain_label("round", label.font, label.words.lines[0] + strlen("round "));

        /* The first may jut out to the left. */
        double x =
            fmin(box_centre(band->box).x, named > 1 ? INFINITY : band->box.right - size_of(label).x / 2);

        add_label(chart, label, placer_put(placer, box_around((struct point){x, top - 10}, size_of(label))));
    }
}

/* From the last to the first, each above those in its way, so that no fault's line runs through another's
 * words. */
static void label_faults(struct chart *chart, struct placer *placer, double top)
{
    const struct timeline *timeline = chart->grid.timeline;

    for (size_t i = timeline->moments.count; i-- > 0;) {
        if (timeline->moments.at[i].kind != MOMENT_FAULT)
            continue;

        struct label label =
            plain_label("fault", (struct font){12, FAULT_COLOUR}, timeline->moments.at[i].text);
        struct point size = size_of(label);
        double x = chart->grid.columns[i].x;
        struct box box = {x + 3, top - size.y - 2, x + 3 + size.x, top - 2};

        while (box.top > placer->frame.top && !add_label(chart, label, placer_put(placer, box)))
            box = (struct box){box.left, box.top - size.y - 2, box.right, box.bottom - size.y - 2};
        placer_add_solid(placer, (struct box){x, box.top, x, top}, NO_OWNER);
        PUSH(chart->faults, (struct rule){{x, box.top}, {x, chart->axis_y}});
    }
}

/* 1, 2 or 5 times a power of ten. */
static int64_t choose_tick(int64_t duration)
{
    int64_t tick = 1;

    for (int i = 0; duration / tick > TICKS; i++)
        tick = i % 3 == 1 ? tick / 2 * 5 : 2 * tick;
    return tick;
}

static void label_axis(struct chart *chart, struct placer *placer)
{
    const struct timeline *timeline = chart->grid.timeline;
    int64_t duration =
        timeline->moments.count ? timeline->moments.at[timeline->moments.count - 1].time_us : 0;
    int64_t tick = choose_tick(duration);

    for (int64_t time = timeline->has_time ? 0 : tick; time <= duration; time += tick) {
        double x = grid_x_of_time(&chart->grid, time);
        struct label label =
            plain_label("tick", (struct font){12, FAINT},
                        timeline->has_time ? arena_format(&chart->arena, "%s", show_duration(time).text)
                                           : arena_format(&chart->arena, "step %lld", (long long)time));
        struct point size = {size_of(label).x + 8, size_of(label).y};

        if (add_label(chart, label,
                      placer_put(placer, box_around((struct point){x, chart->axis_y + 14}, size))))
            PUSH(chart->ticks, (struct rule){{x, chart->axis_y}, {x, chart->axis_y + 5}});
    }
}

static void arrange(struct chart *chart)
{
    const struct grid *grid = &chart->grid;
    int32_t nodes = grid->timeline->scene->topology.node_count;
    struct box rows = {grid->left, -grid->row_height / 2, grid->right, (nodes - 0.5) * grid->row_height};
    struct placer placer;

    chart->names_messages = grid->timeline->shown_arrows <= LABELLED_ARROWS;
    placer_init(&placer, box_grown(rows, BORDER));
    add_obstacles(chart, &placer);
    add_rules(chart, &placer, rows);
    label_nodes(chart, &placer);
    label_events(chart, &placer, true);
    label_arrows(chart, &placer, true);
    label_events(chart, &placer, false);
    label_arrows(chart, &placer, false);
    rows = box_union(rows, placer.used);
    chart->axis_y = rows.bottom + 4;
    for (int32_t row = 0; row < nodes; row++)
        make_bands(chart, grid->nodes[row]);
    label_rounds(chart, &placer, rows.top);
    label_faults(chart, &placer, fmin(rows.top, placer.used.top));
    label_axis(chart, &placer);
    chart->extent =
        box_union(box_union(rows, placer.used), box_of_circle((struct point){0, chart->axis_y}, 0));
    placer_free(&placer);
}

static void try_chart(struct chart *chart, const struct timeline *timeline, enum detail detail, double room)
{
    chart_free(chart);
    grid_make(&chart->grid, timeline, detail, room, &chart->arena);
    arrange(chart);
}

void chart_make(struct chart *chart, const struct timeline *timeline)
{
    /* Labels that take turns above and below a line need half of their width. */
    static const double rooms[] = {0.6, 0.8, 1.05, 1.4};

    *chart = (struct chart){0};
    for (enum detail detail = DETAIL_CHANGES;; detail--) {
        double widest = detail == DETAIL_NOTES ? 2 * WIDEST : WIDEST;
        size_t tries = 0;

        do
            try_chart(chart, timeline, detail, rooms[tries++]);
        while (chart->left_out && chart->grid.right <= widest && tries < COUNT_OF(rooms));
        if (chart->grid.right <= widest || detail == DETAIL_DENSE)
            return;
    }
}

void chart_free(struct chart *chart)
{
    free(chart->labels.at);
    free(chart->faults.at);
    free(chart->snapshots.at);
    free(chart->ticks.at);
    free(chart->bands.at);
    arena_free(&chart->arena);
    *chart = (struct chart){0};
}
