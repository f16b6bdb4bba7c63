/* Saving, restoring and hashing a world that is being searched. All derive from one list of its state. */
#ifndef ENGINE_WORLD_STATE_H
#define ENGINE_WORLD_STATE_H

#include "engine/node/walk.h"
#include "engine/world/world.h"

/* Each returns where in the stack the world ends. Only the latest that was saved can be restored, any number
 * of times, so all that only grows, such as notes, is saved as a length. */
size_t world_save(struct world *world, struct walk_stack *stack, size_t at);
size_t world_restore(struct world *world, struct walk_stack *stack, size_t at);

/* The hash comes in parts, as a step changes only its own node, and only adds notes. Together they are equal
 * where the rest of the run must be. */
uint64_t world_hash_node(const struct world *world, asynet_id node, struct sight sight);
uint64_t world_hash_note(const struct world *world, const struct asynet_note *note, uint64_t earlier_notes);
uint64_t world_hash_shared(const struct world *world, struct sight sight);

void world_survey(const struct world *world, struct sight sight,
                  void (*survey)(void *context, const struct surveyed_member *member), void *context);

#endif
