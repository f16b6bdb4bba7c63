/* A window onto an endless array of bytes, addressed by offsets that only grow. It starts as zeros. */
#ifndef CHANNEL_RING_H
#define CHANNEL_RING_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct ring {
    uint8_t *bytes;
    size_t capacity; /* a power of two */
};

static inline uint64_t least_offset(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t most_offset(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint8_t *ring_at(const struct ring *ring, uint64_t offset)
{
    return ring->bytes + (offset & (ring->capacity - 1));
}

/* How many of `size` bytes lie before the ring wraps. */
static inline size_t ring_span(const struct ring *ring, uint64_t offset, size_t size)
{
    return least_offset(size, ring->capacity - (offset & (ring->capacity - 1)));
}

static inline void ring_write(struct ring *ring, uint64_t offset, const void *bytes, size_t size)
{
    size_t first = ring_span(ring, offset, size);

    if (first)
        memcpy(ring_at(ring, offset), bytes, first);
    if (first < size)
        memcpy(ring->bytes, (const uint8_t *)bytes + first, size - first);
}

static inline void ring_read(const struct ring *ring, uint64_t offset, void *bytes, size_t size)
{
    size_t first = ring_span(ring, offset, size);

    if (first)
        memcpy(bytes, ring_at(ring, offset), first);
    if (first < size)
        memcpy((uint8_t *)bytes + first, ring->bytes, size - first);
}

/* Makes room for the offsets from `begin` to `end`, keeping what is there. */
static inline void ring_reserve(struct ring *ring, uint64_t begin, uint64_t end)
{
    if (end - begin <= ring->capacity)
        return;

    struct ring larger = {.capacity = ring->capacity ? ring->capacity : 64};

    while (larger.capacity < end - begin)
        larger.capacity *= 2;
    larger.bytes = reallocate(NULL, larger.capacity, 1);
    if (ring->bytes) {
        size_t first = ring_span(ring, begin, ring->capacity);

        ring_write(&larger, begin, ring_at(ring, begin), first);
        ring_write(&larger, begin + first, ring->bytes, ring->capacity - first);
    }
    free(ring->bytes);
    *ring = larger;
}

#endif
