/* The runs of a sweep: every combination of the varied values, with the seeds changing fastest. */
#ifndef VIEWS_SWEEP_GRID_H
#define VIEWS_SWEEP_GRID_H

#include <stdint.h>

#include "base/memory.h"

typedef VECTOR(const char *) value_list;

struct variable {
    const char *name;
    /* An impairment is a link option other than the delay. */
    enum variable_kind { VARIES_SETTING, VARIES_TOPOLOGY, VARIES_IMPAIRMENT, VARIES_OTHER } kind;
    value_list values;
};

/* It starts as zeros, and borrows its texts. */
struct grid {
    VECTOR(struct variable) variables;
    value_list seeds;
    int64_t first, stride, count; /* of this shard's runs, among all */
};

void grid_free(struct grid *grid);

/* Runs are numbered from 0 within the shard. */
size_t grid_value_index(const struct grid *grid, int64_t run, size_t variable);
const char *grid_value(const struct grid *grid, int64_t run, size_t variable);
const char *grid_seed(const struct grid *grid, int64_t run);
/* Equal for runs that differ only in their seed. */
int64_t grid_group(const struct grid *grid, int64_t run);

#endif
