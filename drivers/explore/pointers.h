/* A search saves and compares the bytes of a value, and nothing that they point to. So it proves nothing of a
 * user's algorithm that keeps the address of memory that can change. This finds one. */
#ifndef DRIVERS_EXPLORE_POINTERS_H
#define DRIVERS_EXPLORE_POINTERS_H

#include "engine/run/run.h"

/* Fill in the run. */
struct pointer_watch {
    struct asynet_run *run;
    char finding[256]; /* of the first, as in "the state of node 0 holds a pointer…"; or empty */
};

/* Looks at the settings, and from now on at states, messages and notes as steps make them. */
void pointers_watch(struct pointer_watch *watch);
/* After the checks of a step. */
void pointers_look_at_memories(struct pointer_watch *watch);

#endif
