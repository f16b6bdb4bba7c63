/* The simulator's future: entries in order of time, and among equals in the order added.
 *
 * It is a hierarchical timing wheel. An entry waits on the level of the highest byte in which its time
 * differs from now, and moves down as now catches up. Adding and taking cost the same at any size, and memory
 * is read in runs. The next entries lie in a row, the batch, so that one can see what is about to come. */
#ifndef DRIVERS_SIM_AGENDA_H
#define DRIVERS_SIM_AGENDA_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum { AGENDA_LEVELS = 8, AGENDA_SLOTS = 256 };

/* Each with the members that it fills in. */
enum entry_kind {
    DUE_FAULT,
    DUE_MESSAGE,  /* index: the receiver; item */
    DUE_TIMER,    /* index: the timer; number: the node */
    DUE_DATAGRAM, /* index: the arc; item */
    DUE_CHANNEL,  /* index: the arc */
    DUE_STEP,     /* number: the node */
    DUE_DRAINED,
};

struct entry {
    int64_t time_us;
    enum entry_kind kind;
    int32_t index;
    union {
        void *item;
        int64_t number;
    };
};

typedef VECTOR(struct entry) entry_list;

/* It starts as zeros. */
struct agenda {
    int64_t now_us;
    entry_list batch; /* in order, and before all that is in the slots */
    size_t taken;     /* from the batch */
    entry_list inbox; /* added during the batch, and due after it; many find their slots faster than one */
    uint64_t occupied[AGENDA_LEVELS][AGENDA_SLOTS / 64];
    entry_list slots[AGENDA_LEVELS][AGENDA_SLOTS];
};

void agenda_add(struct agenda *agenda, struct entry entry); /* at now, or later */
bool agenda_take(struct agenda *agenda, struct entry *entry);
void agenda_free(struct agenda *agenda);

#endif
