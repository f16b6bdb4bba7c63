/* Lays a figure out from the top down: each section's title, legend and panels, and the signs. */
#include "views/sweep/plot/plot.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "views/sweep/plot/figure.h"

enum { PANEL_GAP = 22, HEADROOM = 18, TALL_FRAME = 260, LOW_FRAME = 170 };

/* By the number of panels, for about the shape of a slide. */
static const struct arrangement {
    size_t columns;
    double frame_width, frame_height;
} arrangements[MOST_PANELS + 1] = {
    [1] = {1, 620, TALL_FRAME}, [2] = {2, 410, TALL_FRAME}, [3] = {3, 310, TALL_FRAME},
    [4] = {2, 440, LOW_FRAME},  [5] = {3, 310, LOW_FRAME},  [6] = {3, 310, LOW_FRAME},
};

bool plot_init(struct plot *plot, struct tally *tally, struct failure *failure)
{
    const struct grid *grid = tally->grid;

    plot->tally = tally;
    if (!grid->variables.count)
        return true;

    size_t across = across_choose(grid), lines = lines_count(grid, across);
    const struct variable *variable = &grid->variables.at[across];

    if (lines > MOST_LINES)
        return REFUSE(
            failure,
            "with %s across, the plot would have %s, and it shows at most %d; vary fewer values, give the "
            "--vary with the most numbers last, or use --csv in place of --svg",
            variable->name, show_count((int64_t)lines, "line").text, MOST_LINES);
    if (variable->values.count > MOST_NAMES_ACROSS && !across_has_order(grid, across))
        return REFUSE(
            failure,
            "a plot shows at most %d names across, and %s has %s; vary fewer, or use --csv in place of --svg",
            MOST_NAMES_ACROSS, variable->name, show_number((int64_t)variable->values.count).text);
    return lines * variable->values.count <= MOST_POINTS ||
           REFUSE(failure,
                  "a plot shows at most %s points; vary fewer values, or use --csv in place of --svg",
                  show_number(MOST_POINTS).text);
}

bool plot_choose_log(struct plot *plot, const char *axes, struct failure *failure)
{
    const struct grid *grid = plot->tally->grid;

    plot->log_x = TEXT_IS_ANY(axes, "x", "xy", "yx", "x,y");
    plot->log_y = TEXT_IS_ANY(axes, "y", "xy", "yx", "x,y");
    if (!plot->log_x && !plot->log_y)
        return REFUSE(failure, "write x, y or xy");
    return !plot->log_x || across_has_order(grid, across_choose(grid)) ||
           REFUSE(failure, "no numbers or sizes go across; --vary some, or write --log y");
}

void plot_free(struct plot *plot)
{
    arena_free(&plot->arena);
}

static size_t panels_per_row(const struct figure *figure)
{
    const struct arrangement *usual = &arrangements[figure->plot->subject_count];

    return figure->frame_width > 2 * usual->frame_width ? 1 : usual->columns;
}

/* All frames are indented alike, so that those of several rows line up. */
static void arrange_panels(struct figure *figure)
{
    const struct plot *plot = figure->plot;
    size_t columns = panels_per_row(figure);
    double indent = 0;

    for (size_t i = 0; i < plot->subject_count; i++) {
        figure->panels[i] = panel_fit(figure, &plot->subjects[i]);
        figure->panels[i].height =
            figure->sections.count > 1 ? LOW_FRAME : arrangements[plot->subject_count].frame_height;
        indent = fmax(indent, panel_indent(figure, &figure->panels[i]));
    }

    double pitch =
        indent + figure->frame_width + (figure->ruler.is_slanted ? 0 : figure->ruler.overhang) + PANEL_GAP;

    for (size_t i = 0; i < plot->subject_count; i++)
        figure->panels[i].left = MARGIN + indent + pitch * (double)(i % columns);
    figure->width = ceil(2 * MARGIN + pitch * (double)columns - PANEL_GAP);
}

static double draw_row(struct figure *figure, struct panel *panels, size_t count, struct section section,
                       double top)
{
    double below_titles = top, bottom = top;

    for (size_t i = 0; i < count; i++)
        below_titles = fmax(below_titles, panel_draw_title(figure, &panels[i], top));
    for (size_t i = 0; i < count; i++) {
        panels[i].top = below_titles + HEADROOM;
        fputs("<g class=\"panel\">\n", figure->canvas.file);
        bottom = fmax(bottom, panel_draw(figure, &panels[i], section));
        fputs("</g>\n", figure->canvas.file);
    }
    return bottom + MARGIN / 2.0;
}

static double draw_section(struct figure *figure, struct section section, double top)
{
    size_t count = figure->plot->subject_count, columns = panels_per_row(figure);

    top = canvas_paragraph(&figure->canvas, MARGIN, top, figure->width - 2 * MARGIN, HEADING, section.title);
    top = legend_draw_lines(figure, section, top) + MARGIN / 2.0;
    for (size_t i = 0; i < count; i += columns)
        top = draw_row(figure, figure->panels + i, count - i < columns ? count - i : columns, section, top);
    return top;
}

/* Returns its height. */
static double draw_figure(struct figure *figure)
{
    double top = 0;

    for (size_t i = 0; i < figure->sections.count; i++) {
        if (i)
            canvas_stroke(&figure->canvas, STROKE_AXIS, AXIS_COLOUR, MARGIN, top, figure->width - MARGIN,
                          top);
        top = draw_section(figure, figure->sections.at[i], top + MARGIN);
    }
    return legend_draw_signs(figure, top) + MARGIN;
}

void plot_write(struct plot *plot, FILE *file)
{
    const struct grid *grid = plot->tally->grid;
    char *inside;
    size_t size;
    struct figure figure = {plot, {open_memstream(&inside, &size)}};

    if (!plot->subject_count)
        plot_choose_usual_measures(plot);
    figure.across = across_arrange(plot->tally, plot->log_x,
                                   MOST_LINES / lines_count(grid, across_choose(grid)), &figure.canvas.arena);
    lines_gather(&figure);
    figure.frame_width = arrangements[plot->subject_count].frame_width;
    ruler_arrange(&figure);
    arrange_panels(&figure);

    double height = draw_figure(&figure);

    fclose(figure.canvas.file);
    canvas_write(file, figure.width, height, inside);
    free(inside);
    free(figure.lines.at);
    free(figure.sections.at);
    free(figure.footnotes.at);
    arena_free(&figure.canvas.arena);
}
