/* What aggregate shares with its checks. */
#ifndef ALGORITHMS_ROUNDS_AGGREGATE_STATE_H
#define ALGORITHMS_ROUNDS_AGGREGATE_STATE_H

#include "algorithms/rounds/shared/bfs.h"

struct settings {
    enum { SUM, AVG, MIN, MAX, VOTE } op;
};

struct tally {
    int64_t input, votes;
};

/* What a subtree knows. Averages of averages and winners of winners would be wrong, so sums and tallies
 * travel, and only the root draws the conclusion. */
struct partial {
    int64_t count;                     /* of inputs */
    int64_t value;                     /* their sum, least or largest */
    ASYNET_LIST(struct tally) tallies; /* for a vote, by ascending input */
};

struct state {
    struct wave wave;
    struct partial partial;
    int64_t result; /* at the root, once it is done; for an average, the sum to be divided by the count */
};

extern const struct asynet_property sync_aggregate_properties[];

void sync_aggregate_measure(struct asynet_run *run);
void sync_aggregate_report(struct asynet_run *run);

#endif
