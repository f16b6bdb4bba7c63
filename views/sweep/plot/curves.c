/* What is inside a frame: spreads at the back, then bounds, lines, signs and marks. */
#include "views/sweep/plot/figure.h"

enum { STRIPE = 8, STROKE_WIDTH = 2 };

#define NO_PLACE SIZE_MAX

/* One line in one panel. */
struct curve {
    struct figure *figure;
    const struct panel *panel;
    struct section section;
    size_t pen;
};

/* Which of how many, among the lines that would hide one another. */
struct turn {
    int rank, count;
};

static double x_of(const struct curve *curve, size_t place)
{
    return curve->panel->left + figure_x(curve->figure, place);
}

/* NAN where there is no point, which compares as near to nothing. */
static double y_of(const struct curve *curve, size_t pen, size_t place, enum measure measure)
{
    const struct statistic *statistic = line_statistic(&curve->section.lines[pen], place, measure);

    return statistic ? panel_y(curve->panel, statistic_mean(statistic)) : NAN;
}

/* The place that a point is joined to, at its left (-1) or right (1). A missing measure leaves a gap. */
static size_t neighbour_of(const struct curve *curve, size_t place, int side, enum measure measure)
{
    const struct line *line = &curve->section.lines[curve->pen];
    const struct across *across = &curve->figure->across;

    while (across->is_ordered && (place += (size_t)side) < across->place_count)
        if (line->groups[place])
            return line_statistic(line, place, measure) ? place : NO_PLACE;
    return NO_PLACE;
}

static struct turn turn_between(const struct curve *curve, size_t from, size_t to, enum measure measure)
{
    struct turn turn = {0};

    for (size_t pen = 0; pen < curve->section.count; pen++)
        if (fabs(y_of(curve, pen, from, measure) - y_of(curve, curve->pen, from, measure)) <= STROKE_WIDTH &&
            fabs(y_of(curve, pen, to, measure) - y_of(curve, curve->pen, to, measure)) <= STROKE_WIDTH) {
            turn.rank += pen < curve->pen;
            turn.count++;
        }
    return turn;
}

/* A crowd is a chain of marks, of which each would cover the next. */
static struct turn turn_in_crowd(const struct curve *curve, size_t place)
{
    enum measure measure = curve->panel->subject->measure;
    double top = y_of(curve, curve->pen, place, measure), bottom = top;
    struct turn turn = {0};
    int known;

    do {
        known = turn.count;
        turn = (struct turn){0};
        for (size_t pen = 0; pen < curve->section.count; pen++) {
            double y = y_of(curve, pen, place, measure);

            if (y >= top - MARK_WIDTH / 2.0 && y <= bottom + MARK_WIDTH / 2.0) {
                top = fmin(top, y);
                bottom = fmax(bottom, y);
                turn.rank += pen < curve->pen;
                turn.count++;
            }
        }
    } while (turn.count > known);
    return turn;
}

static double x_in_turn(const struct curve *curve, size_t place, struct turn turn)
{
    return x_of(curve, place) + MARK_WIDTH * (turn.rank - (turn.count - 1) / 2.0);
}

static double x_by_pen(const struct curve *curve, size_t place)
{
    return x_in_turn(curve, place, (struct turn){(int)curve->pen, (int)curve->section.count});
}

/* Over a name every line has a column of its own. Along a scale, a mark moves only out of another's way. */
static double x_of_mark(const struct curve *curve, size_t place)
{
    if (!curve->figure->across.is_ordered)
        return x_by_pen(curve, place);

    struct turn turn = turn_in_crowd(curve, place);

    curve->figure->has_neighbours |= turn.count > 1;
    return turn.count ? x_in_turn(curve, place, turn) : x_of(curve, place);
}

/* Many bands on top of one another must stay paler than a line. */
static double band_opacity(struct section section)
{
    return fmin(0.16, 0.4 / (double)section.count);
}

static void draw_spread(const struct curve *curve, size_t place)
{
    const struct panel *panel = curve->panel;
    const struct line *line = &curve->section.lines[curve->pen];
    struct canvas *canvas = &curve->figure->canvas;
    enum measure measure = panel->subject->measure;
    const struct statistic *here = line_statistic(line, place, measure);

    if (!here || panel->is_share)
        return;

    size_t left = neighbour_of(curve, place, -1, measure);
    const struct statistic *before = left == NO_PLACE ? NULL : line_statistic(line, left, measure);

    curve->figure->has_spread |= here->least < here->most;
    if (before && (before->least < before->most || here->least < here->most))
        fprintf(canvas->file,
                "<path class=\"band\" d=\"M%.1f %.1fV%.1fL%.1f %.1fV%.1fz\" fill=\"%s\" opacity=\"%.2f\"/>\n",
                x_of(curve, left), panel_y(panel, before->least), panel_y(panel, before->most),
                x_of(curve, place), panel_y(panel, here->most), panel_y(panel, here->least),
                pen_colour(curve->pen), band_opacity(curve->section));
    else if (!before && here->least < here->most && neighbour_of(curve, place, 1, measure) == NO_PLACE)
        canvas_stroke(canvas, STROKE_SPREAD, pen_colour(curve->pen), x_of_mark(curve, place),
                      panel_y(panel, here->least), x_of_mark(curve, place), panel_y(panel, here->most));
}

/* A stretch of a bound, as far as it lies within the frame. One that several lines share is grey. */
static void draw_dashes(const struct curve *curve, size_t from, size_t to)
{
    enum measure bound = curve->panel->subject->bound;
    struct turn turn = turn_between(curve, from, to, bound);
    double top = curve->panel->top;
    double x1 = x_of(curve, from), y1 = y_of(curve, curve->pen, from, bound);
    double x2 = x_of(curve, to), y2 = y_of(curve, curve->pen, to, bound);

    if (y1 < top && y2 < top)
        return;

    curve->figure->has_dashes = true;

    double crossing = y1 < top || y2 < top ? x1 + (x2 - x1) * (top - y1) / (y2 - y1) : 0;

    canvas_stroke(&curve->figure->canvas, STROKE_BOUND, turn.count > 1 ? AXIS_COLOUR : pen_colour(curve->pen),
                  y1 < top ? crossing : x1, fmax(y1, top), y2 < top ? crossing : x2, fmax(y2, top));
}

static void draw_bound(const struct curve *curve, size_t place)
{
    const struct subject *subject = curve->panel->subject;
    const struct statistic *bound =
        subject->bound_name ? line_statistic(&curve->section.lines[curve->pen], place, subject->bound) : NULL;

    if (!bound || curve->panel->is_empty)
        return;

    size_t left = neighbour_of(curve, place, -1, subject->bound);
    bool is_last = neighbour_of(curve, place, 1, subject->bound) == NO_PLACE;
    double y = panel_y(curve->panel, statistic_mean(bound));

    if (left != NO_PLACE)
        draw_dashes(curve, left, place);
    if (is_last && panel_is_above(curve->panel, statistic_mean(bound))) {
        canvas_sign(&curve->figure->canvas, x_by_pen(curve, place), curve->panel->top - 9, SIGN_ABOVE,
                    pen_colour(curve->pen));
    } else if (is_last && left == NO_PLACE) {
        canvas_sign(&curve->figure->canvas, x_of_mark(curve, place), y, SIGN_BOUND, pen_colour(curve->pen));
        curve->figure->has_limits = true;
    }
}

/* Of equal lines each covers less than the one before, which leaves a stripe of every colour. */
static void draw_stretch(const struct curve *curve, size_t place)
{
    enum measure measure = curve->panel->subject->measure;
    double y = y_of(curve, curve->pen, place, measure);
    size_t left = isnan(y) ? NO_PLACE : neighbour_of(curve, place, -1, measure);

    if (left == NO_PLACE)
        return;

    struct turn turn = turn_between(curve, left, place, measure);
    FILE *file = curve->figure->canvas.file;

    fprintf(file, "<path class=\"measured\" stroke-width=\"2.5\" d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"",
            x_of(curve, left), y_of(curve, curve->pen, left, measure), x_of(curve, place), y,
            pen_colour(curve->pen));
    if (turn.rank)
        fprintf(file, " stroke-dasharray=\"%d %d\" stroke-dashoffset=\"%.1f\"",
                STRIPE * (turn.count - turn.rank), STRIPE * turn.rank, x_of(curve, left));
    fputs(turn.rank ? "/>\n" : " stroke-linecap=\"round\"/>\n", file);
    curve->figure->has_stripes |= turn.rank > 0;
}

/* Marks that would touch along a line are left out, unless a point has no line to show it. */
static void draw_mark(const struct curve *curve, size_t place)
{
    const struct figure *figure = curve->figure;
    enum measure measure = curve->panel->subject->measure;
    double y = y_of(curve, curve->pen, place, measure);

    if (!isnan(y) && ((double)figure->across.place_count * MARK_WIDTH <= figure->frame_width ||
                      neighbour_of(curve, place, -1, measure) == NO_PLACE))
        canvas_mark(&curve->figure->canvas, x_of_mark(curve, place), y, curve->pen);
}

static void draw_trouble(const struct curve *curve, size_t place)
{
    const struct group *group = curve->section.lines[curve->pen].groups[place];
    struct canvas *canvas = &curve->figure->canvas;
    double y = y_of(curve, curve->pen, place, curve->panel->subject->measure);
    double foot = curve->panel->top + curve->panel->height + FOOT_HEIGHT / 2.0;

    if (group && group->endings[ENDING_VIOLATED] && curve->panel->subject->measure != MEASURE_VIOLATED)
        canvas_sign(canvas, x_of_mark(curve, place), isnan(y) ? foot : y, SIGN_VIOLATED, NULL);
    if (group && group->endings[ENDING_FAILED])
        canvas_sign(canvas, x_by_pen(curve, place), foot, SIGN_FAILED, pen_colour(curve->pen));
}

void curves_draw(struct figure *figure, const struct panel *panel, struct section section)
{
    static void (*const layers[])(const struct curve *curve, size_t place) = {
        draw_spread, draw_bound, draw_stretch, draw_trouble, draw_mark};

    for (size_t layer = 0; layer < COUNT_OF(layers); layer++)
        for (size_t pen = 0; pen < section.count; pen++)
            for (size_t place = 0; place < figure->across.place_count; place++)
                layers[layer](&(struct curve){figure, panel, section, pen}, place);
}
