/* How a command gets into the log (section 8). A client asks the leader, and asks again until it has an
 * answer. */
#include "algorithms/storage/raft/state.h"

/* A copy from an earlier term does not count, as it would wait for an entry of this one. */
static bool is_on_its_way(struct asynet_node *node, const struct command *command)
{
    const struct state *state = asynet_state(node);

    for (int index = state->log.count; index > state->committed && raft_may_count_replicas(node, index);
         index--) {
        const struct command *logged = &state->log.at[index - 1].command;

        if (logged->client == command->client && logged->serial == command->serial)
            return true;
    }
    return false;
}

void raft_on_request(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct command *command = body;
    const struct settings *settings = asynet_settings(node);
    struct state *state = asynet_state(node);
    struct answer answer = state->answers[command->client];

    if (state->role != LEADER)
        return;
    /* The shortcut is wrong: it may have been deposed, and not know it. */
    if (settings->reads == READS_LOCAL && command->operation.function == OPERATION_READ)
        answer = raft_execute(state, command);
    if (command->serial <= answer.serial)
        raft_send_answer(node, command->client, &answer);
    else if (!is_on_its_way(node, command))
        raft_propose(node, command);
}

/* The client, which knows of the leader what its node knows. */

void raft_on_client(struct asynet_node *node)
{
    client_invoke(node);
    raft_submit(node);
}

/* Again after a timeout, and whenever there is a new leader. */
void raft_submit(struct asynet_node *node)
{
    const struct settings *settings = asynet_settings(node);
    const struct state *state = asynet_state(node);
    const struct client *client = &state->store.client;
    struct command command = {asynet_self(node), client->serial, client->operation};

    if (client->phase != CLIENT_WAITING || state->leader == ASYNET_NO_NODE)
        return;
    asynet_set_timer(node, RETRY_TIMER, settings->timeout_us);
    if (state->role == LEADER)
        raft_on_request(node, ASYNET_NO_PORT, &command);
    else
        asynet_send(node, asynet_port_to(node, state->leader), REQUEST, &command);
}
