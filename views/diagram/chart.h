/* Where everything in a diagram goes: the grid, the routes, and labels that cover no event, arrowhead or
 * other label. It says as much as fits the width of a slide. */
#ifndef VIEWS_DIAGRAM_CHART_H
#define VIEWS_DIAGRAM_CHART_H

#include "views/diagram/route.h"

#define FAULT_COLOUR GOLD

struct label {
    const char *kind;
    struct font font;
    struct words words;
    bool is_given; /* a blank sheet has it too */
    struct spot spot;
    const struct moment *moment; /* that it speaks of, or NULL */
};

/* A fault's line through all rows, a piece of a snapshot's cut, or a mark on the axis. */
struct rule {
    struct point from, to;
};

/* A node's round. */
struct band {
    int64_t round;
    struct box box;
};

struct chart {
    struct grid grid;
    struct route *routes; /* per arrow */
    VECTOR(struct label) labels;
    VECTOR(struct rule) faults, snapshots, ticks;
    VECTOR(struct band) bands;
    double axis_y;
    struct box extent;
    bool names_messages; /* those that have room */
    int left_out;        /* events whose words found no room */
    struct arena arena;
};

void chart_make(struct chart *chart, const struct timeline *timeline);
void chart_free(struct chart *chart);

/* From an event to the words that speak of it. */
struct rule chart_leader(const struct chart *chart, const struct label *label);
const char *chart_colour(const struct timeline *timeline, size_t form);

#endif
