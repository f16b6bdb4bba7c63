/* Saving a whole run on a stack, and going back to it. Only the latest checkpoint can be restored, any number
 * of times. */
#ifndef ENGINE_RUN_CHECKPOINT_H
#define ENGINE_RUN_CHECKPOINT_H

#include "engine/node/walk.h"
#include "engine/run/run.h"

struct checkpoint {
    size_t bytes, held;
};

struct checkpoint checkpoint_save(struct walk_stack *stack, struct asynet_run *run);
void checkpoint_restore(struct walk_stack *stack, struct checkpoint checkpoint, struct asynet_run *run);
void checkpoint_drop(struct walk_stack *stack, struct checkpoint checkpoint, const struct setup *setup);
void checkpoints_free(struct walk_stack *stack, const struct setup *setup);

#endif
