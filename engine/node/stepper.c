#include "engine/node/stepper.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/node/effects.h"
#include "engine/node/layers/layer.h"
#include "engine/node/stable.h"

/* Its state is a copy of this one, or fresh. */
static void create_node(struct stepper *stepper, asynet_id id, const void *state)
{
    const struct setup *setup = stepper->setup;
    struct asynet_node *node = &stepper->nodes[id];

    *node = (struct asynet_node){.stepper = stepper, .id = id};
    if (state && setup->has_flat_state)
        memcpy(stepper_state(stepper, id), state, stepper->state_size);
    else
        value_copy(setup->algorithm->state, stepper_state(stepper, id), state, setup_extent_at(setup, id));
    FOR_EACH_USED_LAYER (layer, setup)
        if (layer->init)
            layer->init(node);
}

static void destroy_node(struct stepper *stepper, asynet_id id)
{
    const struct setup *setup = stepper->setup;

    FOR_EACH_USED_LAYER (layer, setup)
        if (layer->release)
            layer->release(&stepper->nodes[id]);
    value_release(setup->algorithm->state, stepper_state(stepper, id), setup_extent_at(setup, id));
}

void stepper_init(struct stepper *stepper, const struct setup *setup, struct owner owner)
{
    size_t nodes = (size_t)setup->topology.node_count, timers = nodes * (size_t)setup->timer_count;

    *stepper = (struct stepper){
        .setup = setup,
        .owner = owner,
        .nodes = allocate(nodes, sizeof *stepper->nodes),
        .states = allocate(nodes, setup->algorithm->state->size),
        .state_size = setup->algorithm->state->size,
        .serials = allocate((size_t)topology_arc_count(&setup->topology), sizeof *stepper->serials),
        .deadlines = allocate(timers, sizeof *stepper->deadlines),
    };
    conditions_init(&stepper->conditions, setup);
    FOR_EACH_USED_LAYER (layer, setup)
        stepper->layer_states[layer->id] = allocate(nodes, layer->state_size);
    for (size_t i = 0; i < timers; i++)
        stepper->deadlines[i] = NEVER;
    for (asynet_id id = 0; id < setup->topology.node_count; id++)
        create_node(stepper, id, id && setup->has_flat_state ? stepper_state(stepper, 0) : NULL);
}

void stepper_free(struct stepper *stepper)
{
    const struct setup *setup = stepper->setup;
    bool nodes_own_memory = setup->top_layer || !setup->has_flat_state;

    for (asynet_id id = 0; nodes_own_memory && id < setup->topology.node_count; id++)
        destroy_node(stepper, id);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(stepper->layer_states[layer]);
    conditions_free(&stepper->conditions);
    arena_free(&stepper->in_step.scratch);
    free(stepper->nodes);
    free(stepper->states);
    free(stepper->serials);
    free(stepper->deadlines);
}

static void revive(struct stepper *stepper, asynet_id node)
{
    const struct setup *setup = stepper->setup;
    const struct topology *topology = &setup->topology;
    void *remains = stable_is_used(setup) ? stable_remains(setup, node, stepper_state(stepper, node)) : NULL;

    destroy_node(stepper, node);
    create_node(stepper, node, remains);
    value_free(setup->algorithm->state, remains, setup_extent_at(setup, node));
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
        stepper->serials[arc] = stepper->serials[topology->reverse[arc]] = 0;
}

const struct fault *stepper_apply_fault(struct stepper *stepper)
{
    assert(conditions_next_fault(&stepper->conditions) != NEVER);

    const struct fault *fault = &stepper->setup->faults.at[stepper->conditions.applied];

    if (fault->kind->kills && !fault->sends && conditions_is_up(&stepper->conditions, fault->node))
        node_crash(&stepper->nodes[fault->node], false);
    conditions_advance(&stepper->conditions);
    if (fault->kind->revives)
        revive(stepper, fault->node);
    return fault;
}

void stepper_restart(struct stepper *stepper, const struct fault *restart)
{
    if (conditions_is_up(&stepper->conditions, restart->node))
        node_crash(&stepper->nodes[restart->node], false);
    restart->kind->apply(&stepper->conditions, restart);
    revive(stepper, restart->node);
}

const char *describe_step(const struct setup *setup, const struct event *cause, struct arena *arena)
{
    const char *what = "its start";

    if (cause->kind == EVENT_TIMER)
        what = arena_format(arena, "its timer \"%s\"", setup->timers[cause->timer].name);
    if (cause->kind == EVENT_DELIVER)
        what = arena_format(arena, "%s from %s", setup->messages[cause->message->view.type].name,
                            NAME_OF(&setup->topology, cause->message->view.from));
    return arena_format(arena, "node %s, on %s", NAME_OF(&setup->topology, cause->node), what);
}

static void dispatch(struct asynet_node *node, const struct event *event)
{
    struct cause cause = {CAUSE_START};

    assert(conditions_is_running(&node->stepper->conditions, node->id) &&
           node->started == (event->kind != EVENT_START));
    if (event->kind == EVENT_DELIVER) {
        assert(event->message->view.to == node->id);
        cause = (struct cause){CAUSE_MESSAGE, .message = event->message};
    } else if (event->kind == EVENT_TIMER) {
        node_set_timer(node, event->timer, NEVER);
        cause = (struct cause){CAUSE_TIMER, .timer = event->timer};
    } else {
        assert(event->kind == EVENT_START);
        node->started = true;
    }
    layers_pass(node, NULL, &cause);
}

static bool end_step(struct stepper *stepper, const struct event *cause, bool returned)
{
    return (supervisor.leave ? supervisor.leave(stepper, returned) : returned) ||
           WITHIN(stepper->in_step.failure, "%s",
                  describe_step(stepper->setup, cause, &stepper->in_step.scratch));
}

bool stepper_step(struct stepper *stepper, int64_t now_us, const struct event *cause, struct failure *failure)
{
    stepper->in_step.now_us = now_us;
    stepper->in_step.failure = failure;
    stepper->in_step.effects = 0;
    if (stepper->in_step.scratch.used)
        arena_reset(&stepper->in_step.scratch);
    switch (_setjmp(stepper->in_step.escape)) {
    case STEP_BEGINS:
        if (supervisor.enter)
            supervisor.enter(stepper);
        dispatch(&stepper->nodes[cause->node], cause);
        return end_step(stepper, cause, true);
    case NODE_CRASHED:
        return end_step(stepper, cause, true);
    default:
        return end_step(stepper, cause, false);
    }
}
