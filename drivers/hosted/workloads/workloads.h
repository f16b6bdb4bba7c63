/* What clients ask of hosted programs, and what their answers must be. */
#ifndef DRIVERS_HOSTED_WORKLOADS_WORKLOADS_H
#define DRIVERS_HOSTED_WORKLOADS_WORKLOADS_H

#include <asynet/asynet.h>

#include "drivers/hosted/workloads/evidence.h"

struct workload {
    const char *name, *property, *statement;
    bool gives_topology, converges, has_transactions;
    int clients_per_node; /* or 0 for as many as it takes */

    /* A body without its msg_id. */
    json_t *(*ask)(struct evidence *evidence, const struct request *request);
    /* `reply` is NULL after a timeout. */
    void (*learn)(struct evidence *evidence, const struct request *request, enum history_type outcome,
                  const json_t *reply);
    /* The kind of a request, where its type says too little. Some of each kind must succeed. May be NULL. */
    const char *(*classify)(const json_t *body);
    /* What the final reads, at whichever node, have yet to show: a text to free, or NULL. May be NULL. */
    char *(*describe_unseen)(const struct evidence *evidence);
    /* What can be judged only at the end, and what the evidence does not free itself. Either may be NULL. */
    void (*check)(struct asynet_run *run, const struct evidence *evidence);
    void (*free)(struct evidence *evidence);

    /* Or else a standard problem, with no clients. */
    const struct asynet_checks *problem;
    const struct asynet_record *output;
};

/* Room for any problem's fields. */
struct output {
    asynet_port parent;
    enum asynet_status status;
    enum asynet_section section;
    bool informed;
    int64_t decision, payload;
};

extern const struct workload echo_workload, unique_ids_workload, broadcast_workload, g_set_workload,
    g_counter_workload, pn_counter_workload, lin_kv_workload, kafka_workload, txn_rw_register_workload,
    txn_list_append_workload;
extern const struct workload *const workloads[]; /* up to NULL */

#endif
