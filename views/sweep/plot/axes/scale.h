/* The vertical axis of a panel. */
#ifndef VIEWS_SWEEP_PLOT_SCALE_H
#define VIEWS_SWEEP_PLOT_SCALE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/units.h"

enum { MOST_TICKS = 12 };

/* What an axis must hold. It starts as zeros. */
struct extent {
    size_t count;
    double least, most, least_positive; /* the last is 0 if there is none */
    bool has_fractions;
};

struct scale {
    bool is_log;
    bool has_floor;   /* a level below a logarithmic axis, for zero and less */
    double low, high; /* of a logarithmic axis, their logarithms */
    struct tick {
        double value;
        struct shown label;
    } ticks[MOST_TICKS];
    size_t tick_count;
};

void extent_include(struct extent *extent, double value);
/* Whether the curves would still fill most of an axis that held this value too. */
bool extent_has_room(const struct extent *extent, double value, bool is_log);

/* Without a positive value it is linear anyway. */
struct scale scale_fit(const struct extent *extent, bool is_log);
struct scale scale_of_shares(void);
/* 0 at the bottom, and 1 at the top. */
double scale_height(const struct scale *scale, double value);

struct shown show_amount(double value);

#endif
