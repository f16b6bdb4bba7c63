/* Open addressing, in shards. Each shard has its own lock, and grows in place within its share of the memory.
 */
#include "drivers/explore/walk/table.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/os/processes.h"

enum { SHARDS = 128, FIRST_SLOTS = 64, SPINS = 1000, FINISHED_BIT = 1 };

struct shard {
    _Alignas(CACHE_LINE) atomic_bool is_locked;
    _Atomic uint32_t count, capacity;
};

/* A slot is a key, which is 0 in an empty one, and then the payload. */
static size_t slot_bytes(const struct table *table)
{
    return sizeof(uint64_t) + table->payload_bytes;
}

static uint64_t key_of(uint64_t fingerprint)
{
    return fingerprint > FINISHED_BIT ? fingerprint & ~(uint64_t)FINISHED_BIT : FINISHED_BIT + 1;
}

static struct shard *shard_of(const struct table *table, uint64_t key)
{
    return &table->shards[key / 2 % SHARDS];
}

static size_t share_bytes(const struct table *table)
{
    return table->most_bytes / SHARDS & ~(sizeof(uint64_t) - 1);
}

static char *slots_of(const struct table *table, const struct shard *shard)
{
    return table->slots + (size_t)(shard - table->shards) * share_bytes(table);
}

void table_open(struct table *table)
{
    table->shards = shared_allocate(SHARDS * sizeof *table->shards);
    table->slots = shared_allocate(table->most_bytes);
}

void table_close(struct table *table)
{
    shared_free(table->shards, SHARDS * sizeof *table->shards);
    shared_free(table->slots, table->most_bytes);
}

static bool lock(const struct table *table, struct shard *shard)
{
    for (unsigned spins = 1; atomic_exchange_explicit(&shard->is_locked, true, memory_order_acquire);
         spins++) {
        if (spins % SPINS)
            continue;
        if (!table->may_wait(table->context))
            return false;
        sched_yield();
    }
    return true;
}

static void unlock(struct shard *shard)
{
    atomic_store_explicit(&shard->is_locked, false, memory_order_release);
}

/* The key's slot, or the empty one where it belongs. */
static uint64_t *find(const struct table *table, const struct shard *shard, uint64_t key)
{
    char *slots = slots_of(table, shard);
    size_t capacity = shard->capacity;

    for (size_t at = (key >> 32) * capacity >> 32;; at = at + 1 < capacity ? at + 1 : 0) {
        uint64_t *slot = (uint64_t *)(slots + at * slot_bytes(table));

        if (!*slot || key_of(*slot) == key)
            return slot;
    }
}

static bool grow(const struct table *table, struct shard *shard)
{
    size_t size = slot_bytes(table), before = shard->capacity;
    int64_t room = least((int64_t)(share_bytes(table) / size), UINT32_MAX),
            capacity = least(most(FIRST_SLOTS, 2 * (int64_t)before), room);

    if ((size_t)capacity == before)
        return false;

    char *old = duplicate(slots_of(table, shard), before, size);

    memset(slots_of(table, shard), 0, before * size);
    shard->capacity = (uint32_t)capacity;
    for (const char *slot = old; slot < old + before * size; slot += size)
        if (*(const uint64_t *)slot)
            memcpy(find(table, shard, key_of(*(const uint64_t *)slot)), slot, size);
    free(old);
    return true;
}

static enum table_answer begin(const struct table *table, struct shard *shard, uint64_t key, void *payload)
{
    if (shard->count >= shard->capacity / 4 * 3 && !grow(table, shard))
        return TABLE_FAILED;

    uint64_t *slot = find(table, shard, key);

    if (*slot & FINISHED_BIT) {
        if (table->payload_bytes)
            memcpy(payload, slot + 1, table->payload_bytes);
        return TABLE_FINISHED;
    }
    if (*slot)
        return TABLE_BEGUN;
    *slot = key;
    atomic_store_explicit(&shard->count, shard->count + 1, memory_order_relaxed);
    return TABLE_NEW;
}

enum table_answer table_begin(struct table *table, uint64_t fingerprint, void *payload)
{
    uint64_t key = key_of(fingerprint);
    struct shard *shard = shard_of(table, key);

    if (!lock(table, shard))
        return TABLE_FAILED;

    enum table_answer answer = begin(table, shard, key, payload);

    unlock(shard);
    return answer;
}

void table_finish(struct table *table, uint64_t fingerprint, const void *payload)
{
    uint64_t key = key_of(fingerprint);
    struct shard *shard = shard_of(table, key);

    if (!lock(table, shard))
        return;

    uint64_t *slot = find(table, shard, key);

    memcpy(slot + 1, payload, table->payload_bytes);
    *slot |= FINISHED_BIT;
    unlock(shard);
}

int64_t table_count(const struct table *table)
{
    int64_t count = 0;

    for (int i = 0; i < SHARDS; i++)
        count += table->shards[i].count;
    return count;
}

size_t table_bytes(const struct table *table)
{
    size_t slots = 0;

    for (int i = 0; i < SHARDS; i++)
        slots += table->shards[i].capacity;
    return slots * slot_bytes(table);
}
