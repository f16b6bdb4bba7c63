#include "drivers/sim/agenda.h"

#include <stdlib.h>

enum {
    KEPT_ENTRIES = 4096, /* a larger list gives its memory back when it empties */
    WORTH_SORTING = 8,
};

static size_t slot_index(int64_t time_us, int level)
{
    return (uint64_t)time_us >> 8 * level & (AGENDA_SLOTS - 1);
}

static int level_of(const struct agenda *agenda, int64_t time_us)
{
    return (63 - __builtin_clzll((uint64_t)(time_us ^ agenda->now_us) | 1)) / 8;
}

static inline void place(struct agenda *agenda, struct entry entry)
{
    int level = level_of(agenda, entry.time_us);
    size_t index = slot_index(entry.time_us, level);
    entry_list *slot = &agenda->slots[level][index];

    if (!slot->count)
        agenda->occupied[level][index / 64] |= UINT64_C(1) << index % 64;
    PUSH(*slot, entry);
    if (slot->count + 3 < slot->capacity)
        prefetch(&slot->at[slot->count + 3]);
}

static void clear(entry_list *list)
{
    list->count = 0;
    if (list->capacity > KEPT_ENTRIES) {
        free(list->at);
        *list = (entry_list){0};
    }
}

/* A new entry may belong in the middle of the batch, so the rest of that goes back into the slots. */
static __attribute__((noinline)) void break_up_batch(struct agenda *agenda)
{
    entry_list *batch = &agenda->batch;

    if (agenda->taken < batch->count && batch->at[batch->count - 1].time_us > agenda->now_us)
        while (agenda->taken < batch->count)
            place(agenda, batch->at[agenda->taken++]);
}

static void place_all(struct agenda *agenda, entry_list *list)
{
    for (const struct entry *entry = list->at, *end = entry + list->count; entry < end; entry++)
        place(agenda, *entry);
    clear(list);
}

static __attribute__((noinline)) void add_soon(struct agenda *agenda, struct entry entry)
{
    break_up_batch(agenda);
    place(agenda, entry);
}

inline __attribute__((always_inline)) void agenda_add(struct agenda *agenda, struct entry entry)
{
    if (!level_of(agenda, entry.time_us))
        add_soon(agenda, entry);
    else
        PUSH(agenda->inbox, entry);
}

/* The slot that is due first, which counts as empty from now on; or NULL. */
static entry_list *take_slot(struct agenda *agenda, int *level)
{
    for (*level = 0; *level < AGENDA_LEVELS; ++*level)
        for (size_t word = 0; word < AGENDA_SLOTS / 64; word++) {
            uint64_t bits = agenda->occupied[*level][word];

            if (bits) {
                agenda->occupied[*level][word] &= bits - 1;
                return &agenda->slots[*level][64 * word + (size_t)__builtin_ctzll(bits)];
            }
        }
    return NULL;
}

/* A counting sort by the lowest byte of the time, which alone differs. */
static void sort_into(entry_list *batch, const entry_list *slot)
{
    const struct entry *first = slot->at, *end = first + slot->count;
    uint32_t places[AGENDA_SLOTS] = {0}, total = 0;

    if (batch->capacity < slot->count) {
        batch->capacity = slot->capacity;
        batch->at = reallocate(batch->at, batch->capacity, sizeof *batch->at);
    }
    batch->count = slot->count;
    for (const struct entry *entry = first; entry < end; entry++)
        places[slot_index(entry->time_us, 0)]++;
    for (size_t index = 0; index < AGENDA_SLOTS; index++)
        places[index] = total += places[index];
    for (struct entry *sorted = batch->at; end-- > first;)
        sorted[--places[slot_index(end->time_us, 0)]] = *end;
}

/* Moves now to the beginning of the first slot, and spreads that over the levels below, until one is fit to
 * be the batch. False if nothing is left. */
static __attribute__((noinline)) bool fill_batch(struct agenda *agenda)
{
    clear(&agenda->batch);
    agenda->taken = 0;
    place_all(agenda, &agenda->inbox);
    while (!agenda->batch.count) {
        int level;
        entry_list *slot = take_slot(agenda, &level), empty = agenda->batch;

        if (!slot)
            return false;
        agenda->now_us = slot->at[0].time_us >> 8 * level << 8 * level;
        if (level == 0 || slot->count == 1) {
            agenda->batch = *slot;
            *slot = empty;
        } else if (level == 1 && slot->count >= WORTH_SORTING) {
            sort_into(&agenda->batch, slot);
        } else {
            place_all(agenda, slot);
        }
        clear(slot);
    }
    return true;
}

bool agenda_take(struct agenda *agenda, struct entry *entry)
{
    if (agenda->taken == agenda->batch.count && !fill_batch(agenda))
        return false;
    *entry = agenda->batch.at[agenda->taken++];
    agenda->now_us = entry->time_us;
    return true;
}

void agenda_free(struct agenda *agenda)
{
    for (int level = 0; level < AGENDA_LEVELS; level++)
        for (int index = 0; index < AGENDA_SLOTS; index++)
            free(agenda->slots[level][index].at);
    free(agenda->batch.at);
    free(agenda->inbox.at);
}
