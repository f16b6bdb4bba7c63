/* Which properties a search has judged: a property may apply to only some runs, or to none. */
#ifndef DRIVERS_EXPLORE_COVERAGE_H
#define DRIVERS_EXPLORE_COVERAGE_H

#include "drivers/explore/goal.h"

struct covered_property {
    const char *name;
    int64_t endings; /* to which it applied */
    bool has_invariant, was_undecided;
};

enum cover { COVERED_ALWAYS, COVERED_SOMETIMES, COVERED_UNDECIDED, COVERED_NEVER };

/* It starts as zeros, and its owner frees `properties.at`. */
struct coverage {
    VECTOR(struct covered_property) properties;
    int64_t endings;
    bool was_marked; /* what the command chose was judged in some run */
};

/* Takes note of a run that has not begun, or of one that is concluded. */
void coverage_add(struct coverage *coverage, const struct asynet_run *run);
void coverage_merge(struct coverage *coverage, const struct coverage *other);
enum cover coverage_of(const struct coverage *coverage, const struct covered_property *property);
/* How many of the properties that the goal concerns are covered so. */
int coverage_count(const struct coverage *coverage, const struct goal *goal, enum cover cover);

#endif
