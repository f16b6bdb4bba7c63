/* What async-bfs shares with its checks. */
#ifndef ALGORITHMS_ASYNC_ASYNC_BFS_STATE_H
#define ALGORITHMS_ASYNC_ASYNC_BFS_STATE_H

#include <asynet/asynet.h>

enum { DIST, ACK };

struct settings {
    bool acks;
};

struct offer {
    int64_t dist; /* the sender's */
};

struct state {
    asynet_port parent;
    int64_t dist;
    int64_t awaited;  /* acks */
    asynet_port owed; /* the neighbour whose ack it withholds */
};

extern const struct asynet_property async_bfs_properties[];

void async_bfs_observe(struct asynet_run *run);
void async_bfs_measure(struct asynet_run *run);
void async_bfs_report(struct asynet_run *run);

#endif
