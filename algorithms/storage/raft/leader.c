/* Log replication, as the leader does it (sections 5.3 and 5.4.2). It goes back in each follower's log to
 * where that agrees with its own, sends the rest, and commits what a majority has. */
#include "algorithms/storage/raft/state.h"

enum { ENTRIES_PER_MESSAGE = 8, HEARTBEATS_PER_TIMEOUT = 3 };

static void send_append(struct asynet_node *node, asynet_port port)
{
    const struct state *state = asynet_state(node);
    int previous = state->next_index[port] - 1;
    struct append append = {state->term, previous, term_at(&state->log, previous), state->committed};

    if (previous < state->log.count)
        append.entries =
            (entry_list){&state->log.at[previous], smaller(state->log.count - previous, ENTRIES_PER_MESSAGE)};
    asynet_send(node, port, APPEND, &append);
}

/* This is its heartbeat too. */
void raft_send_appends(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);

    asynet_set_timer(node, HEARTBEAT_TIMER, settings->timeout_us / HEARTBEATS_PER_TIMEOUT);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        send_append(node, port);
}

/* An entry of an earlier term may be overwritten even if a majority has it, as figure 8 shows. It is
 * committed only along with a later one. */
bool raft_may_count_replicas(struct asynet_node *node, int index)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);

    return term_at(&state->log, index) == state->term || settings->commit == ANY_TERM;
}

static int count_replicas(struct asynet_node *node, int index)
{
    const struct state *state = asynet_state(node);
    int replicas = 1;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        replicas += state->match_index[port] >= index;
    return replicas;
}

static void commit_what_a_majority_has(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);
    int index = state->log.count;

    while (index > state->committed &&
           !(raft_may_count_replicas(node, index) && is_majority(node, count_replicas(node, index))))
        index--;
    raft_commit(node, index);
}

void raft_propose(struct asynet_node *node, const struct command *command)
{
    struct state *state = asynet_state(node);

    asynet_append(&state->log, &(struct entry){state->term, *command});
    commit_what_a_majority_has(node); /* at once if it is alone */
    raft_send_appends(node);
}

void raft_on_appended(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct appended *reply = body;
    struct state *state = asynet_state(node);

    raft_heed_term(node, reply->term);
    if (state->role != LEADER || reply->term != state->term)
        return;

    int next = reply->index + 1;
    bool is_news = reply->success ? next > state->next_index[from] : next < state->next_index[from];

    if (reply->success && reply->index > state->match_index[from]) {
        state->match_index[from] = reply->index;
        commit_what_a_majority_has(node);
    }
    if (!is_news)
        return;
    state->next_index[from] = next;
    if (next <= state->log.count)
        send_append(node, from);
}
