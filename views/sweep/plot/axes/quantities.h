/* How much each value of a variable is, whatever its unit. */
#ifndef VIEWS_SWEEP_PLOT_QUANTITIES_H
#define VIEWS_SWEEP_PLOT_QUANTITIES_H

#include <stdbool.h>

#include "views/sweep/grid.h"

/* A single value has both ends equal. A rate of 0 is no limit, and so infinite. */
struct quantity {
    double low, high;
};

/* Fills in one for each value. False unless all are numbers, times, percentages or rates, or ranges of them.
 * Words that all values share are passed over, as in "100ms crash 3" and "2s crash 3". */
bool quantities_read(const value_list *values, struct quantity *quantities);

#endif
