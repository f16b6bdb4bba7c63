#include "drivers/hosted/workloads/workloads.h"

static const struct asynet_record tree_record =
    ASYNET_RECORD(struct output, ASYNET_FIELD(struct output, parent, ASYNET_PORT));
static const struct asynet_record election_record =
    ASYNET_RECORD(struct output, ASYNET_STATUS(struct output));
static const struct asynet_record section_record =
    ASYNET_RECORD(struct output, ASYNET_SECTION(struct output));
static const struct asynet_record decision_record =
    ASYNET_RECORD(struct output, ASYNET_DECISION(struct output));
static const struct asynet_record informed_record =
    ASYNET_RECORD(struct output, ASYNET_FIELD(struct output, informed, ASYNET_BOOL),
                  ASYNET_FIELD(struct output, payload, ASYNET_INT));

#define PROBLEM(name, checks, record)                                           \
    &(const struct workload)                                                    \
    {                                                                           \
        name, .gives_topology = true, .problem = &(checks), .output = &(record) \
    }

const struct workload *const workloads[] = {
    &echo_workload,
    &unique_ids_workload,
    &broadcast_workload,
    &g_set_workload,
    &g_counter_workload,
    &pn_counter_workload,
    &lin_kv_workload,
    &kafka_workload,
    &txn_rw_register_workload,
    &txn_list_append_workload,
    PROBLEM("spanning-tree", asynet_spanning_tree_problem, tree_record),
    PROBLEM("bfs-tree", asynet_bfs_tree_problem, tree_record),
    PROBLEM("election", asynet_election_problem, election_record),
    PROBLEM("mutual-exclusion", asynet_mutual_exclusion_problem, section_record),
    PROBLEM("consensus", asynet_consensus_problem, decision_record),
    PROBLEM("atomic-commit", asynet_atomic_commit_problem, decision_record),
    PROBLEM("root-broadcast", asynet_broadcast_problem, informed_record),
    NULL,
};
