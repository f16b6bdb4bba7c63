/* What a handler can see and do. Handlers are deterministic: they have no globals, and call only the runtime
 * and pure functions. */
#ifndef ASYNET_NODE_H
#define ASYNET_NODE_H

#include <asynet/fields.h>

struct asynet_node;

#define ASYNET_MS INT64_C(1000) /* times are in microseconds */

/* What a node knows. */
void *asynet_state(struct asynet_node *node);
const void *asynet_settings(const struct asynet_node *node);
int64_t asynet_uid(const struct asynet_node *node);
int64_t asynet_input(const struct asynet_node *node);
bool asynet_is_root(const struct asynet_node *node);
int asynet_degree(const struct asynet_node *node);
bool asynet_can_send(const struct asynet_node *node, asynet_port port); /* false against a one-way link */

/* A link's weight is apart from its delay, and never changes. Where the two directions of a directed graph
 * differ, this is the way out. Of no port, it is INFINITY. */
double asynet_weight(const struct asynet_node *node, asynet_port port);

/* A weight, with ties broken by the UIDs of the link's ends. Both ends get the same key, and no other link
 * does. */
struct asynet_link_key {
    double weight;
    int64_t low_uid, high_uid;
};

/* For a field of type ASYNET_STRUCT. A fresh key is that of no port, which is heavier than any link's. */
extern const struct asynet_record asynet_link_key_record;

struct asynet_link_key asynet_link_key(const struct asynet_node *node, asynet_port port);
int asynet_compare_links(struct asynet_link_key one, struct asynet_link_key other); /* below 0 if lighter */

/* What it knows where the model says that nodes know one another. */
asynet_id asynet_self(const struct asynet_node *node);
asynet_id asynet_root(const struct asynet_node *node);
int asynet_network_size(const struct asynet_node *node);
asynet_id asynet_neighbour(const struct asynet_node *node, asynet_port port); /* of no port, no node */
int64_t asynet_neighbour_uid(const struct asynet_node *node, asynet_port port);
asynet_port asynet_port_to(const struct asynet_node *node, asynet_id neighbour);
asynet_port asynet_successor(const struct asynet_node *node); /* on a ring; no port for a lone node */

/* `type` indexes the algorithm's messages. `body` is copied, and is NULL for a type without a record. */
void asynet_send(struct asynet_node *node, asynet_port port, int type, const void *body);
void asynet_send_all(struct asynet_node *node, int type, const void *body);
void asynet_send_all_but(struct asynet_node *node, asynet_port except, int type, const void *body);

/* `timer` indexes the algorithm's timers. Setting one that is running restarts it. */
void asynet_set_timer(struct asynet_node *node, int timer, int64_t after_us);
/* The same, later by asynet_random(spread_us), whose many values a search then need not try. */
void asynet_set_random_timer(struct asynet_node *node, int timer, int64_t after_us, int64_t spread_us);
void asynet_cancel_timer(struct asynet_node *node, int timer);

int64_t asynet_random(struct asynet_node *node, int64_t below); /* from 0 to below - 1 */
int64_t
asynet_clock(struct asynet_node *node); /* the node's own, perhaps skewed; it stands still in a handler */
int asynet_round(const struct asynet_node *node); /* from 1; 0 before the first */

/* Tells properties, the trace and the report that something happened here, such as entering a critical
 * section. `type` indexes the algorithm's notes. */
void asynet_note(struct asynet_node *node, int type, const void *body);

/* Zeroed memory that lasts until the handler returns. */
void *asynet_scratch(struct asynet_node *node, size_t count, size_t size);

struct asynet_message {
    asynet_id from, to;
    asynet_port port; /* the receiver's */
    int type;
    const void *body;
};

/* One node's share of a Chandy-Lamport snapshot. */
struct asynet_cut {
    int number; /* of the snapshot, from 1 */

    bool complete; /* a marker has come on every incoming link */
    const void *state;
    const struct asynet_message *messages; /* caught on the incoming links */
    int message_count;
};

/* Records this node's state, as it is when the handler returns, and starts the next snapshot. The one before
 * must be complete everywhere. */
void asynet_snapshot(struct asynet_node *node);

#endif
