/* The runs of a sweep: every combination of the varied values, with the seeds changing fastest. */
#ifndef CLI_SWEEP_VARIATION_H
#define CLI_SWEEP_VARIATION_H

#include "cli/options/options.h"

enum { SWEEP_VALUE_LIMIT = 1000000, SWEEP_RUN_LIMIT = 100000000 };

typedef VECTOR(const char *) value_list;

struct variable {
    const char *name;
    enum option option; /* OPTION_COUNT for the algorithm */
    const char *prefix; /* of the option's value: "0-5:delay=" */
    value_list values;
};

/* It starts as zeros. Call grid_free() even after a failure. */
struct grid {
    const struct arguments *arguments;
    VECTOR(struct variable) variables;
    value_list seeds;
    int64_t first, stride, count; /* of this shard's runs, among all */
    struct arena arena;
};

bool grid_init(struct grid *grid, const struct arguments *arguments, struct failure *failure);
void grid_free(struct grid *grid);

/* Runs are numbered from 0 within the shard. */
const char *grid_value(const struct grid *grid, int64_t run, size_t variable);
const char *grid_seed(const struct grid *grid, int64_t run);
/* Equal for runs that differ only in their seed. */
int64_t grid_group(const struct grid *grid, int64_t run);
/* The arguments of `asynet run`, for the caller to free. Their texts are in `arena`. */
struct arguments grid_arguments(const struct grid *grid, int64_t run, struct arena *arena);
/* The same, but the sweep's own, with every value of every variable added. */
struct arguments grid_all_arguments(const struct grid *grid, struct arena *arena);

#endif
