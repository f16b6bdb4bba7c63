#include "drivers/cluster/cluster.h"

#include "drivers/cluster/rank.h"

bool cluster_run(const struct cluster *cluster, struct asynet_run *run)
{
    struct rank rank = {cluster, run};

    run->failed = !(cluster->rank ? member_run : coordinator_run)(&rank);
    rank_close(&rank);
    return !run->failed;
}
