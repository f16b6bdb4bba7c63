/* Leader election (sections 5.2 and 5.4.1). A node votes once in a term, so a term has at most one leader. It
 * votes only for a log that is as up to date as its own, so the leader has every committed entry. */
#include "algorithms/storage/raft/state.h"

static void lead_if_elected(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int votes = 1;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        votes += state->supporters[port];
    if (!is_majority(node, votes))
        return;
    state->role = LEADER;
    state->leader = asynet_self(node);
    for (asynet_port port = 0; port < asynet_degree(node); port++) {
        state->next_index[port] = state->log.count + 1;
        state->match_index[port] = 0;
    }
    raft_outline(state);
    asynet_cancel_timer(node, ELECTION_TIMER);
    raft_send_appends(node);
    raft_submit(node);
}

/* When the election timer runs out. */
void raft_stand(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    raft_enter_term(state, state->term + 1, CANDIDATE);
    state->vote = asynet_self(node);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->supporters[port] = false;
    raft_await_leader(node);
    asynet_send_all(
        node, REQUEST_VOTE,
        &(struct request_vote){state->term, state->log.count, term_at(&state->log, state->log.count)});
    lead_if_elected(node); /* as it is if it is alone */
}

static bool is_up_to_date(const struct request_vote *candidate, const entry_list *log)
{
    int last_term = term_at(log, log->count);

    return candidate->last_term != last_term ? candidate->last_term > last_term
                                             : candidate->last_index >= log->count;
}

void raft_on_request_vote(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request_vote *request = body;
    struct state *state = asynet_state(node);
    asynet_id candidate = asynet_neighbour(node, from);

    raft_heed_term(node, request->term);

    bool granted = request->term == state->term &&
                   (state->vote == ASYNET_NO_NODE || state->vote == candidate) &&
                   is_up_to_date(request, &state->log);

    if (granted) {
        state->vote = candidate;
        raft_await_leader(node);
    }
    asynet_send(node, from, VOTE, &(struct vote){state->term, granted});
}

void raft_on_vote(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct vote *vote = body;
    struct state *state = asynet_state(node);

    raft_heed_term(node, vote->term);
    if (state->role != CANDIDATE || vote->term != state->term || !vote->granted)
        return;
    state->supporters[from] = true;
    lead_if_elected(node);
}
