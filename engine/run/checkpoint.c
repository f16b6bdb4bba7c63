/* One walk over the run serves both ways: each part is "moved" to the stack or back from it. */
#include "engine/run/checkpoint.h"

#include <stdlib.h>
#include <string.h>

#include "engine/node/layers/layers.h"
#include "engine/values/gaps.h"

struct walk {
    struct checkpoints *stack;
    const struct setup *setup;
    bool saving;
    size_t at;
};

static inline void move(struct walk *walk, void *part, size_t size)
{
    struct checkpoints *stack = walk->stack;

    if (walk->saving && walk->at + size > stack->capacity)
        stack->bytes = reallocate(stack->bytes, stack->capacity = 2 * (walk->at + size), 1);
    if (size && walk->saving)
        memcpy(stack->bytes + walk->at, part, size);
    else if (size)
        memcpy(part, stack->bytes + walk->at, size);
    walk->at += size;
}

#define MOVE(walk, part) move(walk, &(part), sizeof(part))

/* Gives the number that was saved. */
static inline size_t move_count(struct walk *walk, size_t count)
{
    MOVE(walk, count);
    return count;
}

static void move_message(struct walk *walk, struct message **message)
{
    move(walk, message, sizeof(struct message *));
    message_share(*message);
    if (walk->saving)
        PUSH(walk->stack->held, *message);
}

static void move_fields(struct walk *walk, const struct asynet_record *record, void *value,
                        struct extent extent)
{
    FOR_EACH_FIELD (field, record) {
        if (field->shape == ASYNET_MANY) {
            any_list *list = (any_list *)((char *)value + field->offset);
            int count = (int)move_count(walk, (size_t)list->count);

            while (list->count > count)
                asynet_remove(list, list->count - 1);
            while (list->count < count)
                asynet_append(list, NULL);
        }

        struct items items = field_items(field, value, extent);

        if (field->type != ASYNET_STRUCT)
            move(walk, items.at, field->size * (size_t)items.count);
        for (int i = 0; field->type == ASYNET_STRUCT && i < items.count; i++)
            move_fields(walk, field->record, items.at + (size_t)i * field->size, extent);
    }
}

static void move_gap(void *walk, char *bytes, size_t size)
{
    move(walk, bytes, size);
}

static void move_value(struct walk *walk, const struct asynet_record *record, void *value,
                       struct extent extent)
{
    move_fields(walk, record, value, extent);
    if (walk->setup->source && !is_built_in(record)) {
        struct walk rest = *walk; /* so that the compiler can keep the walk itself in registers */

        gaps_visit(record, value, extent, move_gap, &rest);
        walk->at = rest.at;
    }
}

static void move_cut(struct walk *walk, struct asynet_node *node)
{
    const struct setup *setup = walk->setup;
    struct layers *layers = node->layers;
    struct extent extent = setup_extent_at(setup, node->id);

    MOVE(walk, layers->cut);
    if (!layers->cut.number)
        return;
    if (!walk->saving)
        layers->cut.state = value_create(setup->algorithm->state, NULL, extent);
    move_value(walk, setup->algorithm->state, (void *)layers->cut.state, extent);
    for (size_t i = 0; i < (size_t)layers->cut.message_count; i++) {
        if (!walk->saving)
            PUSH(layers->caught, (struct asynet_message){0});

        struct asynet_message *caught = &layers->caught.at[i];

        MOVE(walk, *caught);
        if (!walk->saving)
            caught->body = value_create(setup->messages[caught->type].record, NULL, extent);
        move_value(walk, setup->messages[caught->type].record, (void *)caught->body, extent);
    }
    layers->cut.messages = layers->caught.at;
}

static void move_layers(struct walk *walk, struct asynet_node *node)
{
    size_t ports = (size_t)asynet_degree(node);

    if (!walk->saving)
        node->layers = NULL;

    struct layers *layers = layers_of(node);

    move(walk, layers, offsetof(struct layers, inbox));
    MOVE(walk, layers->unmarked);
    MOVE(walk, layers->recording_count);
    move(walk, layers->marked, ports * sizeof *layers->marked);
    move(walk, layers->recording, ports * sizeof *layers->recording);
    for (size_t i = 0, count = move_count(walk, layers->inbox.count); i < count; i++) {
        if (!walk->saving)
            PUSH(layers->inbox, NULL);
        move_message(walk, &layers->inbox.at[i]);
    }
    move_cut(walk, node);
}

static bool is_flat(const struct asynet_record *record)
{
    FOR_EACH_FIELD (field, record)
        if (field->shape != ASYNET_ONE || (field->type == ASYNET_STRUCT && !is_flat(field->record)))
            return false;
    return true;
}

/* Unless `layered`, no node has layers, at the checkpoint or now. */
static void move_stepper(struct walk *walk, struct stepper *stepper, bool layered)
{
    const struct setup *setup = walk->setup;
    size_t nodes = (size_t)setup->topology.node_count;
    bool flat = is_flat(setup->algorithm->state);

    if (flat)
        move(walk, stepper->states, nodes * setup->algorithm->state->size);
    for (asynet_id id = 0; !flat && id < setup->topology.node_count; id++)
        move_value(walk, setup->algorithm->state, stepper_state(stepper, id), setup_extent_at(setup, id));
    for (asynet_id id = 0; layered && !walk->saving && id < setup->topology.node_count; id++)
        if (stepper->nodes[id].layers)
            layers_free(&stepper->nodes[id]);
    move(walk, stepper->nodes, nodes * sizeof *stepper->nodes);
    for (asynet_id id = 0; layered && id < setup->topology.node_count; id++)
        if (stepper->nodes[id].layers)
            move_layers(walk, &stepper->nodes[id]);
    move(walk, stepper->serials, (size_t)setup->links.arc_count * sizeof *stepper->serials);
    move(walk, stepper->deadlines, nodes * (size_t)setup->timer_count * sizeof *stepper->deadlines);
    move(walk, stepper->conditions.health, nodes * sizeof *stepper->conditions.health);
    MOVE(walk, stepper->foreground_timers);
    MOVE(walk, stepper->background_timers);
    MOVE(walk, stepper->conditions.applied);
    MOVE(walk, stepper->conditions.sides);
}

static void save_in_flight(struct walk *walk, struct world *world)
{
    FOR_EACH_BUSY_ARC (arc, world)
        for (struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message)) {
            move_message(walk, &message);
            MOVE(walk, message->doubtful);
        }
}

static void restore_in_flight(struct walk *walk, struct world *world)
{
    FOR_EACH_BUSY_ARC (arc, world) {
        for (struct message *message = world->oldest[arc], *next; message; message = next) {
            next = world_next_in_flight(world, message);
            message->in_flight = false;
            message_release(walk->setup, message);
        }
        world_set_oldest(world, arc, NULL);
    }
    for (int64_t i = 0; i < world->in_flight; i++) {
        struct message *message;

        memcpy(&message, walk->stack->bytes + walk->at, sizeof(struct message *));
        walk->at += sizeof(struct message *);
        message_share(message);
        MOVE(walk, message->doubtful);
        message->delivered = message->lost = false;
        world_enqueue(world, message);
    }
}

static void move_breach(struct walk *walk, struct breach *breach)
{
    MOVE(walk, breach->count);
    if (!breach->count && breach->first) {
        free(breach->first);
        breach->first = NULL;
    }
}

static void move_world(struct walk *walk, struct world *world)
{
    const struct setup *setup = walk->setup;
    size_t nodes = (size_t)setup->topology.node_count;

    move_stepper(walk, &world->stepper, setup_has_rounds(setup) || world->snapshots);
    move(walk, &world->step, offsetof(struct world, crashed) - offsetof(struct world, step));
    MOVE(walk, world->crashed.count);
    move(walk, world->received, (size_t)setup->links.arc_count * sizeof *world->received);
    move(walk, world->sent, (size_t)setup->message_count * sizeof *world->sent);
    move(walk, world->pasts, world->pasts ? nodes * nodes * sizeof *world->pasts : 0);
    for (int axiom = 0; axiom < AXIOMS; axiom++)
        move_breach(walk, &world->axioms[axiom]);
    move_breach(walk, &world->late);
    move_breach(walk, &world->broken_cut);
    world_forget_notes(world, move_count(walk, world->notes.count));
    (walk->saving ? save_in_flight : restore_in_flight)(walk, world);
}

static void move_checks(struct walk *walk, struct asynet_run *run)
{
    struct extent extent = setup_extent(walk->setup);

    for (size_t count = move_count(walk, run->verdicts.count); run->verdicts.count > count;)
        free(run->verdicts.at[--run->verdicts.count].detail);
    for (size_t i = 0; i < run->verdicts.count; i++) {
        MOVE(walk, run->verdicts.at[i].outcome);
        run->verdicts.at[i].work = 0;
        if (run->verdicts.at[i].outcome == HOLDS && run->verdicts.at[i].detail) {
            free(run->verdicts.at[i].detail);
            run->verdicts.at[i].detail = NULL;
        }
    }
    for (size_t count = move_count(walk, run->memories.count); run->memories.count > count;) {
        struct memory *memory = &run->memories.at[--run->memories.count];

        value_free(memory->record, memory->value, extent);
    }
    for (size_t i = 0; i < run->memories.count; i++)
        move_value(walk, run->memories.at[i].record, run->memories.at[i].value, extent);
}

/* Each of these two gets its own copy of the walk, with the direction known. */
__attribute__((flatten)) struct checkpoint checkpoint_save(struct checkpoints *stack, struct asynet_run *run)
{
    struct checkpoint checkpoint = {stack->used, stack->held.count};
    struct walk walk = {stack, run->world.setup, true, stack->used};

    move_world(&walk, &run->world);
    move_checks(&walk, run);
    stack->used = walk.at;
    return checkpoint;
}

__attribute__((flatten)) void checkpoint_restore(struct checkpoints *stack, struct checkpoint checkpoint,
                                                 struct asynet_run *run)
{
    struct walk walk = {stack, run->world.setup, false, checkpoint.bytes};

    move_world(&walk, &run->world);
    move_checks(&walk, run);
    if (run->ended) {
        json_object_clear(run->facts);
        json_object_clear(run->bounds);
        json_array_clear(run->broken_assumptions);
        json_array_clear(run->report);
    }
    run->ended = run->stopped = run->failed = false;
}

void checkpoint_drop(struct checkpoints *stack, struct checkpoint checkpoint, const struct setup *setup)
{
    while (stack->held.count > checkpoint.held)
        message_release(setup, stack->held.at[--stack->held.count]);
    stack->used = checkpoint.bytes;
}

void checkpoints_free(struct checkpoints *stack, const struct setup *setup)
{
    checkpoint_drop(stack, (struct checkpoint){0}, setup);
    free(stack->bytes);
    free(stack->held.at);
}
