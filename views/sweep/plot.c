/* A panel for messages, one for time, and one for the first fact. Across goes the last variable that is a
 * number; the others make a line each. A whisker spans the seeds, and a dashed line is the bound. */
#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "views/sweep/tally.h"

enum {
    WIDTH = 420,
    HEIGHT = 300,
    LEFT = 64,
    RIGHT = 20,
    TOP = 64,
    BOTTOM = 46,
    LEGEND_LINE = 18,
    MOST_LINES = 12
};

static const char *const colours[] = {"#2563eb", "#d97706", "#0d9488", "#9333ea", "#db2777", "#65a30d"};

struct plot {
    const struct tally *tally;
    FILE *file;
    struct arena arena;
    size_t across; /* a variable, or past the last */
    enum { BY_VALUE, BY_NODES, BY_PLACE } scale;
    json_t *lines;    /* the groups of each line, by its label */
    double low, high; /* across */
};

static const char *value_across(const struct plot *plot, const struct group *group)
{
    return plot->across < plot->tally->grid->variables.count
               ? grid_value(plot->tally->grid, group->first_run, plot->across)
               : "";
}

/* Times are in milliseconds, whatever their unit. */
static double position_of(const struct plot *plot, const struct group *group)
{
    const char *value = value_across(plot, group);
    int64_t duration_us;
    size_t place = 0;

    if (plot->scale == BY_NODES)
        return statistic_mean(&group->measures[MEASURE_NODES]);
    if (plot->scale == BY_VALUE)
        return parse_duration(value, &duration_us, &(struct failure){0}) ? (double)duration_us / MILLISECOND
                                                                         : strtod(value, NULL);
    while (*value && plot->tally->grid->variables.at[plot->across].values.at[place] != value)
        place++;
    return (double)place;
}

static void choose_across(struct plot *plot)
{
    const struct tally *tally = plot->tally;
    size_t count = tally->grid->variables.count;

    plot->across = count ? count - 1 : 0;
    plot->scale = BY_PLACE;
    for (size_t i = 0; i < count; i++) {
        const struct variable *variable = &tally->grid->variables.at[i];
        bool grows = variable->kind == VARIES_TOPOLOGY &&
                     tally->groups.at[0].measures[MEASURE_NODES].most !=
                         tally->groups.at[tally->groups.count - 1].measures[MEASURE_NODES].most;

        if (grows || (variable->kind != VARIES_TOPOLOGY && strchr("0123456789", *variable->values.at[0]) &&
                      !strpbrk(variable->values.at[0], ", ") && !strstr(variable->values.at[0], ".."))) {
            plot->across = i;
            plot->scale = grows ? BY_NODES : BY_VALUE;
        }
    }
}

static void sort_into_lines(struct plot *plot)
{
    const struct tally *tally = plot->tally;

    plot->low = INFINITY;
    plot->high = -INFINITY;
    for (size_t index = 0; index < tally->groups.count; index++) {
        const struct group *group = &tally->groups.at[index];
        const char *label = "";

        for (size_t i = 0; i < tally->grid->variables.count; i++)
            if (i != plot->across)
                label = arena_format(&plot->arena, "%s%s%s = %s", label, *label ? ", " : "",
                                     tally->grid->variables.at[i].name,
                                     grid_value(tally->grid, group->first_run, i));
        if (!json_object_get(plot->lines, label) && json_object_size(plot->lines) < MOST_LINES)
            json_object_set_new_nocheck(plot->lines, label, json_array());
        json_array_append_new(json_object_get(plot->lines, label), json_integer((json_int_t)index));
        plot->low = fmin(plot->low, position_of(plot, group));
        plot->high = fmax(plot->high, position_of(plot, group));
    }
}

static double x_of(const struct plot *plot, const struct group *group)
{
    return LEFT + (WIDTH - LEFT - RIGHT) *
                      (0.04 + 0.92 * (plot->high > plot->low
                                          ? (position_of(plot, group) - plot->low) / (plot->high - plot->low)
                                          : 0.5));
}

static double y_of(double value, double top)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * fmax(value, 0) / top;
}

static void draw_text(struct plot *plot, double x, double y, const char *style, const char *text)
{
    fprintf(plot->file, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">%s</text>\n", x, y, style,
            text_markup(&plot->arena, text));
}

/* Returns the value at the top. */
static double draw_axes(struct plot *plot, double largest, bool is_share)
{
    double magnitude = pow(10, floor(log10(fmax(largest, 1e-9) / 4))), ratio = largest / 4 / magnitude;
    double tick = is_share       ? 0.25
                  : largest <= 0 ? 1
                                 : magnitude * (ratio > 5   ? 10
                                                : ratio > 2 ? 5
                                                : ratio > 1 ? 2
                                                            : 1),
           last_x = -INFINITY;
    int ticks = is_share ? 4 : (int)fmax(1, ceil(largest / tick));
    const struct grid *grid = plot->tally->grid;

    for (int i = 0; i <= ticks; i++) {
        fprintf(plot->file, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>\n", LEFT, y_of(i, ticks), WIDTH - RIGHT,
                i ? "#e2e8f0" : "#64748b");
        draw_text(plot, LEFT - 8, y_of(i, ticks) + 4, "end",
                  arena_format(&plot->arena, is_share ? "%.0f%%" : "%.7g", i * tick * (is_share ? 100 : 1)));
    }
    for (const struct group *group = plot->tally->groups.at;
         group < plot->tally->groups.at + plot->tally->groups.count; group++) {
        const char *label = plot->scale == BY_NODES
                                ? arena_format(&plot->arena, "%.0f", position_of(plot, group))
                                : value_across(plot, group);

        if (x_of(plot, group) > last_x + 8 * (text_columns(label) + 1))
            draw_text(plot, last_x = x_of(plot, group), HEIGHT - BOTTOM + 16, "middle", label);
    }
    if (grid->variables.count)
        draw_text(plot, (LEFT + WIDTH - RIGHT) / 2.0, HEIGHT - 10, "middle",
                  plot->scale == BY_NODES ? "nodes" : grid->variables.at[plot->across].name);
    return ticks * tick;
}

static void draw_line(struct plot *plot, const json_t *indices, enum measure measure, bool is_bound,
                      double top, const char *colour)
{
    size_t i;
    json_t *index;

    for (int pass = 0; pass < 2; pass++) {
        fputs(pass ? "" : "<polyline points=\"", plot->file);
        json_array_foreach (indices, i, index) {
            const struct group *group = &plot->tally->groups.at[json_integer_value(index)];
            const struct statistic *statistic = &group->measures[measure];

            if (!group_has_mean(group, measure))
                continue;

            double x = x_of(plot, group), y = y_of(statistic_mean(statistic), top);

            if (!pass)
                fprintf(plot->file, "%.1f,%.1f ", x, y);
            else if (is_bound)
                fprintf(plot->file, "<path d=\"M%.1f %.1fh14\" stroke=\"%s\"/>\n", x - 7, y, colour);
            else
                fprintf(
                    plot->file,
                    "<path d=\"M%1$.1f %2$.1fV%3$.1f\" stroke=\"%5$s\" opacity=\".4\"/><circle cx=\"%1$.1f\" cy=\"%4$.1f\" r=\"3\" fill=\"%5$s\"/>\n",
                    x, tally_is_share(plot->tally, measure) ? y : y_of(statistic->least, top),
                    tally_is_share(plot->tally, measure) ? y : y_of(statistic->most, top), y, colour);
        }
        if (!pass)
            fprintf(plot->file, "\" fill=\"none\" stroke=\"%s\" class=\"%s\"/>\n", colour,
                    is_bound ? "bound" : "measured");
    }
}

static void draw_panel(struct plot *plot, int place, const char *title, enum measure measure,
                       enum measure bound, const char *formula)
{
    double largest = 0;
    size_t line = 0;
    const char *label;
    json_t *indices;

    for (size_t i = 0; i < plot->tally->groups.count; i++)
        largest = fmax(largest, fmax(plot->tally->groups.at[i].measures[measure].most,
                                     plot->tally->groups.at[i].measures[bound].most));
    fprintf(plot->file, "<g transform=\"translate(%d)\">\n", place * WIDTH);
    draw_text(plot, LEFT, TOP - 32, "title", title);
    if (*formula)
        draw_text(plot, LEFT, TOP - 14, "",
                  json_object_size(plot->lines) > 1
                      ? "dashed: the bound"
                      : arena_format(&plot->arena, "dashed: the bound, %s", formula));

    double top = draw_axes(plot, largest, tally_is_share(plot->tally, measure));

    json_object_foreach (plot->lines, label, indices) {
        const char *colour = colours[line++ % COUNT_OF(colours)];

        if (bound != measure)
            draw_line(plot, indices, bound, true, top, colour);
        draw_line(plot, indices, measure, false, top, colour);
    }
    fputs("</g>\n", plot->file);
}

static bool all_have(const struct tally *tally, enum measure measure)
{
    for (size_t i = 0; i < tally->groups.count; i++)
        if (!tally->groups.at[i].measures[measure].count)
            return false;
    return true;
}

static void draw_plot(const struct tally *tally, FILE *file)
{
    struct plot plot = {tally, file, .lines = json_object()};
    const json_t *bounds = json_object_get(tally->first, "bounds"), *time = json_object_get(bounds, "time");
    size_t line = 0;
    const char *label;
    json_t *indices;

    choose_across(&plot);
    sort_into_lines(&plot);
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %1$d %2$d\" width=\"%1$d\" height=\"%2$d\">\n"
        "<style>text{font:12px sans-serif;fill:#475569}.title{font-size:14px;font-weight:bold;fill:#1e293b}.middle{text-anchor:middle}"
        ".end{text-anchor:end}.measured{stroke-width:2}.bound{stroke-dasharray:6 4}</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH * (tally->facts[0] ? 3 : 2), HEIGHT + LEGEND_LINE * (int)json_object_size(plot.lines));
    draw_panel(&plot, 0, "messages", MEASURE_MESSAGES, MEASURE_MESSAGE_BOUND,
               text_at(json_object_get(bounds, "messages"), "formula"));
    if (all_have(tally, MEASURE_TIME) && json_object_size(plot.lines) == 1)
        draw_panel(&plot, 1, arena_format(&plot.arena, "ms until %s", text_at(time, "of")), MEASURE_TIME,
                   MEASURE_TIME_BOUND, text_at(time, "formula"));
    else
        draw_panel(&plot, 1, "ms until the last delivery", MEASURE_ELAPSED, MEASURE_ELAPSED, "");
    if (tally->facts[0])
        draw_panel(&plot, 2, tally->facts[0], MEASURE_FACT, MEASURE_FACT, "");
    json_object_foreach (plot.lines, label, indices) {
        int y = HEIGHT + LEGEND_LINE * (int)line;

        fprintf(file, "<path d=\"M%d %dh24\" stroke=\"%s\" class=\"measured\"/>\n", LEFT, y + 4,
                colours[line++ % COUNT_OF(colours)]);
        draw_text(&plot, LEFT + 32, y + 8, "", *label ? label : text_at(tally->first, "algorithm"));
    }
    fputs("</svg>\n", file);
    json_decref(plot.lines);
    arena_free(&plot.arena);
}

/* A group in which every run failed has no point. */
void tally_plot(const struct tally *tally, FILE *file)
{
    struct tally measured = *tally;

    measured.groups.at = allocate(tally->groups.count, sizeof *measured.groups.at);
    measured.groups.count = 0;
    for (size_t i = 0; i < tally->groups.count; i++)
        if (tally->groups.at[i].endings[ENDING_FAILED] < tally->groups.at[i].runs)
            measured.groups.at[measured.groups.count++] = tally->groups.at[i];
    draw_plot(&measured, file);
    free(measured.groups.at);
}
