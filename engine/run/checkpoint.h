/* Saving a whole run on a stack, and going back to it. Only the latest checkpoint can be restored, any number
 * of times, so all that only grows, such as notes, is saved as a length. */
#ifndef ENGINE_RUN_CHECKPOINT_H
#define ENGINE_RUN_CHECKPOINT_H

#include "engine/run/run.h"

/* It starts as zeros. */
struct checkpoints {
    char *bytes;
    size_t used, capacity;
    VECTOR(struct message *) held; /* a reference to each message that a checkpoint names */
};

struct checkpoint {
    size_t bytes, held;
};

struct checkpoint checkpoint_save(struct checkpoints *stack, struct asynet_run *run);
void checkpoint_restore(struct checkpoints *stack, struct checkpoint checkpoint, struct asynet_run *run);
void checkpoint_drop(struct checkpoints *stack, struct checkpoint checkpoint, const struct setup *setup);
void checkpoints_free(struct checkpoints *stack, const struct setup *setup);

#endif
