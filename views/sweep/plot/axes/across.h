/* The horizontal axis: which variable goes along it, and where each of its values stands. */
#ifndef VIEWS_SWEEP_PLOT_ACROSS_H
#define VIEWS_SWEEP_PLOT_ACROSS_H

#include "views/sweep/tally.h"

struct place {
    const char *label;
    double at; /* from 0 to 1 */
    double amount;
};

/* All of it lies in an arena. */
struct across {
    size_t variable; /* past the last, if nothing is varied */
    const char *title;
    bool is_ordered;  /* and so the points of a line are joined */
    bool is_to_scale; /* and so a reader can tell a value that has no label */
    struct place *places;
    size_t place_count;
    /* Topologies of several families, such as rings and stars, make a line for each. */
    const char **families;
    size_t family_count;
    struct seat {
        size_t place, family;
    } * seats;        /* for each value of the variable */
    const char *note; /* for the legend, or NULL */
};

/* The last variable whose values have an order, or else the last that has several. */
size_t across_choose(const struct grid *grid);
bool across_has_order(const struct grid *grid, size_t variable);
struct across across_arrange(const struct tally *tally, bool is_log, size_t most_families,
                             struct arena *arena);

#endif
