/* Log replication, as a follower does it (section 5.3). It takes entries only if it has the one before them,
 * so its log becomes a copy of the leader's. */
#include "algorithms/storage/raft/state.h"

static void follow(struct asynet_node *node, asynet_id leader)
{
    struct state *state = asynet_state(node);
    bool is_new = state->leader != leader;

    state->role = FOLLOWER;
    state->leader = leader;
    raft_outline(state);
    asynet_cancel_timer(node, HEARTBEAT_TIMER);
    raft_await_leader(node);
    if (is_new)
        raft_submit(node);
}

/* An entry that conflicts goes, with all that follow it. One that is there already stays, since this message
 * may be an old one. */
static void store_entry(entry_list *log, int index, const struct entry *entry)
{
    if (index <= log->count && term_at(log, index) == entry->term)
        return;
    while (log->count >= index)
        asynet_remove(log, log->count - 1);
    asynet_append(log, entry);
}

void raft_on_append(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct append *append = body;
    struct state *state = asynet_state(node);
    int index = append->previous_index;

    raft_heed_term(node, append->term);
    if (append->term < state->term) {
        asynet_send(node, from, APPENDED, &(struct appended){state->term, false, index});
        return;
    }
    follow(node, asynet_neighbour(node, from));
    if (index > state->log.count || term_at(&state->log, index) != append->previous_term) {
        asynet_send(node, from, APPENDED,
                    &(struct appended){state->term, false, smaller(index - 1, state->log.count)});
        return;
    }
    for (int i = 0; i < append->entries.count; i++)
        store_entry(&state->log, ++index, &append->entries.at[i]);
    raft_commit(node, smaller(append->committed, index));
    asynet_send(node, from, APPENDED, &(struct appended){state->term, true, index});
}
