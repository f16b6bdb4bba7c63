/* What async-bfs shares with its checks. */
#ifndef ALGORITHMS_ASYNC_ASYNC_BFS_STATE_H
#define ALGORITHMS_ASYNC_ASYNC_BFS_STATE_H

#include <asynet/asynet.h>

enum { DIST, ACK };

struct state {
    asynet_port parent;
    int64_t dist;
    int64_t awaited;  /* acks */
    asynet_port owed; /* the neighbour whose ack it withholds */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_PARENT(struct state),
                  ASYNET_FIELD(struct state, dist, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
                  ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, owed, ASYNET_PORT, .hidden = true));

struct offer {
    int64_t dist; /* the sender's */
};

static const struct asynet_record offer_record =
    ASYNET_RECORD(struct offer, ASYNET_FIELD(struct offer, dist, ASYNET_INT, .forgeable = true));

struct settings {
    bool acks;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings, ASYNET_FIELD(struct settings, acks, ASYNET_BOOL, .initial = "no",
                                  .help = "every message is acked, so that the root learns of the end"));

extern const struct asynet_property async_bfs_properties[];

void async_bfs_observe(struct asynet_run *run);
void async_bfs_measure(struct asynet_run *run);
void async_bfs_report(struct asynet_run *run);

#endif
