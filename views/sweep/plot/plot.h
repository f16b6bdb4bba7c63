/* A sweep as a figure in SVG: a panel for each measure, one variable across, and a line for each combination
 * of the others. */
#ifndef VIEWS_SWEEP_PLOT_PLOT_H
#define VIEWS_SWEEP_PLOT_PLOT_H

#include "base/failure.h"
#include "views/sweep/tally.h"

enum { MOST_PANELS = MOST_FOLLOWED, MOST_LINES = 256, MOST_NAMES_ACROSS = 256, MOST_POINTS = 100000 };

/* What a panel shows. */
struct subject {
    const char *name;
    enum measure measure, bound;
    const char *bound_name; /* among a result's `bounds`, or NULL if the measure has none */
    const char *fact;       /* if the user asked for one */
};

/* It starts as zeros. Call plot_free() even after a failure. */
struct plot {
    struct tally *tally;
    struct subject subjects[MOST_PANELS];
    size_t subject_count; /* 0 leaves the choice to the results */
    bool log_x, log_y;
    struct arena arena;
};

/* plot.c, before the first run. A sweep with more lines or points than a figure can show is refused. */
bool plot_init(struct plot *plot, struct tally *tally, struct failure *failure);
bool plot_choose_log(struct plot *plot, const char *axes, struct failure *failure);
/* After the last run, if any gave a result. */
void plot_write(struct plot *plot, FILE *file);
void plot_free(struct plot *plot);

/* subjects.c: a list such as messages,height. */
bool plot_choose_measures(struct plot *plot, const char *list, struct failure *failure);
/* Only the first result tells which facts there are. */
bool plot_check_facts(struct plot *plot, struct failure *failure);
/* Messages, time, the first fact, and how often a property was violated. */
void plot_choose_usual_measures(struct plot *plot);

#endif
