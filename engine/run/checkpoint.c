#include "engine/run/checkpoint.h"

#include <stdlib.h>

#include "engine/world/state.h"

static void copy_checks(struct walk *walk, struct asynet_run *run)
{
    struct extent extent = setup_extent(walk->setup);

    for (size_t count = walk_count(walk, run->verdicts.count); run->verdicts.count > count;)
        verdict_free(&run->verdicts.at[--run->verdicts.count]);
    for (size_t i = 0; i < run->verdicts.count; i++) {
        WALK(walk, run->verdicts.at[i].outcome, KEY);
        run->verdicts.at[i].work = 0;
        if (run->verdicts.at[i].outcome == HOLDS && run->verdicts.at[i].detail) {
            free(run->verdicts.at[i].detail);
            run->verdicts.at[i].detail = NULL;
        }
    }
    run->bookmarks.count = walk_count(walk, run->bookmarks.count);
    for (size_t count = walk_count(walk, run->memories.count); run->memories.count > count;) {
        struct memory *memory = &run->memories.at[--run->memories.count];

        value_free(memory->record, memory->value, extent);
    }
    for (size_t i = 0; i < run->memories.count; i++)
        walk_value(walk, run->memories.at[i].record, run->memories.at[i].value, extent);
}

__attribute__((flatten)) struct checkpoint checkpoint_save(struct walk_stack *stack, struct asynet_run *run)
{
    struct checkpoint checkpoint = {stack->used, stack->held.count};
    struct walk walk =
        walk_from(WALK_SAVE, run->world.setup, stack, world_save(&run->world, stack, stack->used));

    copy_checks(&walk, run);
    stack->used = walk_offset(&walk);
    return checkpoint;
}

__attribute__((flatten)) void checkpoint_restore(struct walk_stack *stack, struct checkpoint checkpoint,
                                                 struct asynet_run *run)
{
    struct walk walk =
        walk_from(WALK_RESTORE, run->world.setup, stack, world_restore(&run->world, stack, checkpoint.bytes));

    copy_checks(&walk, run);
    if (run->ended) {
        json_object_clear(run->facts);
        json_object_clear(run->bounds);
        json_array_clear(run->broken_assumptions);
        json_array_clear(run->report);
    }
    run->ended = run->stopped = run->failed = false;
}

void checkpoint_drop(struct walk_stack *stack, struct checkpoint checkpoint, const struct setup *setup)
{
    while (stack->held.count > checkpoint.held)
        message_release(setup, stack->held.at[--stack->held.count]);
    stack->used = checkpoint.bytes;
}

void checkpoints_free(struct walk_stack *stack, const struct setup *setup)
{
    checkpoint_drop(stack, (struct checkpoint){0}, setup);
    free(stack->bytes);
    free(stack->held.at);
}
