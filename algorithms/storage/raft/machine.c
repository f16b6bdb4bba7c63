/* The state machine (section 8): a key-value store, and the last answer to each client. A command may be in
 * the log twice, and its serial keeps it from taking effect twice. */
#include <string.h>

#include "algorithms/storage/raft/state.h"

void raft_on_answer(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct answer *answer = body;

    if (!client_waits_for(node, answer->serial))
        return;
    asynet_cancel_timer(node, RETRY_TIMER);
    client_return(node, answer->value);
}

void raft_send_answer(struct asynet_node *node, asynet_id client, const struct answer *answer)
{
    if (client == asynet_self(node))
        raft_on_answer(node, ASYNET_NO_PORT, answer);
    else
        asynet_send(node, asynet_port_to(node, client), ANSWER, answer);
}

struct answer raft_execute(struct state *state, const struct command *command)
{
    struct version version = replica_get(&state->store.replica, command->operation.key);
    struct answer answer = {command->serial};

    if (command->operation.function == OPERATION_READ) {
        memcpy(answer.value, version.value, VALUE_BYTES);
    } else {
        memcpy(version.value, command->operation.value, VALUE_BYTES);
        version.counter = state->applied;
        version.writer = command->client;
        replica_merge(&state->store.replica, &version);
    }
    return answer;
}

static void apply(struct asynet_node *node, const struct command *command)
{
    struct state *state = asynet_state(node);
    struct answer *latest = &state->answers[command->client];

    if (command->serial <= latest->serial)
        return;
    *latest = raft_execute(state, command);
    if (state->role == LEADER)
        raft_send_answer(node, command->client, latest);
}

/* Every node applies what is committed, in the order of the log. */
void raft_commit(struct asynet_node *node, int index)
{
    struct state *state = asynet_state(node);

    if (index > state->committed)
        state->committed = index;
    raft_outline(state);
    while (state->applied < index)
        apply(node, &state->log.at[state->applied++].command);
}
