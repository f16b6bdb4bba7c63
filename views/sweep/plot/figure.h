/* What the parts of a plot share while it is drawn. The lines are cut into sections, with no more lines in
 * one than there are pens. A section has a panel for each measure, and a legend; all sections have the same
 * axes. */
#ifndef VIEWS_SWEEP_PLOT_FIGURE_H
#define VIEWS_SWEEP_PLOT_FIGURE_H

#include <math.h>

#include "views/sweep/plot/axes/across.h"
#include "views/sweep/plot/axes/scale.h"
#include "views/sweep/plot/canvas.h"
#include "views/sweep/plot/plot.h"

/* Between a frame and the axis below it is a foot, in which failed runs are marked. */
enum { MARGIN = 16, FOOT_HEIGHT = 16 };

#define AXIS_COLOUR "#64748b"

struct line {
    int64_t run;                 /* any of its runs */
    const char *label;           /* how it differs from the others of its section; "" if it is alone */
    const struct group **groups; /* for each place across; NULL where it has no run */
};

struct section {
    const struct line *lines; /* each is drawn with the pen of its index */
    size_t count;
    const char *title; /* what they have in common */
};

struct panel {
    const struct subject *subject;
    struct scale scale;
    bool is_share, is_empty;
    double left, top, height; /* of its frame, in the section that is being drawn */
};

/* The labels below a frame. */
struct ruler {
    const char **labels; /* for each place; NULL where there is no room */
    double *middles;     /* of each label, which may stand aside for its neighbours */
    bool is_slanted;
    double height, overhang; /* how far they reach below the frame, and past its sides */
};

struct figure {
    const struct plot *plot;
    struct canvas canvas;
    struct across across;
    struct ruler ruler;
    VECTOR(struct line) lines;
    VECTOR(struct section) sections;
    struct panel panels[MOST_PANELS];
    double width, frame_width, inset; /* the inset keeps the outer points off the frame's sides */

    /* What was drawn, and so needs explaining. */
    bool has_spread, has_dashes, has_limits, has_stripes, has_neighbours;
    VECTOR(const char *) footnotes;
};

static inline double figure_x(const struct figure *figure, size_t place)
{
    return figure->inset + (figure->frame_width - 2 * figure->inset) * figure->across.places[place].at;
}

static inline double panel_y(const struct panel *panel, double value)
{
    return panel->top + panel->height * (1 - scale_height(&panel->scale, value));
}

static inline bool panel_is_above(const struct panel *panel, double value)
{
    return panel_y(panel, value) < panel->top - 0.01;
}

/* NULL where the line has no point. */
static inline const struct statistic *line_statistic(const struct line *line, size_t place,
                                                     enum measure measure)
{
    const struct group *group = line->groups[place];

    return group && group_has_mean(group, measure) ? &group->measures[measure] : NULL;
}

/* lines.c */
size_t lines_count(const struct grid *grid, size_t across);
void lines_gather(struct figure *figure);

/* ruler.c: widens the frames if they are too narrow for the names across. */
void ruler_arrange(struct figure *figure);
/* Returns where it ends below. */
double ruler_draw(struct figure *figure, const struct panel *panel);

/* panel.c */
struct panel panel_fit(const struct figure *figure, const struct subject *subject);
/* The room that it needs to the left of its frame. */
double panel_indent(const struct figure *figure, const struct panel *panel);
/* Each returns where it ends below. */
double panel_draw_title(struct figure *figure, const struct panel *panel, double top);
double panel_draw(struct figure *figure, const struct panel *panel, struct section section);

/* curves.c */
void curves_draw(struct figure *figure, const struct panel *panel, struct section section);

/* legend.c: the lines of one section, and the signs of all. Each returns where it ends below. */
double legend_draw_lines(struct figure *figure, struct section section, double top);
double legend_draw_signs(struct figure *figure, double top);

#endif
