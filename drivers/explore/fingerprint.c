#include "drivers/explore/fingerprint.h"

#include "engine/supervisor.h"
#include "engine/values/looks.h"
#include "engine/world/state.h"

struct sight explorer_sight(const struct explorer *explorer)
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

uint64_t fingerprint_checks(const struct explorer *explorer, uint64_t notes)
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

uint64_t fingerprint_shared(const struct explorer *explorer)
{
    const struct asynet_run *run = explorer->run;
    uint64_t hash = world_hash_shared(&run->world, explorer_sight(explorer));

    for (size_t i = 0; i < run->verdicts.count; i++)
        hash = run->verdicts.at[i].outcome == HOLDS ? hash : fold(hash, i << 2 | run->verdicts.at[i].outcome);
    return finish_folding(hash);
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
