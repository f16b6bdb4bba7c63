#include "drivers/explore/fingerprint.h"

#include "engine/node/layers/layers.h"
#include "engine/values/gaps.h"

/* Quicker than mix(), and as good once mix() has finished the chain. */
static inline uint64_t fold(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ hash >> 29;
}

static bool time_matters(const struct explorer *explorer)
{
    return explorer->timed || explorer->reads_clocks || explorer->awaits_settling;
}

static uint64_t hash_whole(const struct setup *setup, const struct asynet_record *record, const void *value,
                           struct extent extent, uint64_t hash)
{
    hash = value_hash(record, value, extent, hash);
    return setup->source && !is_built_in(record) ? gaps_hash(record, value, extent, hash) : hash;
}

static uint64_t count_caught_before(const struct layers *layers, size_t index)
{
    uint64_t count = 0;

    for (size_t i = 0; i < index; i++)
        count += layers->caught.at[i].port == layers->caught.at[index].port;
    return count;
}

static uint64_t hash_layers(const struct setup *setup, const struct asynet_node *node, uint64_t hash)
{
    const struct layers *layers = node->layers;
    uint64_t unordered = 0;

    hash = fold(fold(fold(hash, (uint64_t)layers->round), layers->joined), (uint64_t)layers->cut.number);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        hash = fold(hash, 2 * (uint64_t)layers->marked[port] + layers->recording[port]);
    /* Both lists are used in the order of each port, whatever the order between ports. */
    for (size_t i = 0; i < layers->inbox.count; i++)
        unordered += mix(layers->inbox.at[i]->digest,
                         (uint64_t)layers->inbox.at[i]->arc << 32 | layers->inbox.at[i]->serial);
    for (size_t i = 0; i < layers->caught.count; i++) {
        const struct asynet_message *caught = &layers->caught.at[i];

        unordered += hash_whole(
            setup, setup->messages[caught->type].record, caught->body, setup_extent(setup),
            mix(count_caught_before(layers, i) << 32 | (uint64_t)caught->port, (uint64_t)caught->type));
    }
    if (layers->cut.state)
        hash = hash_whole(setup, setup->algorithm->state, layers->cut.state, setup_extent_at(setup, node->id),
                          hash);
    return fold(hash, unordered);
}

uint64_t fingerprint_node(const struct explorer *explorer, asynet_id id)
{
    const struct world *world = &explorer->run->world;
    const struct setup *setup = world->setup;
    const struct asynet_node *node = &world->stepper.nodes[id];
    const struct health *health = &world->stepper.conditions.health[id];
    uint64_t hash =
        fold((uint64_t)id << 2 | (uint64_t)node->started << 1 | health->down, (uint64_t)health->sends_left);

    for (int timer = 0; timer < setup->timer_count; timer++) {
        int64_t deadline_us = *stepper_deadline(&world->stepper, id, timer);

        hash = fold(hash, time_matters(explorer) ? (uint64_t)deadline_us : deadline_us != NEVER);
    }
    for (asynet_id other = 0; world->pasts && other < setup->topology.node_count; other++)
        hash = fold(hash, (uint64_t)world->pasts[id * setup->topology.node_count + other]);
    if (node->layers)
        hash = hash_layers(setup, node, hash);
    return mix(hash_whole(setup, setup->algorithm->state, stepper_state(&world->stepper, id),
                          setup_extent_at(setup, id), hash),
               0);
}

/* The catalogue's verdicts do not rest on hidden fields and durations, but its facts may, and a user's may.
 */
static bool counts_in_full(const struct explorer *explorer, const struct asynet_record *record)
{
    return explorer->seeks_fact || (explorer->run->world.setup->source && !is_built_in(record));
}

uint64_t fingerprint_checks(const struct explorer *explorer, uint64_t notes)
{
    const struct asynet_run *run = explorer->run;
    const struct setup *setup = run->world.setup;

    for (size_t i = 0; i < run->memories.count; i++) {
        const struct memory *memory = &run->memories.at[i];
        uint64_t hash = (uintptr_t)memory->record;

        if (counts_in_full(explorer, memory->record))
            hash = hash_whole(setup, memory->record, memory->value, setup_extent(setup), hash);
        else
            FOR_EACH_FIELD (field, memory->record)
                if (!field->hidden && field->type != ASYNET_DURATION)
                    hash = field_hash(field, memory->value, setup_extent(setup), hash);
        notes += hash;
    }
    return notes;
}

uint64_t fingerprint_note(const struct explorer *explorer, const struct asynet_note *note, uint64_t notes)
{
    const struct setup *setup = explorer->run->world.setup;

    for (asynet_id node = 0; note->past && node < setup->topology.node_count; node++)
        notes = fold(notes, (uint64_t)note->past[node]);
    notes = fold(notes, (uint64_t)note->round << 32 | (uint64_t)note->restarts);
    return hash_whole(setup, setup->algorithm->notes[note->type].record, note->body, setup_extent(setup),
                      mix(fold(notes, (uint64_t)note->node), (uint64_t)note->type));
}

uint64_t fingerprint_rest(const struct explorer *explorer)
{
    const struct asynet_run *run = explorer->run;
    const struct world *world = &run->world;
    uint64_t hash = fold(world->stepper.conditions.applied << 2 | (uint64_t)(world->late.count > 0) << 1 |
                             (world->broken_cut.count > 0),
                         (uint64_t)world->last_busy_round << 32 | (uint64_t)world->last_own_round);

    FOR_EACH_BUSY_ARC (arc, world)
        for (const struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message))
            hash = fold(fold(hash, (uint64_t)arc + (explorer->timed ? (uint64_t)message->sent_us << 24 : 0)),
                        message->digest);
    for (int type = 0; type < world->setup->message_count; type++)
        hash = fold(hash, (uint64_t)world->sent[type]);
    for (size_t i = 0; i < run->verdicts.count; i++)
        hash = run->verdicts.at[i].outcome == HOLDS ? hash : fold(hash, i << 2 | run->verdicts.at[i].outcome);
    for (int axiom = 0; explorer->counts_breaches && axiom < AXIOMS; axiom++)
        hash = fold(hash, (uint64_t)world->axioms[axiom].count);
    if (explorer->sees_steps)
        hash = fold(hash, (uint64_t)world->step.number);
    return mix(hash, time_matters(explorer) ? (uint64_t)world->now_us : 0);
}

bool builds_a_tree(const struct asynet_run *run)
{
    const struct asynet_field *parent = asynet_find_field(run, "parent");

    return parent && !parent->hidden && parent->type == ASYNET_PORT;
}

uint64_t fingerprint_outcome(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    const struct asynet_field *only = builds_a_tree(run) ? asynet_find_field(run, "parent") : NULL;
    uint64_t hash = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        FOR_EACH_FIELD (field, setup->algorithm->state)
            if (only ? field == only : !field->hidden)
                hash = field_hash(field, asynet_state_of(run, id), setup_extent_at(setup, id), hash);
    return hash;
}
