#include "drivers/sim/agenda.h"

#include <stdlib.h>

enum { KEPT_ENTRIES = 4096 }; /* a larger slot gives its memory back when it empties */

void agenda_add(struct agenda *agenda, struct entry entry)
{
    int level = (63 - __builtin_clzll((uint64_t)(entry.time_us ^ agenda->now_us) | 1)) / 8;
    size_t index = (uint64_t)entry.time_us >> 8 * level & (AGENDA_SLOTS - 1);

    PUSH(agenda->slots[level][index], entry);
    agenda->occupied[level][index / 64] |= UINT64_C(1) << index % 64;
}

static void empty_slot(struct agenda *agenda, int level, size_t index)
{
    agenda_slot *slot = &agenda->slots[level][index];

    agenda->occupied[level][index / 64] &= ~(UINT64_C(1) << index % 64);
    slot->count = 0;
    if (slot->capacity > KEPT_ENTRIES) {
        free(slot->at);
        *slot = (agenda_slot){0};
    }
}

/* Moves now to the beginning of the first occupied slot, and spreads that slot over the levels below. */
static __attribute__((noinline)) bool cascade(struct agenda *agenda)
{
    for (int level = 1; level < AGENDA_LEVELS; level++)
        for (size_t word = 0; word < AGENDA_SLOTS / 64; word++) {
            if (!agenda->occupied[level][word])
                continue;

            size_t index = 64 * word + (size_t)__builtin_ctzll(agenda->occupied[level][word]);
            const agenda_slot *slot = &agenda->slots[level][index];

            agenda->now_us = slot->at[0].time_us >> 8 * level << 8 * level;
            if (level == 1 && agenda->foresee && slot->count <= KEPT_ENTRIES)
                agenda->foresee(agenda->context, slot->at, slot->count);
            for (size_t i = 0; i < slot->count; i++)
                agenda_add(agenda, slot->at[i]);
            empty_slot(agenda, level, index);
            return true;
        }
    return false;
}

static bool advance(struct agenda *agenda)
{
    for (size_t word = ((size_t)agenda->now_us & (AGENDA_SLOTS - 1)) / 64; word < AGENDA_SLOTS / 64; word++)
        if (agenda->occupied[0][word]) {
            agenda->now_us = (agenda->now_us & -AGENDA_SLOTS) + 64 * (int64_t)word +
                             __builtin_ctzll(agenda->occupied[0][word]);
            return true;
        }
    return cascade(agenda);
}

bool agenda_take(struct agenda *agenda, struct entry *entry)
{
    for (;;) {
        size_t index = (size_t)agenda->now_us & (AGENDA_SLOTS - 1);
        const agenda_slot *slot = &agenda->slots[0][index];

        if (agenda->taken < slot->count) {
            *entry = slot->at[agenda->taken++];
            return true;
        }
        empty_slot(agenda, 0, index);
        agenda->taken = 0;
        if (!advance(agenda))
            return false;
    }
}

void agenda_free(struct agenda *agenda)
{
    for (int level = 0; level < AGENDA_LEVELS; level++)
        for (int index = 0; index < AGENDA_SLOTS; index++)
            free(agenda->slots[level][index].at);
}
