/* The eventually consistent store: an operation returns at once, and an update is applied as it comes. The
 * newer stamp wins everywhere, so the order in which they come does not matter in the end. */
#include "algorithms/storage/kv_store/state.h"

void eventual_invoke(struct asynet_node *node, const struct operation *operation)
{
    struct state *state = asynet_state(node);

    if (operation->function == OPERATION_WRITE) {
        struct version version = kv_new_version(node, state->counter);

        kv_apply(state, &version);
        asynet_send_all(node, UPDATE, &version);
    }
    client_return(node, replica_get(&state->store.replica, operation->key).value);
}

void eventual_on_update(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct version *version = body;

    kv_apply(asynet_state(node), version);
}
