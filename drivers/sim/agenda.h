/* The simulator's future: entries in order of time, and among equals in the order added.
 *
 * It is a hierarchical timing wheel. An entry waits on the level of the highest byte in which its time
 * differs from now, and moves down as now catches up. Adding and taking cost the same at any size, and memory
 * is read in runs. */
#ifndef DRIVERS_SIM_AGENDA_H
#define DRIVERS_SIM_AGENDA_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum { AGENDA_LEVELS = 8, AGENDA_SLOTS = 256 };

struct entry {
    int64_t time_us;
    int32_t kind, index;
    union {
        void *item;
        int64_t number;
    };
};

typedef VECTOR(struct entry) agenda_slot;

/* It starts as zeros. */
struct agenda {
    /* If set, is shown entries shortly before they are due. */
    void (*foresee)(void *context, const struct entry *entries, size_t count);
    void *context;

    int64_t now_us;
    size_t taken; /* from the slot of now */
    uint64_t occupied[AGENDA_LEVELS][AGENDA_SLOTS / 64];
    agenda_slot slots[AGENDA_LEVELS][AGENDA_SLOTS];
};

void agenda_add(struct agenda *agenda, struct entry entry); /* at now, or later */
bool agenda_take(struct agenda *agenda, struct entry *entry);
void agenda_free(struct agenda *agenda);

#endif
