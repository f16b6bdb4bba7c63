/* What is claimed and told about any store: one whose state, settings and notes are those of client.h. */
#ifndef ALGORITHMS_STORAGE_SHARED_CHECKS_H
#define ALGORITHMS_STORAGE_SHARED_CHECKS_H

#include "algorithms/storage/shared/client.h"
#include "algorithms/storage/shared/consistency.h"
#include "algorithms/storage/shared/partition.h"

const struct store_state *storage_state(const struct asynet_run *run, asynet_id id);
/* By one node's client; for no node, by all. */
int64_t storage_invocations(const struct asynet_run *run, enum operation_function function, asynet_id node);
/* A node whose replica differs from that of another that it can reach; or no node. */
asynet_id storage_divergent_node(struct asynet_run *run, asynet_id *other);

/* Parts of a store's checks. */
void storage_check_convergence(struct asynet_run *run);
/* Every correct client that reaches this many nodes, its own included, has had all its answers. */
void storage_check_availability(struct asynet_run *run, int quorum);

/* report.c */
void storage_measure(struct asynet_run *run);
void storage_report(struct asynet_run *run);

/* "the client at 3", as a witness with the step of this note. */
const char *storage_witness_client(struct asynet_run *run, const struct asynet_note *note);

#endif
