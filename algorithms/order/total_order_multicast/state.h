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

static inline bool priority_precedes(struct priority one, struct priority other)
{
    return one.number < other.number || (one.number == other.number && one.proposer < other.proposer);
}

/* A message in the hold-back queue. */
struct entry {
    struct multicast_id id;
    struct priority priority; /* until it is final, it can only grow */
    bool final;
    bool has_left;     /* an indexed queue, in this step */
    int32_t proposals; /* from the others, at its sender */
    int32_t ticket;    /* in an indexed queue; they rise along it */
};

static const struct asynet_record entry_record =
    ASYNET_RECORD(struct entry, ASYNET_FIELD(struct entry, id, ASYNET_STRUCT, .record = &multicast_id_record),
                  ASYNET_FIELD(struct entry, priority, ASYNET_STRUCT, .record = &priority_record),
                  ASYNET_FIELD(struct entry, final, ASYNET_BOOL),
                  ASYNET_FIELD(struct entry, has_left, ASYNET_BOOL, .hidden = true),
                  ASYNET_FIELD(struct entry, proposals, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct entry, ticket, ASYNET_INT, .hidden = true));

/* A priority that an entry has, or had. */
struct mark {
    struct priority priority;
    int32_t ticket;
};

static const struct asynet_record mark_record =
    ASYNET_RECORD(struct mark, ASYNET_FIELD(struct mark, priority, ASYNET_STRUCT, .record = &priority_record),
                  ASYNET_FIELD(struct mark, ticket, ASYNET_INT));

/* For index.c. It is empty while the queue is short. */
struct index {
    ASYNET_LIST(int32_t) slots; /* each a ticket, or 0 */
    ASYNET_LIST(struct mark) heap;
    ASYNET_LIST(int64_t) gaps; /* the places of the entries that have left in this step */
    int32_t tickets;
};

static const struct asynet_record index_record = ASYNET_RECORD(
    struct index, ASYNET_LIST_OF(struct index, slots, ASYNET_INT),
    ASYNET_LIST_OF(struct index, heap, ASYNET_STRUCT, .record = &mark_record),
    ASYNET_LIST_OF(struct index, gaps, ASYNET_INT), ASYNET_FIELD(struct index, tickets, ASYNET_INT));

struct state {
    struct member member;
    int32_t largest; /* of the numbers proposed here, or known to be agreed */
    ASYNET_LIST(struct entry) queue;
    struct index index;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, MEMBER_FIELDS, ASYNET_FIELD(struct state, largest, ASYNET_INT),
                  ASYNET_LIST_OF(struct state, queue, ASYNET_STRUCT, .record = &entry_record),
                  ASYNET_FIELD(struct state, index, ASYNET_STRUCT, .record = &index_record, .hidden = true));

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

/* queue.c. A pointer to an entry lasts until one is added or removed. */
void queue_add(struct state *state, struct entry entry);
void queue_remove(struct state *state, struct entry *entry);
void queue_close_gaps(struct state *state); /* once, after all of a step's removals */
void queue_set_priority(struct state *state, struct entry *entry, struct priority priority);
struct entry *queue_find(struct state *state, struct multicast_id id); /* or NULL */
struct entry *queue_head(struct state *state); /* the entry of least priority, or NULL */

/* checks.c */
extern const struct asynet_property total_order_properties[];
void total_order_measure(struct asynet_run *run);
void total_order_report(struct asynet_run *run);

#endif
