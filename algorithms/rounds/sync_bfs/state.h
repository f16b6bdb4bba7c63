/* What sync-bfs shares with its checks. */
#ifndef ALGORITHMS_ROUNDS_SYNC_BFS_STATE_H
#define ALGORITHMS_ROUNDS_SYNC_BFS_STATE_H

#include "algorithms/rounds/shared/reply.h"

struct state {
    asynet_port parent;
    int unanswered; /* searches */
    int64_t depth;  /* none until the node is marked */
    bool *children;
    flooded_replies seen;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_PARENT(struct state),
    ASYNET_FIELD(struct state, depth, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, unanswered, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, children, ASYNET_BOOL),
    ASYNET_LIST_OF(struct state, seen, ASYNET_STRUCT, .record = &flooded_reply_record, .hidden = true));

struct settings {
    bool children;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(
        struct settings, children, ASYNET_BOOL, .initial = "no",
        .help = "answer each search, so that nodes learn their children and the root learns of the end"));

extern const struct asynet_property sync_bfs_properties[];

void sync_bfs_measure(struct asynet_run *run);
void sync_bfs_report(struct asynet_run *run);

#endif
