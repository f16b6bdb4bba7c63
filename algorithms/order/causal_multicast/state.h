/* The message, state and settings of causal multicast. */
#ifndef ALGORITHMS_ORDER_CAUSAL_MULTICAST_STATE_H
#define ALGORITHMS_ORDER_CAUSAL_MULTICAST_STATE_H

#include "algorithms/order/shared/multicast_checks.h"

enum { DATA };

struct data {
    struct multicast_id id;
    int32_t *stamp; /* its sender's vector */
    bool is_answer;
};

static const struct asynet_record data_record = ASYNET_RECORD(
    struct data, ASYNET_FIELD(struct data, id, ASYNET_STRUCT, .record = &multicast_id_record),
    ASYNET_PER_NODE(struct data, stamp, ASYNET_INT), ASYNET_FIELD(struct data, is_answer, ASYNET_BOOL));

struct state {
    struct member member;
    int32_t *vector;               /* how many of each node's messages are delivered here */
    ASYNET_LIST(struct data) held; /* the hold-back queue */
    int32_t answers;               /* that it has sent */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, MEMBER_FIELDS, ASYNET_PER_NODE(struct state, vector, ASYNET_INT),
                  ASYNET_LIST_OF(struct state, held, ASYNET_STRUCT, .record = &data_record),
                  ASYNET_FIELD(struct state, answers, ASYNET_INT, .hidden = true));

struct settings {
    struct workload workload;
    int32_t answers;
    bool hold_back;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings, WORKLOAD_FIELDS,
    ASYNET_FIELD(struct settings, answers, ASYNET_INT, .initial = "1", .most = 10000,
                 .help = "each sender also answers this many of the others' multicasts, as it delivers them"),
    ASYNET_FIELD(struct settings, hold_back, ASYNET_BOOL, .initial = "yes",
                 .help = "keep a message until its causes are delivered"));

/* checks.c */
extern const struct asynet_property causal_multicast_properties[];
void causal_multicast_measure(struct asynet_run *run);
void causal_multicast_report(struct asynet_run *run);

#endif
