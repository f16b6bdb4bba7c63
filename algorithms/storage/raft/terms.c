/* Terms (section 5.1): what every node does, whatever its role. */
#include "algorithms/storage/raft/state.h"

/* The time is random, so that votes are seldom split. */
void raft_await_leader(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    asynet_set_random_timer(node, ELECTION_TIMER, settings->timeout_us, settings->timeout_us);
}

void raft_enter_term(struct state *state, int term, enum role role)
{
    state->term = term;
    state->role = role;
    state->vote = state->leader = ASYNET_NO_NODE;
    raft_outline(state);
}

/* Whoever hears of a later term becomes a follower in it. */
void raft_heed_term(struct asynet_node *node, int term)
{
    struct state *state = asynet_state(node);

    if (term <= state->term)
        return;
    if (state->role == LEADER) {
        asynet_cancel_timer(node, HEARTBEAT_TIMER);
        raft_await_leader(node);
    }
    raft_enter_term(state, term, FOLLOWER);
}
