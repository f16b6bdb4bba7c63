#include "drivers/python/memo.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 256, MOST_BYTES = 64 << 20 };

struct memo_slot {
    uint64_t key;
    const void *answer; /* NULL in an empty one */
};

static struct memo_slot *slot_for(const struct memo *memo, uint64_t key)
{
    for (size_t at = key;; at++) {
        struct memo_slot *slot = &memo->slots[at & (memo->capacity - 1)];

        if (!slot->answer || slot->key == key)
            return slot;
    }
}

const void *memo_find(const struct memo *memo, uint64_t key)
{
    return memo->count ? slot_for(memo, key)->answer : NULL;
}

static void grow(struct memo *memo)
{
    struct memo_slot *old = memo->slots;
    size_t old_capacity = memo->capacity;

    memo->capacity = old_capacity ? 2 * old_capacity : FIRST_SLOTS;
    memo->slots = allocate(memo->capacity, sizeof *memo->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].answer)
            *slot_for(memo, old[i].key) = old[i];
    free(old);
}

void memo_add(struct memo *memo, uint64_t key, const void *answer)
{
    if (2 * memo->count >= memo->capacity)
        grow(memo);

    struct memo_slot *slot = slot_for(memo, key);

    memo->count += !slot->answer;
    *slot = (struct memo_slot){key, answer};
}

void *memo_allocate(struct memo *memo, size_t count, size_t size)
{
    memo->bytes += count * size;
    return arena_allocate(&memo->arena, count, size);
}

char *memo_copy(struct memo *memo, const char *text)
{
    size_t size = strlen(text) + 1;

    return memcpy(memo_allocate(memo, size, 1), text, size);
}

void memo_make_room(struct memo *memo)
{
    if (memo->bytes + memo->capacity * sizeof *memo->slots < MOST_BYTES)
        return;
    free(memo->slots);
    arena_free(&memo->arena);
    *memo = (struct memo){0};
}
