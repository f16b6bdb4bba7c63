/* One run across hosts. Each rank runs a share of the nodes in one process, and sends its journal to rank 0,
 * which merges the journals and audits them. Processes keep their clocks in step with causality, so merging
 * by time puts every cause before its effects. */
#ifndef DRIVERS_CLUSTER_CLUSTER_H
#define DRIVERS_CLUSTER_CLUSTER_H

#include "engine/run/run.h"
#include "net/address.h"
#include "net/seal.h"

enum { CLUSTER_RANK_LIMIT = 4096 };

struct cluster {
    int32_t rank, size;
    union address coordinator;
    bool beyond_loopback;
    struct seal *seal; /* or NULL */
};

/* The setup's net is NET_HOSTS. Only rank 0 has a run to conclude afterwards. False if the run failed. */
bool cluster_run(const struct cluster *cluster, struct asynet_run *run);

#endif
