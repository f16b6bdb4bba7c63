#include "drivers/explore/walk/fingerprint.h"

#include "engine/supervisor.h"
#include "engine/values/looks.h"
#include "engine/world/flight.h"
#include "engine/world/state.h"

/* What the world's own hashes must tell apart in this search. */
static struct sight explorer_sight(const struct explorer *explorer)
{
    const struct chooser *chooser = &explorer->chooser;

    return (struct sight){.time = chooser->timed || chooser->reads_clocks || chooser->awaits_settling,
                          .sending_times = chooser->timed,
                          .steps = chooser->sees_steps,
                          .broken_axioms = explorer->counts_breaches};
}

/* The catalogue's verdicts do not rest on hidden fields and durations, but its facts may, and a user's may.
 */
static bool counts_in_full(const struct explorer *explorer, const struct asynet_record *record)
{
    return explorer->seeks_fact || (explorer->run->world.setup->source && !is_built_in(record));
}

static uint64_t fingerprint_checks(const struct explorer *explorer, uint64_t notes)
{
    const struct asynet_run *run = explorer->run;
    const struct setup *setup = run->world.setup;

    for (size_t i = 0; i < run->memories.count; i++) {
        const struct memory *memory = &run->memories.at[i];
        uint64_t hash = (uintptr_t)memory->record;

        if (counts_in_full(explorer, memory->record))
            hash = hash_whole_value(setup, memory->record, memory->value, setup_extent(setup), hash);
        else
            FOR_EACH_FIELD (field, memory->record)
                if (!field->hidden && field->type != ASYNET_DURATION)
                    hash = field_hash(field, memory->value, setup_extent(setup), hash);
        notes += hash;
    }
    return notes;
}

static void refresh_node(struct prints *prints, struct node_prints *nodes, asynet_id node)
{
    PUSH(nodes->undo, (struct node_print_change){node, nodes->hashes[node], nodes->note_counts[node]});
    prints->nodes -= nodes->hashes[node];
    nodes->hashes[node] =
        world_hash_node(&nodes->explorer->run->world, node, explorer_sight(nodes->explorer));
    prints->nodes += nodes->hashes[node];
}

bool prints_update(struct prints *prints, struct node_prints *nodes, asynet_id node)
{
    const struct world *world = &nodes->explorer->run->world;
    struct prints before = *prints;

    if (node != ASYNET_NO_NODE)
        refresh_node(prints, nodes, node);
    for (asynet_id each = 0; node == ASYNET_NO_NODE && each < world->setup->topology.node_count; each++)
        refresh_node(prints, nodes, each);
    for (; prints->note_count < world->notes.count; prints->note_count++) {
        const struct asynet_note *note = &world->notes.at[prints->note_count];

        if (nodes->notes_are_by_node)
            prints->notes += finish_folding(world_hash_note(world, note, ++nodes->note_counts[note->node]));
        else
            prints->notes = world_hash_note(world, note, prints->notes);
    }
    prints->checks = fingerprint_checks(nodes->explorer, prints->notes);
    return prints->nodes != before.nodes || prints->note_count != before.note_count;
}

struct prints node_prints_init(struct node_prints *nodes, const struct explorer *explorer,
                               bool notes_are_by_node)
{
    size_t count = (size_t)asynet_nodes(explorer->run);
    struct prints prints = {0};

    *nodes = (struct node_prints){explorer, notes_are_by_node, allocate(count, sizeof *nodes->hashes),
                                  allocate(count, sizeof *nodes->note_counts)};
    prints_update(&prints, nodes, ASYNET_NO_NODE);
    return prints;
}

void node_prints_undo(struct node_prints *nodes, size_t count)
{
    while (nodes->undo.count > count) {
        const struct node_print_change *change = &nodes->undo.at[--nodes->undo.count];

        nodes->hashes[change->node] = change->hash;
        nodes->note_counts[change->node] = change->note_count;
    }
}

void node_prints_free(struct node_prints *nodes)
{
    free(nodes->hashes);
    free(nodes->note_counts);
    free(nodes->undo.at);
}

uint64_t fingerprint_shared(const struct explorer *explorer)
{
    const struct asynet_run *run = explorer->run;
    uint64_t hash = world_hash_shared(&run->world, explorer_sight(explorer));

    for (size_t i = 0; i < run->verdicts.count; i++)
        hash = run->verdicts.at[i].outcome == HOLDS ? hash : fold(hash, i << 2 | run->verdicts.at[i].outcome);
    return finish_folding(hash);
}

uint64_t fingerprint_lap(const struct explorer *explorer)
{
    const struct world *world = &explorer->run->world;
    uint64_t hash = fingerprint_checks(explorer, 0);

    for (asynet_id node = 0; node < world->setup->topology.node_count; node++) {
        hash = fold(hash, world_hash_node(world, node, (struct sight){0}));
        for (int timer = 0; explorer->relies_on_timing && timer < world->setup->timer_count; timer++)
            if (world_deadline(world, node, timer) != NEVER)
                hash = fold(hash, (uint64_t)(world_deadline(world, node, timer) - world->now_us));
    }
    FOR_EACH_BUSY_ARC (arc, world)
        for (const struct message *message = world->oldest[arc]; message;
             message = world_next_in_flight(world, message))
            hash = fold(fold(hash, message->digest + (uint64_t)arc),
                        explorer->relies_on_timing ? (uint64_t)(world->now_us - message->sent_us) : 0);
    return hash;
}

static const struct asynet_field *tree_field(const struct asynet_record *state)
{
    return looks_branches_field(state) ? looks_branches_field(state) : looks_parent_field(state);
}

bool builds_a_tree(const struct asynet_run *run)
{
    return tree_field(run->world.setup->algorithm->state) != NULL;
}

uint64_t fingerprint_outcome(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    const struct asynet_field *only = tree_field(setup->algorithm->state);
    uint64_t hash = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        FOR_EACH_FIELD (field, setup->algorithm->state)
            if (only ? field == only : !field->hidden)
                hash = field_hash(field, asynet_state_of(run, id), setup_extent_at(setup, id), hash);
    return hash;
}
