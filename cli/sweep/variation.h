/* From --vary, --seeds and --shard to the grid of a sweep, and from each of its runs back to options. */
#ifndef CLI_SWEEP_VARIATION_H
#define CLI_SWEEP_VARIATION_H

#include "cli/options/options.h"
#include "views/sweep/grid.h"

enum { SWEEP_VALUE_LIMIT = 1000000, SWEEP_RUN_LIMIT = 100000000 };

/* Where a variable's values go. */
struct target {
    enum option option; /* OPTION_COUNT for the algorithm */
    const char *prefix; /* of the option's value: "0-5:delay=" */
};

/* It starts as zeros. Call variation_free() even after a failure. */
struct variation {
    const struct arguments *arguments;
    struct grid grid;
    VECTOR(struct target) targets; /* one for each variable of the grid */
    struct arena arena;
};

bool variation_init(struct variation *variation, const struct arguments *arguments, struct failure *failure);
void variation_free(struct variation *variation);

/* The arguments of `asynet run`, for the caller to free. Their texts are in `arena`. */
struct arguments variation_arguments(const struct variation *variation, int64_t run, struct arena *arena);
/* The same, but the sweep's own, with every value of every variable added. */
struct arguments variation_all_arguments(const struct variation *variation, struct arena *arena);

#endif
