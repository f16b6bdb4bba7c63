/* The linearizable store, by Attiya, Bar-Noy and Dolev: learn the newest version from a majority, then store
 * a version at a majority. Any two majorities meet. A node counts its own replica, without a message. */
#include "algorithms/storage/kv_store/state.h"

static void ask_all(struct asynet_node *node, int question, int answer)
{
    struct state *state = asynet_state(node);

    state->awaited = answer;
    state->answers = 1;
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        state->answered[port] = false;
    asynet_send_all(node, question, &(struct request){state->store.client.serial, state->newest});
}

/* It is not left over from an earlier operation or phase, nor a copy. */
static bool is_awaited(struct asynet_node *node, asynet_port from, int type, const struct request *answer)
{
    const struct state *state = asynet_state(node);

    return client_waits_for(node, answer->serial) && type == state->awaited && !state->answered[from];
}

static void take_answer(struct state *state, asynet_port from, const struct request *answer)
{
    state->answered[from] = true;
    state->answers++;
    if (version_is_newer(&answer->version, &state->newest))
        state->newest = answer->version;
}

static bool majority_has_answered(struct asynet_node *node)
{
    const struct state *state = asynet_state(node);

    return state->answers > asynet_network_size(node) / 2;
}

static void store_newest(struct asynet_node *node);

/* Phase 1: ask all for their version of the key. */

void linearizable_invoke(struct asynet_node *node, const struct operation *operation)
{
    struct state *state = asynet_state(node);

    state->newest = replica_get(&state->store.replica, operation->key);
    ask_all(node, QUERY, VERSION);
    if (majority_has_answered(node)) /* as it has if this node is alone */
        store_newest(node);
}

void linearizable_on_query(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request *request = body;
    const struct state *state = asynet_state(node);
    struct version own = replica_get(&state->store.replica, request->version.key);

    asynet_send(node, from, VERSION, &(struct request){request->serial, own});
}

void linearizable_on_version(struct asynet_node *node, asynet_port from, const void *body)
{
    if (!is_awaited(node, from, VERSION, body))
        return;
    take_answer(asynet_state(node), from, body);
    if (majority_has_answered(node))
        store_newest(node);
}

/* Phase 2: a write stores its value, stamped above the newest. A read stores the newest, which it will
 * return: otherwise a later read might find only older versions. */

static void store_newest(struct asynet_node *node)
{
    struct state *state = asynet_state(node);

    if (state->store.client.operation.function == OPERATION_WRITE)
        state->newest = kv_new_version(node, state->newest.counter);
    kv_apply(state, &state->newest);
    ask_all(node, STORE, STORED);
    if (majority_has_answered(node))
        client_return(node, state->newest.value);
}

void linearizable_on_store(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct request *request = body;

    kv_apply(asynet_state(node), &request->version);
    asynet_send(node, from, STORED, request);
}

void linearizable_on_stored(struct asynet_node *node, asynet_port from, const void *body)
{
    struct state *state = asynet_state(node);

    if (!is_awaited(node, from, STORED, body))
        return;
    take_answer(state, from, body);
    if (majority_has_answered(node))
        client_return(node, state->newest.value);
}
