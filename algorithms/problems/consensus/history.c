/* Reads the nodes' inputs and decisions, and keeps when each decided. */
#include "algorithms/problems/consensus/consensus.h"

int64_t consensus_input(const struct asynet_run *run, asynet_id id)
{
    return asynet_input(asynet_node(run, id));
}

int64_t consensus_decision(const struct asynet_run *run, asynet_id id)
{
    return asynet_read(run, id, "decision");
}

asynet_id consensus_first_decider(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && consensus_decision(run, id) != ASYNET_NONE)
            return id;
    return ASYNET_NO_NODE;
}

asynet_id consensus_dissenter(const struct asynet_run *run, int64_t value)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t decision = consensus_decision(run, id);

        if (asynet_is_correct(run, id) && decision != ASYNET_NONE && decision != value)
            return id;
    }
    return ASYNET_NO_NODE;
}

const struct consensus_history *consensus_history(struct asynet_run *run)
{
    return asynet_memory(run, &consensus_history_record);
}

void consensus_record_step(struct asynet_run *run, bool decision_changed)
{
    struct consensus_history *history = asynet_memory(run, &consensus_history_record);
    asynet_id id = asynet_step(run)->node;

    if (!decision_changed)
        return;
    asynet_bookmark(run, "decision");
    history->decided_us[id] = asynet_step(run)->time_us;
    history->rounds[id] =
        asynet_rounds_done(run, id) ? asynet_rounds_done(run, id) : asynet_read(run, id, "round");
}
