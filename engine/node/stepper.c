#include "engine/node/stepper.h"

#include <stdlib.h>

#include "engine/node/layers/layers.h"

enum escape { STEP_BEGINS, NODE_CRASHED, RULE_BROKEN };

static void create_node(struct host *host, asynet_id id)
{
    host->nodes[id] = (struct asynet_node){.host = host, .id = id};
    value_copy(host->setup->algorithm->state, host_state(host, id), NULL, setup_extent_at(host->setup, id));
}

static void destroy_node(struct host *host, asynet_id id)
{
    if (host->nodes[id].layers)
        layers_free(&host->nodes[id]);
    value_release(host->setup->algorithm->state, host_state(host, id), setup_extent_at(host->setup, id));
}

void host_init(struct host *host, const struct setup *setup, struct listener owner)
{
    size_t nodes = (size_t)setup->topology.node_count, timers = nodes * (size_t)setup->timer_count;

    *host = (struct host){
        .setup = setup,
        .owner = owner,
        .nodes = allocate(nodes, sizeof *host->nodes),
        .states = allocate(nodes, setup->algorithm->state->size),
        .state_size = setup->algorithm->state->size,
        .serials = allocate((size_t)topology_arc_count(&setup->topology), sizeof *host->serials),
        .deadlines = allocate(timers, sizeof *host->deadlines),
    };
    conditions_init(&host->conditions, setup);
    for (size_t i = 0; i < timers; i++)
        host->deadlines[i] = NEVER;
    for (asynet_id id = 0; id < setup->topology.node_count; id++)
        create_node(host, id);
}

void host_free(struct host *host)
{
    for (asynet_id id = 0; id < host->setup->topology.node_count; id++)
        destroy_node(host, id);
    conditions_free(&host->conditions);
    arena_free(&host->scratch);
    free(host->nodes);
    free(host->states);
    free(host->serials);
    free(host->deadlines);
}

void host_set_timer(struct asynet_node *node, int timer, int64_t due_us)
{
    struct host *host = node->host;
    int64_t *deadline = host_deadline(host, node->id, timer);

    if (timer != ROUND_TIMER(host->setup))
        *(host->setup->timers[timer].background ? &host->background_timers : &host->foreground_timers) +=
            (due_us != NEVER) - (*deadline != NEVER);
    *deadline = due_us;
    if (due_us != NEVER)
        host_emit(node, (struct event){.kind = EVENT_SET_TIMER, .index = timer, .number = due_us});
}

static void go_down(struct asynet_node *node, bool sending)
{
    conditions_crash(&node->host->conditions, node->id);
    for (int timer = 0; timer < node->host->setup->timer_count; timer++)
        host_set_timer(node, timer, NEVER);
    host_emit(node, (struct event){.kind = EVENT_CRASH, .flag = sending});
}

void host_crash(struct host *host, asynet_id node)
{
    go_down(&host->nodes[node], false);
}

const struct fault *host_apply_fault(struct host *host)
{
    const struct topology *topology = &host->setup->topology;
    const struct fault *fault = &host->setup->faults.at[host->conditions.applied];
    bool kills = fault->kind == FAULT_RESTART || (fault->kind == FAULT_CRASH && !fault->sends);

    host->now_us = fault->time_us;
    if (kills && conditions_is_up(&host->conditions, fault->node))
        host_crash(host, fault->node);
    conditions_advance(&host->conditions);
    if (fault->kind == FAULT_RESTART) {
        destroy_node(host, fault->node);
        create_node(host, fault->node);
        for (int32_t arc = topology->first_arc[fault->node]; arc < topology->first_arc[fault->node + 1];
             arc++)
            host->serials[arc] = host->serials[topology->reverse[arc]] = 0;
    }
    return fault;
}

static void forge(const struct asynet_record *record, void *value, struct extent extent,
                  const struct quirk *quirk, asynet_port port, struct random *random)
{
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);

        for (int i = 0; i < items.count && (field->forgeable || field->type == ASYNET_STRUCT); i++) {
            char *item = items.at + (size_t)i * field->size;

            if (field->type == ASYNET_STRUCT)
                forge(field->record, item, extent, quirk, port, random);
            else
                item_write(field, item,
                           quirk->strategy == ALWAYS      ? quirk->lie
                           : quirk->strategy == TWO_FACED ? port % 2
                                                          : random_below(random, 2));
        }
    }
}

void host_send(struct asynet_node *node, asynet_port port, int type, const void *body)
{
    struct host *host = node->host;
    const struct setup *setup = host->setup;
    int32_t arc = setup->topology.first_arc[node->id] + port;
    bool own = type < setup->own_messages;
    enum strategy strategy = own ? setup_strategy(setup, node->id) : LOYAL;

    host_restrain(node);
    if (strategy == SILENT)
        return;

    struct message *message = message_create(setup, node->id, arc, type, body);
    struct health *health = host->conditions.health ? &host->conditions.health[node->id] : NULL;

    message->serial = host->serials[arc]++;
    layers_stamp(node, message);
    if (strategy != LOYAL) {
        struct random random = random_stream(setup->seed, STREAM_LIES, mix((uint64_t)arc, message->serial));

        forge(setup->messages[type].record, message->body, setup_extent(setup), &setup->quirks[node->id],
              port, &random);
    }
    if (host->conditions.intercepts.count)
        conditions_intercept(&host->conditions, message);
    host_emit(node, (struct event){.kind = EVENT_SEND, .message = message});
    message_release(setup, message);
    if (own && health && health->sends_left && !--health->sends_left) {
        go_down(node, true);
        _longjmp(host->escape, NODE_CRASHED);
    }
}

void host_abort(const struct asynet_node *node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    failure_set(node->host->failure, STATUS_FAILED, "%s",
                arena_format_list(&node->host->scratch, format, arguments));
    va_end(arguments);
    _longjmp(node->host->escape, RULE_BROKEN);
}

const char *host_describe_step(const struct setup *setup, const struct event *cause, struct arena *arena)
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
    const struct setup *setup = node->host->setup;

    if (cause->kind == EVENT_DELIVER) {
        (setup_has_rounds(setup) ? rounds_receive : snapshot_receive)(node, cause->message);
    } else if (cause->kind == EVENT_TIMER) {
        host_set_timer(node, cause->index, NEVER);
        snapshot_call(node, setup->timers[cause->index].fire);
    } else {
        node->started = true;
        snapshot_start(node);
        snapshot_call(node, setup->algorithm->start);
        if (setup_has_rounds(setup))
            rounds_start(node);
    }
}

static bool end_step(struct host *host, const struct event *cause, bool returned)
{
    return (supervisor.leave ? supervisor.leave(host, returned) : returned) ||
           WITHIN(host->failure, "%s", host_describe_step(host->setup, cause, &host->scratch));
}

bool host_step(struct host *host, int64_t now_us, const struct event *cause, struct failure *failure)
{
    host->now_us = now_us;
    host->failure = failure;
    if (host->scratch.used)
        arena_reset(&host->scratch);
    host->effects = 0;
    switch (_setjmp(host->escape)) {
    case STEP_BEGINS:
        if (supervisor.enter)
            supervisor.enter(host);
        dispatch(&host->nodes[cause->node], cause);
        return end_step(host, cause, true);
    case NODE_CRASHED:
        return end_step(host, cause, true);
    default:
        return end_step(host, cause, false);
    }
}
