/* The value that more than half of all votes are for. */
#ifndef ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_MAJORITY_H
#define ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_MAJORITY_H

#include <stdint.h>

struct majority {
    int64_t value;
    int votes; /* for that value */
};

/* If no value has more than half, the result is the value 0, with no votes. */
struct majority majority_of(const int64_t *values, int count);

#endif
