#include "engine/node/effects.h"

#include "engine/node/layers/layer.h"
#include "engine/values/document.h"

void node_set_timer(struct asynet_node *node, int timer, int64_t due_us)
{
    struct stepper *stepper = node->stepper;
    int64_t *deadline = stepper_deadline(stepper, node->id, timer);
    int64_t *running =
        stepper->setup->timers[timer].background ? &stepper->background_timers : &stepper->foreground_timers;

    if (timer != ROUND_TIMER(stepper->setup))
        *running += (due_us != NEVER) - (*deadline != NEVER);
    *deadline = due_us;
    if (due_us != NEVER)
        node_tell(node, &(struct event){.kind = EVENT_SET_TIMER, .timer = timer, .due_us = due_us});
}

void node_crash(struct asynet_node *node, bool while_sending)
{
    conditions_crash(&node->stepper->conditions, node->id);
    for (int timer = 0; timer < node_setup(node)->timer_count; timer++)
        node_set_timer(node, timer, NEVER);
    node_tell(node, &(struct event){.kind = EVENT_CRASH, .while_sending = while_sending});
}

struct liar {
    const struct node_fault *traitor;
    asynet_port port;
    struct random random;
};

static int64_t next_lie(void *context)
{
    struct liar *liar = context;

    return liar->traitor->strategy == ALWAYS      ? liar->traitor->lie
           : liar->traitor->strategy == TWO_FACED ? liar->port % 2
                                                  : random_below(&liar->random, 2);
}

static void forge(const struct asynet_record *record, void *value, struct extent extent, struct liar *liar)
{
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);

        if (field_is_document(field))
            document_forge(field, value, next_lie, liar);
        for (int i = 0; i < items.count && (field->forgeable || field->type == ASYNET_STRUCT); i++) {
            char *item = items.at + (size_t)i * field->size;

            if (field->type == ASYNET_STRUCT)
                forge(field->record, item, extent, liar);
            else
                item_write(field, item, next_lie(liar));
        }
    }
}

static void lie(const struct setup *setup, struct message *message, asynet_port port)
{
    struct liar liar = {
        &setup->node_faults[message->view.from], port,
        random_stream(setup->seed, STREAM_LIES, mix((uint64_t)message->arc, message->serial))};

    forge(setup->messages[message->view.type].record, message->body, setup_extent(setup), &liar);
}

static void intercept(struct conditions *conditions, struct message *message)
{
    const struct fault *fault = conditions_take_intercept(conditions, message->arc, message->view.type);

    if (fault) {
        message->dropped = fault->kind->drops;
        message->hold_us = fault->hold_us;
    }
}

__attribute__((flatten)) void node_send(struct asynet_node *node, asynet_port port, int type,
                                        const void *body)
{
    struct stepper *stepper = node->stepper;
    const struct setup *setup = stepper->setup;
    int32_t arc = setup->topology.first_arc[node->id] + port;
    bool own = type < setup->own_messages;
    enum strategy strategy = own ? setup_strategy(setup, node->id) : LOYAL;

    node_count_effect(node);
    if (strategy == SILENT)
        return;

    struct message *message = message_create(setup, node->id, arc, type, body);
    struct health *health = stepper->conditions.health ? &stepper->conditions.health[node->id] : NULL;

    message->serial = stepper->serials[arc]++;
    message->colour = 0;
    layers_stamp(node, message);
    if (strategy != LOYAL)
        lie(setup, message, port);
    if (stepper->conditions.intercepts.count)
        intercept(&stepper->conditions, message);
    node_tell(node, &(struct event){.kind = EVENT_SEND, .message = message});
    message_release(setup, message);
    if (own && health && health->sends_left && !--health->sends_left) {
        node_crash(node, true);
        _longjmp(stepper->in_step.escape, NODE_CRASHED);
    }
}

void node_abort(const struct asynet_node *node, const char *format, ...)
{
    struct stepper *stepper = node->stepper;
    va_list arguments;

    va_start(arguments, format);
    failure_set(stepper->in_step.failure, STATUS_FAILED, "%s",
                arena_format_list(&stepper->in_step.scratch, format, arguments));
    va_end(arguments);
    _longjmp(stepper->in_step.escape, RULE_BROKEN);
}
