#include "algorithms/agreement/byzantine_agreement/majority.h"

/* Boyer and Moore: when unequal values cancel in pairs, a majority is sure to be left. A count then shows
 * whether what is left is one. */
struct majority majority_of(const int64_t *values, int count)
{
    struct majority candidate = {0};
    int uncancelled = 0;

    for (int i = 0; i < count; i++) {
        if (!uncancelled)
            candidate.value = values[i];
        uncancelled += values[i] == candidate.value ? 1 : -1;
    }
    for (int i = 0; i < count; i++)
        candidate.votes += values[i] == candidate.value;
    return candidate.votes > count / 2 ? candidate : (struct majority){0};
}
