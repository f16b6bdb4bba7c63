/* What sync-bfs shares with its checks, and with broadcast, which builds the same tree. */
#ifndef ALGORITHMS_ROUNDS_SYNC_BFS_STATE_H
#define ALGORITHMS_ROUNDS_SYNC_BFS_STATE_H

#include "algorithms/rounds/shared/bfs.h"

enum { SEARCH, PARENT, NONPARENT, FLOODED_REPLY, SYNC_BFS_MESSAGE_TYPES };

/* A reply to a search that came over a one-way link. */
struct flooded_reply {
    asynet_id from, to;
    bool parent;
};

struct sync_bfs {
    struct wave wave;
    bool *children;
    ASYNET_LIST(struct flooded_reply) seen; /* sorted */
};

struct sync_bfs_settings {
    bool children;
};

extern const struct asynet_record sync_bfs_flooded_reply_record;

/* For the record of a state whose first member is a struct sync_bfs. */
#define SYNC_BFS_FIELDS                                                                                \
    WAVE_FIELDS, ASYNET_PER_PORT(struct sync_bfs, children, ASYNET_BOOL),                              \
        ASYNET_LIST_OF(struct sync_bfs, seen, ASYNET_STRUCT, .record = &sync_bfs_flooded_reply_record, \
                       .hidden = true)

/* The handlers that build a tree with child pointers. */
void sync_bfs_start(struct asynet_node *node);
void sync_bfs_on_search(struct asynet_node *node, asynet_port from, const void *body);
void sync_bfs_on_parent(struct asynet_node *node, asynet_port from, const void *body);
void sync_bfs_on_nonparent(struct asynet_node *node, asynet_port from, const void *body);
void sync_bfs_on_flooded_reply(struct asynet_node *node, asynet_port from, const void *body);

/* Expects the costs of such a tree, and of a broadcast down it if one follows. */
void sync_bfs_expect_costs(struct asynet_run *run, bool then_broadcast);
/* Expects the costs of the searches alone. */
void sync_bfs_expect_search_costs(struct asynet_run *run);

extern const struct asynet_property sync_bfs_properties[];

void sync_bfs_measure(struct asynet_run *run);
void sync_bfs_report(struct asynet_run *run);

#endif
