/* How all three protocols stamp and keep versions. */
#include <string.h>

#include "algorithms/storage/kv_store/state.h"

void kv_apply(struct state *state, const struct version *version)
{
    if (version->counter > state->counter)
        state->counter = version->counter;
    replica_merge(&state->store.replica, version);
}

struct version kv_new_version(struct asynet_node *node, int64_t counter)
{
    const struct state *state = asynet_state(node);
    struct version version = {.counter = counter + 1, .writer = asynet_self(node)};

    memcpy(version.key, state->store.client.operation.key, KEY_BYTES);
    memcpy(version.value, state->store.client.operation.value, VALUE_BYTES);
    return version;
}
