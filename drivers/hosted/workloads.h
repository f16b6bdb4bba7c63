/* What clients ask of hosted programs, and what their answers must be. */
#ifndef DRIVERS_HOSTED_WORKLOADS_H
#define DRIVERS_HOSTED_WORKLOADS_H

#include <asynet/asynet.h>
#include <jansson.h>

#include "base/numbers.h"
#include "history/history.h"

struct request {
    json_t *body; /* NULL while its client is idle */
    int32_t node, client;
    int64_t number, sent_us;
    bool final; /* a read after the work is over */
};

struct element {
    enum history_type outcome;
    int32_t node;
    int64_t sent_us, absent_us, seen_by; /* `absent_us`: of the last read that lacked it */
};

/* What a workload has learnt from the answers. It starts as zeros but for the first part. */
struct evidence {
    struct random random;
    int32_t nodes;

    char *flaw;      /* the first wrong answer */
    char **shortage; /* per node: what its latest final read lacked, or NULL */
    json_t *ids;
    VECTOR(struct element) elements;
    int64_t certain_sum, possible_sum;
    struct history history;
    int64_t latest_values[2];
};

struct workload {
    const char *name, *property, *statement;
    bool gives_topology, converges;
    int clients_per_node; /* or 0 for as many as it takes */

    /* A body without its msg_id. */
    json_t *(*ask)(struct evidence *evidence, const struct request *request);
    /* `reply` is NULL after a timeout. */
    void (*learn)(struct evidence *evidence, const struct request *request, enum history_type outcome,
                  const json_t *reply);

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

extern const struct workload workloads[]; /* up to one without a name */

void evidence_blame(struct evidence *evidence, const char *format, ...) PRINTF(2);
void evidence_free(struct evidence *evidence);

#endif
