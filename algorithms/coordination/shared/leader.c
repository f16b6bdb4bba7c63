#include "algorithms/coordination/shared/leader.h"

#include <inttypes.h>

void leader_check_known(struct asynet_run *run)
{
    asynet_id favourite = election_favourite(run);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t named = asynet_read(run, id, "leader_uid");

        if (!asynet_is_up(run, id) || named == asynet_uid(asynet_node(run, favourite)))
            continue;
        if (named == ASYNET_NONE)
            asynet_violated(run, "node %s knows of no leader", asynet_name(run, id));
        else
            asynet_violated(run, "node %s follows UID %" PRId64 ", but the largest live one is node %s's",
                            asynet_name(run, id), named, asynet_name(run, favourite));
        return;
    }
}
