#include "views/sweep/grid.h"

#include <stdlib.h>

void grid_free(struct grid *grid)
{
    for (size_t i = 0; i < grid->variables.count; i++)
        free(grid->variables.at[i].values.at);
    free(grid->variables.at);
    free(grid->seeds.at);
}

int64_t grid_group(const struct grid *grid, int64_t run)
{
    return (grid->first + run * grid->stride) / (int64_t)grid->seeds.count;
}

size_t grid_value_index(const struct grid *grid, int64_t run, size_t variable)
{
    size_t index = (size_t)grid_group(grid, run);

    for (size_t later = variable + 1; later < grid->variables.count; later++)
        index /= grid->variables.at[later].values.count;
    return index % grid->variables.at[variable].values.count;
}

const char *grid_value(const struct grid *grid, int64_t run, size_t variable)
{
    return grid->variables.at[variable].values.at[grid_value_index(grid, run, variable)];
}

const char *grid_seed(const struct grid *grid, int64_t run)
{
    return grid->seeds.at[(size_t)(grid->first + run * grid->stride) % grid->seeds.count];
}
