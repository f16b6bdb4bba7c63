/* For --snapshot TIME: the root asks for a snapshot then, as a handler might. */
#include "engine/node/effects.h"
#include "engine/node/layers/layer.h"

static bool is_used(const struct setup *setup)
{
    return setup->snapshot_us != NEVER;
}

static void handle(struct asynet_node *node, const struct cause *cause)
{
    const struct setup *setup = node_setup(node);
    int alarm = setup->layers[LAYER_SNAPSHOT_ALARM].first_timer;

    if (cause->kind == CAUSE_START && asynet_is_root(node) && node_health(node).born_us <= setup->snapshot_us)
        node_set_timer(node, alarm, most(setup->snapshot_us, node_now(node)));
    if (cause->kind == CAUSE_TIMER && cause->timer == alarm)
        asynet_snapshot(node);
    else
        layers_pass(node, &snapshot_alarm_layer, cause);
}

const struct layer snapshot_alarm_layer = {
    .id = LAYER_SNAPSHOT_ALARM,
    .is_used = is_used,
    .handle = handle,
    .timers = (const struct asynet_timer_type[]){{"snapshot"}, {0}},
};
