/* The file that carries a node's stable fields from one of its lives to the next. It has no name, so nothing
 * is left behind, and it is not synced, as it need only outlive a process.
 *
 * A life holds the disk from before it reads the clock for a step until it has saved. So the next life, which
 * is born by the same clock, finds all that the last step stored, however long that step took. */
#ifndef DRIVERS_REAL_DISK_H
#define DRIVERS_REAL_DISK_H

#include "engine/wire/codec.h"

/* Fill in the descriptor. */
struct disk {
    int descriptor;
    msgpack_sbuffer saved, next;
};

void disk_hold(struct disk *disk);
void disk_let_go(struct disk *disk);

/* Into a fresh state. An empty disk leaves it so. */
bool disk_load(struct disk *disk, const struct setup *setup, asynet_id node, void *state,
               struct failure *failure);
/* It writes only if a stable field has changed. */
bool disk_save(struct disk *disk, const struct setup *setup, asynet_id node, const void *state,
               struct failure *failure);

#endif
