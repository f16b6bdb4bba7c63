/* The messages, state and settings of totally ordered multicast. */
#ifndef ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_STATE_H
#define ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_STATE_H

#include "algorithms/order/shared/multicast_checks.h"

enum { DATA, PROPOSAL, AGREED, SUBMIT, SEQUENCED };

struct priority {
    int32_t number;
    asynet_id proposer; /* breaks ties */
};

static const struct asynet_record priority_record =
    ASYNET_RECORD(struct priority, ASYNET_FIELD(struct priority, number, ASYNET_INT),
                  ASYNET_FIELD(struct priority, proposer, ASYNET_NODE));

/* A message in the hold-back queue. */
struct entry {
    struct multicast_id id;
    struct priority priority; /* until it is final, it can only grow */
    bool final;
    int32_t proposals; /* from the others, at its sender */
};

static const struct asynet_record entry_record =
    ASYNET_RECORD(struct entry, ASYNET_FIELD(struct entry, id, ASYNET_STRUCT, .record = &multicast_id_record),
                  ASYNET_FIELD(struct entry, priority, ASYNET_STRUCT, .record = &priority_record),
                  ASYNET_FIELD(struct entry, final, ASYNET_BOOL),
                  ASYNET_FIELD(struct entry, proposals, ASYNET_INT, .hidden = true));

struct state {
    struct member member;
    int32_t largest; /* of the numbers proposed here, or known to be agreed */
    ASYNET_LIST(struct entry) queue;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, MEMBER_FIELDS, ASYNET_FIELD(struct state, largest, ASYNET_INT),
                  ASYNET_LIST_OF(struct state, queue, ASYNET_STRUCT, .record = &entry_record));

/* The body of proposal, agreed and sequenced. */
struct ranking {
    struct multicast_id id;
    struct priority priority;
};

static const struct asynet_record ranking_record = ASYNET_RECORD(
    struct ranking, ASYNET_FIELD(struct ranking, id, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_FIELD(struct ranking, priority, ASYNET_STRUCT, .record = &priority_record));

struct settings {
    struct workload workload;
    enum { BY_AGREEMENT, BY_SEQUENCER } by;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings, WORKLOAD_FIELDS,
    ASYNET_FIELD(struct settings, by, ASYNET_ENUM, .labels = ASYNET_LABELS("agreement", "sequencer"),
                 .initial = "agreement", .help = "who decides the order: all nodes, or the root"));

/* checks.c */
extern const struct asynet_property total_order_properties[];
void total_order_measure(struct asynet_run *run);
void total_order_report(struct asynet_run *run);

#endif
