/* engine/node/walk.h says what each role means. If in doubt, a member is a KEY: that only costs time. */
#include "engine/world/state.h"

#include <stdlib.h>

#include "engine/node/layers/layer.h"
#include "engine/world/inside.h"

static enum role key_if(bool seen)
{
    return seen ? KEY : UNSEEN;
}

/* Unless time is seen, only whether a timer runs makes a difference. */
static void walk_timers(struct walk *walk, struct stepper *stepper, asynet_id id)
{
    int64_t *deadlines = stepper_deadline(stepper, id, 0);

    WALK_ARRAY(walk, deadlines, walk->setup->timer_count, key_if(walk->sight.time));
    for (int timer = 0; walk->mode == WALK_HASH && timer < walk->setup->timer_count; timer++)
        walk_fold(walk, deadlines[timer] != NEVER);
}

static void walk_layers(struct walk *walk, struct asynet_node *node)
{
    FOR_EACH_USED_LAYER (layer, walk->setup) {
        struct walk own = *walk;

        if (layer->walk)
            layer->walk(&own, node);
        walk_catch_up(walk, &own);
    }
}

static void walk_node(struct walk *walk, struct world *world, asynet_id id)
{
    const struct setup *setup = walk->setup;
    struct asynet_node *node = &world->stepper.nodes[id];
    struct health *health = &world->stepper.conditions.health[id];
    int32_t *past = world->pasts ? &world->pasts[id * setup->topology.node_count] : NULL;
    char *state = stepper_state(&world->stepper, id);

    WALK(walk, node->stepper, FIXED);
    WALK(walk, node->id, FIXED);
    WALK(walk, node->started, KEY);
    WALK(walk, node->draws, UNSEEN); /* a search chooses what is drawn */
    WALK(walk, node->latest_step, UNSEEN);

    WALK(walk, health->down, KEY);
    WALK(walk, health->paused, KEY);
    WALK(walk, health->sends_left, KEY);
    WALK(walk, health->crashed_us,
         key_if(walk->sight.time && setup->source)); /* the catalogue only reports it */
    WALK(walk, health->has_crashed, IMPLIED);
    WALK(walk, health->restarts, KEY);
    WALK(walk, health->born_us, key_if(walk->sight.time));

    WALK_ARRAY(walk, past, past ? setup->topology.node_count : 0, KEY);
    walk_timers(walk, &world->stepper, id);
    walk_layers(walk, node);
    if (walk_copies(walk) && setup->has_flat_state)
        walk_copy(walk, state, world->stepper.state_size);
    else
        walk_value(walk, setup->algorithm->state, state, setup_extent_at(setup, id));
}

static void walk_stepper(struct walk *walk, struct stepper *stepper)
{
    WALK(walk, stepper->setup, FIXED);
    WALK(walk, stepper->owner, FIXED);
    WALK(walk, stepper->state_size, FIXED);
    WALK(walk, stepper->in_step, FIXED);
    WALK(walk, stepper->conditions.setup, FIXED);
    WALK(walk, stepper->conditions.links, FIXED); /* a search refuses the faults that change these two */
    WALK(walk, stepper->conditions.intercepts, FIXED);

    WALK(walk, stepper->conditions.applied, KEY);
    WALK(walk, stepper->conditions.sides, IMPLIED);
    WALK_ARRAY(walk, stepper->conditions.down_arcs,
               stepper->conditions.down_arcs ? walk->setup->links.arc_count : 0, IMPLIED);
    WALK(walk, stepper->foreground_timers, IMPLIED);
    WALK(walk, stepper->background_timers, IMPLIED);
    WALK_ARRAY(walk, stepper->serials, walk->setup->links.arc_count, UNSEEN);

    /* In walk_node(). */
    WALK(walk, stepper->nodes, BY_HAND);
    WALK(walk, stepper->states, BY_HAND);
    WALK(walk, stepper->layer_states, BY_HAND);
    WALK(walk, stepper->deadlines, BY_HAND);
    WALK(walk, stepper->conditions.health, BY_HAND);
}

static void restore_in_flight(struct walk *walk, struct world *world)
{
    flight_drop_all(world);
    for (int64_t i = 0; i < world->in_flight; i++) {
        struct message *message = walk_take_message(walk);

        walk_copy(walk, &message->doubtful, sizeof message->doubtful);
        message->delivered = message->is_copy;
        message->lost = false;
        flight_enqueue(world, message);
    }
}

static void walk_in_flight(struct walk *walk, struct world *world)
{
    WALK(walk, world->in_flight, IMPLIED);
    WALK(walk, world->certain, IMPLIED);
    WALK(walk, world->doubtful, IMPLIED);
    WALK(walk, world->certain_background, IMPLIED);
    WALK_ARRAY(walk, world->received, walk->setup->links.arc_count, UNSEEN);
    WALK(walk, world->logs, FIXED);
    WALK(walk, world->undrained, FIXED);
    WALK(walk, world->oldest, BY_HAND);
    WALK(walk, world->busy, BY_HAND);
    if (walk->mode == WALK_RESTORE) {
        restore_in_flight(walk, world);
        return;
    }
    FOR_EACH_BUSY_ARC (arc, world)
        for (struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message)) {
            walk_keep_message(walk, message);
            walk_copy(walk, &message->doubtful, sizeof message->doubtful);
            walk_fold(walk, message->digest + (uint64_t)arc +
                                (walk->sight.sending_times ? (uint64_t)message->sent_us << 24 : 0));
        }
}

static void walk_faults(struct walk *walk, struct world *world)
{
    WALK(walk, world->was_cut, IMPLIED);
    WALK(walk, world->fault_count, UNSEEN);
    WALK(walk, world->chosen_restarts, IMPLIED);
    WALK(walk, world->crashed, BY_HAND); /* the nodes' health implies it, but for its order */
    walk_copy(walk, &world->crashed.count, sizeof world->crashed.count);
    WALK(walk, world->mishaps, BY_HAND); /* it only explains a violation */
    walk_copy(walk, &world->mishaps.count, sizeof world->mishaps.count);
    WALK(walk, world->mishap_counts, UNSEEN);
    for (int axiom = 0; walk->sight.broken_axioms && axiom < AXIOMS; axiom++)
        walk_fold(walk, (uint64_t)world->mishap_counts[axiom]);
    walk_fold(walk, (uint64_t)(world->mishap_counts[MISHAP_LATENESS] > 0) << 1 |
                        (world->mishap_counts[MISHAP_BROKEN_CUT] > 0));
}

static void walk_shared(struct walk *walk, struct world *world)
{
    WALK(walk, world->setup, FIXED);
    WALK(walk, world->driver, FIXED);
    WALK(walk, world->listeners, FIXED);
    WALK(walk, world->datagrams, FIXED);
    WALK(walk, world->datagram_bytes, FIXED);
    WALK(walk, world->retransmissions, FIXED);
    WALK(walk, world->arrivals, FIXED);
    WALK(walk, world->sample_counts, FIXED);
    WALK(walk, world->samples, FIXED);

    WALK(walk, world->step, UNSEEN);
    walk_fold(walk, walk->sight.steps ? (uint64_t)world->step.number : 0);
    WALK(walk, world->now_us, key_if(walk->sight.time));
    WALK(walk, world->last_delivery_us, UNSEEN);
    WALK(walk, world->last_work_us, UNSEEN);
    WALK(walk, world->unstarted, IMPLIED);
    WALK(walk, world->paused, IMPLIED);
    WALK(walk, world->last_busy_round, KEY);
    WALK(walk, world->last_own_round, KEY);
    WALK(walk, world->idle_nodes, UNSEEN); /* it only saves looking again */

    WALK_ARRAY(walk, world->sent, walk->setup->message_count, KEY);
    WALK(walk, world->message_count, IMPLIED);
    WALK(walk, world->delivered, UNSEEN);
    WALK(walk, world->lost_to_crashes, UNSEEN);
    WALK(walk, world->snapshots, KEY);
    WALK(walk, world->forgetful, KEY);
    WALK(walk, world->pasts, BY_HAND); /* in walk_node() */
    WALK(walk, world->notes, BY_HAND); /* and in world_hash_note() */
    if (walk_copies(walk))
        world_forget_notes(world, walk_count(walk, world->notes.count));

    walk_stepper(walk, &world->stepper);
    walk_faults(walk, world);
    walk_in_flight(walk, world);
}

static struct walk walk_world(struct walk walk, struct world *world)
{
    for (asynet_id id = 0; id < world->setup->topology.node_count; id++)
        walk_node(&walk, world, id);
    walk_shared(&walk, world);
    return walk;
}

/* Each of these gets its own copy of the walk, with the mode known. */

__attribute__((flatten)) size_t world_save(struct world *world, struct walk_stack *stack, size_t at)
{
    struct walk walk = walk_world(walk_from(WALK_SAVE, world->setup, stack, at), world);

    return walk_offset(&walk);
}

__attribute__((flatten)) size_t world_restore(struct world *world, struct walk_stack *stack, size_t at)
{
    struct walk walk = walk_world(walk_from(WALK_RESTORE, world->setup, stack, at), world);

    return walk_offset(&walk);
}

__attribute__((flatten)) uint64_t world_hash_node(const struct world *world, asynet_id node,
                                                  struct sight sight)
{
    struct walk walk = {WALK_HASH, world->setup, .hash = (uint64_t)node << 8, .sight = sight};

    walk_node(&walk, (struct world *)world, node);
    return finish_folding(walk.hash);
}

__attribute__((flatten)) uint64_t world_hash_shared(const struct world *world, struct sight sight)
{
    struct walk walk = {WALK_HASH, world->setup, .sight = sight};

    walk_shared(&walk, (struct world *)world);
    return walk.hash;
}

uint64_t world_hash_note(const struct world *world, const struct asynet_note *note, uint64_t earlier_notes)
{
    const struct setup *setup = world->setup;
    uint64_t hash = fold(earlier_notes, (uint64_t)note->round << 32 | (uint64_t)note->restarts);

    for (asynet_id node = 0; note->past && node < setup->topology.node_count; node++)
        hash = fold(hash, (uint64_t)note->past[node]);
    return hash_whole_value(setup, setup->algorithm->notes[note->type].record, note->body,
                            setup_extent(setup), mix(fold(hash, (uint64_t)note->node), (uint64_t)note->type));
}

void world_survey(const struct world *world, struct sight sight,
                  void (*survey)(void *context, const struct surveyed_member *member), void *context)
{
    walk_world((struct walk){WALK_SURVEY, world->setup, .sight = sight, .survey = survey, .context = context},
               (struct world *)world);
}
