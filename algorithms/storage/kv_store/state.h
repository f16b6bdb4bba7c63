/* The messages, state and settings of the key-value store. */
#ifndef ALGORITHMS_STORAGE_KV_STORE_STATE_H
#define ALGORITHMS_STORAGE_KV_STORE_STATE_H

#include "algorithms/storage/shared/checks.h"

enum { QUERY, VERSION, STORE, STORED, CAUSAL_UPDATE, UPDATE, GOSSIP }; /* messages */
enum { GOSSIP_TIMER = CLIENT_TIMER + 1 };

struct causal_update {
    struct version version;
    int *stamp; /* a vector clock of writes */
};

static const struct asynet_record causal_update_record =
    ASYNET_RECORD(struct causal_update,
                  ASYNET_FIELD(struct causal_update, version, ASYNET_STRUCT, .record = &version_record),
                  ASYNET_PER_NODE(struct causal_update, stamp, ASYNET_INT));

/* The eventual protocol needs only the first two members. */
struct state {
    struct store_state store;
    int64_t counter; /* Lamport's: the largest in any version that this node has seen */

    /* Linearizable. */
    int awaited; /* the type of answer */
    int answers; /* in this phase, its own included */
    bool *answered;
    struct version newest; /* of those that it has heard; then the one that it stores */

    /* Causal. */
    int *applied;                           /* how many of each node's writes */
    ASYNET_LIST(struct causal_update) held; /* until their causes have come */
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, STORE_FIELDS, ASYNET_FIELD(struct state, counter, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, awaited, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, answers, ASYNET_INT, .hidden = true),
    ASYNET_PER_PORT(struct state, answered, ASYNET_BOOL, .hidden = true),
    ASYNET_FIELD(struct state, newest, ASYNET_STRUCT, .record = &version_record, .hidden = true),
    ASYNET_PER_NODE(struct state, applied, ASYNET_INT, .hidden = true),
    ASYNET_LIST_OF(struct state, held, ASYNET_STRUCT, .record = &causal_update_record, .hidden = true));

/* The body of query, version, store and stored. */
struct request {
    int serial; /* of the client's operation */
    struct version version;
};

static const struct asynet_record request_record =
    ASYNET_RECORD(struct request, ASYNET_FIELD(struct request, serial, ASYNET_INT),
                  ASYNET_FIELD(struct request, version, ASYNET_STRUCT, .record = &version_record));

struct gossip {
    version_list replica;
    int *applied;
};

static const struct asynet_record gossip_record = ASYNET_RECORD(
    struct gossip, ASYNET_LIST_OF(struct gossip, replica, ASYNET_STRUCT, .record = &version_record),
    ASYNET_PER_NODE(struct gossip, applied, ASYNET_INT));

struct settings {
    struct workload workload;
    enum consistency { LINEARIZABLE, CAUSAL, EVENTUAL } consistency;
    int64_t gossip_us;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, consistency, ASYNET_ENUM,
                 .labels = ASYNET_LABELS("linearizable", "causal", "eventual"),
                 .help = "majority quorums with write-back; causal delivery; or just the last writer wins"),
    ASYNET_FIELD(struct settings, gossip_us, ASYNET_DURATION, .initial = "500ms",
                 .help = "how often a node sends its whole replica to a random other; 0 for never"),
    WORKLOAD_FIELDS);

/* versions.c */
void kv_apply(struct state *state, const struct version *version);
/* The client's write, stamped above this counter. */
struct version kv_new_version(struct asynet_node *node, int64_t counter);

/* linearizable.c */
void linearizable_invoke(struct asynet_node *node, const struct operation *operation);
void linearizable_on_query(struct asynet_node *node, asynet_port from, const void *body);
void linearizable_on_version(struct asynet_node *node, asynet_port from, const void *body);
void linearizable_on_store(struct asynet_node *node, asynet_port from, const void *body);
void linearizable_on_stored(struct asynet_node *node, asynet_port from, const void *body);

/* causal.c */
void causal_invoke(struct asynet_node *node, const struct operation *operation);
void causal_on_update(struct asynet_node *node, asynet_port from, const void *body);
/* Takes note that the replica now has all the writes that this vector counts. */
void causal_catch_up(struct asynet_node *node, const int *applied);

/* eventual.c */
void eventual_invoke(struct asynet_node *node, const struct operation *operation);
void eventual_on_update(struct asynet_node *node, asynet_port from, const void *body);

/* anti_entropy.c */
void anti_entropy_plan(struct asynet_node *node);
void anti_entropy_send(struct asynet_node *node);
void anti_entropy_on_gossip(struct asynet_node *node, asynet_port from, const void *body);

/* checks.c */
extern const struct asynet_property kv_properties[];
bool kv_is_settled(struct asynet_run *run);
void kv_measure(struct asynet_run *run);

#endif
