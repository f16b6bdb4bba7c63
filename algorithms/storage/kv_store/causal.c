/* The causal store: an operation returns at once, and an update is held back until all that its writer had
 * applied is applied here. */
#include "algorithms/storage/kv_store/state.h"

void causal_invoke(struct asynet_node *node, const struct operation *operation)
{
    struct state *state = asynet_state(node);

    if (operation->function == OPERATION_WRITE) {
        struct version version = kv_new_version(node, state->counter);

        kv_apply(state, &version);
        state->applied[asynet_self(node)]++;
        asynet_send_all(node, CAUSAL_UPDATE, &(struct causal_update){version, state->applied});
    }
    client_return(node, replica_get(&state->store.replica, operation->key).value);
}

static bool has_its_causes(struct asynet_node *node, const struct causal_update *update)
{
    const struct state *state = asynet_state(node);

    for (asynet_id id = 0; id < asynet_network_size(node); id++) {
        /* The stamp counts the update itself among its writer's. */
        int causes = id == update->version.writer ? update->stamp[id] - 1 : update->stamp[id];

        if (state->applied[id] < causes)
            return false;
    }
    return true;
}

static void merge_vector(struct asynet_node *node, const int *vector)
{
    struct state *state = asynet_state(node);

    for (asynet_id id = 0; id < asynet_network_size(node); id++)
        if (vector[id] > state->applied[id])
            state->applied[id] = vector[id];
}

/* Each update may be the cause of another, so the search then begins again. */
static void apply_held(struct asynet_node *node)
{
    struct state *state = asynet_state(node);
    int i = 0;

    while (i < state->held.count) {
        const struct causal_update *update = &state->held.at[i];

        if (has_its_causes(node, update)) {
            kv_apply(state, &update->version);
            merge_vector(node, update->stamp);
            asynet_remove(&state->held, i);
            i = 0;
        } else {
            i++;
        }
    }
}

void causal_on_update(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct causal_update *update = body;
    struct state *state = asynet_state(node);

    asynet_append(&state->held, update);
    if (has_its_causes(node, update))
        apply_held(node);
}

void causal_catch_up(struct asynet_node *node, const int *applied)
{
    merge_vector(node, applied);
    apply_held(node);
}
