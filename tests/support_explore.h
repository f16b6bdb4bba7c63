/* Searching in the test's own process, so that the algorithm can be a changed copy. */
#ifndef TESTS_SUPPORT_EXPLORE_H
#define TESTS_SUPPORT_EXPLORE_H

#include "tests/support.h"

struct walk_counts {
    int64_t states, outcomes;
};

/* The test fails unless the walk comes to its end, and if it `judges`, without a violation. */
struct walk_counts explore_walk(const struct asynet_algorithm *algorithm, const char *options, bool judges,
                                bool reduces);

#endif
