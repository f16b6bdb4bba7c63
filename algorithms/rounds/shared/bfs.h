/* What the algorithms that are built on SynchBFS share. */
#ifndef ALGORITHMS_ROUNDS_SHARED_BFS_H
#define ALGORITHMS_ROUNDS_SHARED_BFS_H

#include <asynet/asynet.h>

/* How many neighbours this node can send to. */
int bfs_out_degree(const struct asynet_node *node);

/* The rounds until the root of a tree of this height has all its replies, if links go both ways. */
int64_t bfs_rounds_with_replies(int64_t height);

/* Expects the messages and rounds of the searches alone. */
void bfs_expect_search_costs(struct asynet_run *run);

#endif
