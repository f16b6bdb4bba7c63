/* What is claimed and told about any store: one whose state, settings and notes are those of client.h. */
#ifndef ALGORITHMS_STORAGE_SHARED_CHECKS_H
#define ALGORITHMS_STORAGE_SHARED_CHECKS_H

#include "algorithms/storage/history.h"
#include "algorithms/storage/shared/client.h"

enum { EXPLANATION_BYTES = 512 };

struct storage_finding {
    enum history_verdict verdict;
    char explanation[EXPLANATION_BYTES];
    ASYNET_LIST(int32_t) witness;
};

/* At the end of a run. The search is made once. */
const struct storage_finding *storage_finding(struct asynet_run *run, enum history_model model);

/* The run's first partition, as far as steps were taken during it. */
struct storage_partition {
    enum { PARTITION_NONE, PARTITION_LASTS, PARTITION_HEALED } phase;
    int first_note, end_note;
    asynet_id *side; /* of each node: its least member */
};

const struct storage_partition *storage_partition(struct asynet_run *run);

const struct site *storage_site(const struct asynet_run *run, asynet_id id);
/* By one node's client; for no node, by all. */
int64_t storage_invocations(const struct asynet_run *run, enum operation_function function, asynet_id node);
/* A node whose replica differs from that of another that it can reach; or no node. */
asynet_id storage_divergent_node(struct asynet_run *run, asynet_id *other);

/* Parts of a store's checks. */
void storage_observe(struct asynet_run *run);
void storage_check_model(struct asynet_run *run, enum history_model model, bool claimed);
void storage_check_convergence(struct asynet_run *run);
/* Every correct client that reaches this many nodes, its own included, has had all its answers. */
void storage_check_availability(struct asynet_run *run, int quorum);
void storage_measure(struct asynet_run *run);
void storage_report(struct asynet_run *run);

#endif
