/* What the tests of the asynchronous graph algorithms share. Nodes are named by their numbers. */
#ifndef TESTS_ALGORITHMS_ASYNC_SUPPORT_H
#define TESTS_ALGORITHMS_ASYNC_SUPPORT_H

#include "tests/support.h"

enum { SWEEP_NODES = 16, SWEEP_SEEDS = 200 };

/* Worked out from the links of a result. */
struct shape {
    int n, m, flood, diameter;
    int hops[SWEEP_NODES][SWEEP_NODES];
};

struct shape shape_of(const json_t *result);

/* Options for a seed: some graph with shuffled UIDs, and now and then links that damage datagrams. */
const char *sweep_network(int seed);

/* Runs it under faults that its model excludes. It must come to rest, and own up to them. */
void assert_survives_faults(const struct asynet_algorithm *algorithm, const char *options);

void ignore_message(struct asynet_node *node, asynet_port from, const void *body);

/* Hands a message to the algorithm's own handler. */
void receive_as(const struct asynet_algorithm *algorithm, const char *message, struct asynet_node *node,
                asynet_port from, const void *body);

#endif
