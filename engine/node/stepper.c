#include "engine/node/stepper.h"

#include <stdlib.h>

#include "engine/node/layers/layers.h"

enum escape { STEP_BEGINS, NODE_CRASHED, RULE_BROKEN };

static void create_node(struct stepper *stepper, asynet_id id)
{
    stepper->nodes[id] = (struct asynet_node){.stepper = stepper, .id = id};
    value_copy(stepper->setup->algorithm->state, stepper_state(stepper, id), NULL,
               setup_extent_at(stepper->setup, id));
}

static void destroy_node(struct stepper *stepper, asynet_id id)
{
    if (stepper->nodes[id].layers)
        layers_free(&stepper->nodes[id]);
    value_release(stepper->setup->algorithm->state, stepper_state(stepper, id),
                  setup_extent_at(stepper->setup, id));
}

void stepper_init(struct stepper *stepper, const struct setup *setup, struct listener owner)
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
    for (size_t i = 0; i < timers; i++)
        stepper->deadlines[i] = NEVER;
    for (asynet_id id = 0; id < setup->topology.node_count; id++)
        create_node(stepper, id);
}

void stepper_free(struct stepper *stepper)
{
    for (asynet_id id = 0; id < stepper->setup->topology.node_count; id++)
        destroy_node(stepper, id);
    conditions_free(&stepper->conditions);
    arena_free(&stepper->scratch);
    free(stepper->nodes);
    free(stepper->states);
    free(stepper->serials);
    free(stepper->deadlines);
}

void stepper_set_timer(struct asynet_node *node, int timer, int64_t due_us)
{
    struct stepper *stepper = node->stepper;
    int64_t *deadline = stepper_deadline(stepper, node->id, timer);

    if (timer != ROUND_TIMER(stepper->setup))
        *(stepper->setup->timers[timer].background ? &stepper->background_timers
                                                   : &stepper->foreground_timers) +=
            (due_us != NEVER) - (*deadline != NEVER);
    *deadline = due_us;
    if (due_us != NEVER)
        stepper_emit(node, (struct event){.kind = EVENT_SET_TIMER, .index = timer, .number = due_us});
}

static void go_down(struct asynet_node *node, bool sending)
{
    conditions_crash(&node->stepper->conditions, node->id);
    for (int timer = 0; timer < node->stepper->setup->timer_count; timer++)
        stepper_set_timer(node, timer, NEVER);
    stepper_emit(node, (struct event){.kind = EVENT_CRASH, .flag = sending});
}

void stepper_crash(struct stepper *stepper, asynet_id node)
{
    go_down(&stepper->nodes[node], false);
}

const struct fault *stepper_apply_fault(struct stepper *stepper)
{
    const struct topology *topology = &stepper->setup->topology;
    const struct fault *fault = &stepper->setup->faults.at[stepper->conditions.applied];
    bool kills = fault->kind == FAULT_RESTART || (fault->kind == FAULT_CRASH && !fault->sends);

    stepper->now_us = fault->time_us;
    if (kills && conditions_is_up(&stepper->conditions, fault->node))
        stepper_crash(stepper, fault->node);
    conditions_advance(&stepper->conditions);
    if (fault->kind == FAULT_RESTART) {
        destroy_node(stepper, fault->node);
        create_node(stepper, fault->node);
        for (int32_t arc = topology->first_arc[fault->node]; arc < topology->first_arc[fault->node + 1];
             arc++)
            stepper->serials[arc] = stepper->serials[topology->reverse[arc]] = 0;
    }
    return fault;
}

static void forge(const struct asynet_record *record, void *value, struct extent extent,
                  const struct node_fault *node_fault, asynet_port port, struct random *random)
{
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);

        for (int i = 0; i < items.count && (field->forgeable || field->type == ASYNET_STRUCT); i++) {
            char *item = items.at + (size_t)i * field->size;

            if (field->type == ASYNET_STRUCT)
                forge(field->record, item, extent, node_fault, port, random);
            else
                item_write(field, item,
                           node_fault->strategy == ALWAYS      ? node_fault->lie
                           : node_fault->strategy == TWO_FACED ? port % 2
                                                               : random_below(random, 2));
        }
    }
}

void stepper_send(struct asynet_node *node, asynet_port port, int type, const void *body)
{
    struct stepper *stepper = node->stepper;
    const struct setup *setup = stepper->setup;
    int32_t arc = setup->topology.first_arc[node->id] + port;
    bool own = type < setup->own_messages;
    enum strategy strategy = own ? setup_strategy(setup, node->id) : LOYAL;

    stepper_restrain(node);
    if (strategy == SILENT)
        return;

    struct message *message = message_create(setup, node->id, arc, type, body);
    struct health *health = stepper->conditions.health ? &stepper->conditions.health[node->id] : NULL;

    message->serial = stepper->serials[arc]++;
    layers_stamp(node, message);
    if (strategy != LOYAL) {
        struct random random = random_stream(setup->seed, STREAM_LIES, mix((uint64_t)arc, message->serial));

        forge(setup->messages[type].record, message->body, setup_extent(setup), &setup->node_faults[node->id],
              port, &random);
    }
    if (stepper->conditions.intercepts.count)
        conditions_intercept(&stepper->conditions, message);
    stepper_emit(node, (struct event){.kind = EVENT_SEND, .message = message});
    message_release(setup, message);
    if (own && health && health->sends_left && !--health->sends_left) {
        go_down(node, true);
        _longjmp(stepper->escape, NODE_CRASHED);
    }
}

void stepper_abort(const struct asynet_node *node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    failure_set(node->stepper->failure, STATUS_FAILED, "%s",
                arena_format_list(&node->stepper->scratch, format, arguments));
    va_end(arguments);
    _longjmp(node->stepper->escape, RULE_BROKEN);
}

const char *stepper_describe_step(const struct setup *setup, const struct event *cause, struct arena *arena)
{
    const char *what = "its start";

    if (cause->kind == EVENT_TIMER)
        what = arena_format(arena, "its timer \"%s\"", setup->timers[cause->index].name);
    if (cause->kind == EVENT_DELIVER)
        what = arena_format(arena, "%s from %s", setup->messages[cause->message->view.type].name,
                            NAME_OF(&setup->topology, cause->message->view.from));
    return arena_format(arena, "node %s, on %s", NAME_OF(&setup->topology, cause->node), what);
}

static void dispatch(struct asynet_node *node, const struct event *cause)
{
    const struct setup *setup = node->stepper->setup;

    if (cause->kind == EVENT_DELIVER) {
        (setup_has_rounds(setup) ? rounds_receive : snapshot_receive)(node, cause->message);
    } else if (cause->kind == EVENT_TIMER) {
        stepper_set_timer(node, cause->index, NEVER);
        snapshot_call(node, setup->timers[cause->index].fire);
    } else {
        node->started = true;
        snapshot_start(node);
        snapshot_call(node, setup->algorithm->start);
        if (setup_has_rounds(setup))
            rounds_start(node);
    }
}

static bool end_step(struct stepper *stepper, const struct event *cause, bool returned)
{
    return (supervisor.leave ? supervisor.leave(stepper, returned) : returned) ||
           WITHIN(stepper->failure, "%s", stepper_describe_step(stepper->setup, cause, &stepper->scratch));
}

bool stepper_step(struct stepper *stepper, int64_t now_us, const struct event *cause, struct failure *failure)
{
    stepper->now_us = now_us;
    stepper->failure = failure;
    if (stepper->scratch.used)
        arena_reset(&stepper->scratch);
    stepper->effects = 0;
    switch (_setjmp(stepper->escape)) {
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
