#include "drivers/explore/walk/shelf.h"

#include <stdatomic.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/os/processes.h"

struct shelf {
    size_t most_bytes;
    _Atomic size_t used;
    _Alignas(CACHE_LINE) char bytes[];
};

struct shelf *shelf_create(size_t most_bytes)
{
    struct shelf *shelf = shared_allocate(sizeof *shelf + most_bytes);

    shelf->most_bytes = most_bytes;
    return shelf;
}

void shelf_free(struct shelf *shelf)
{
    shared_free(shelf, sizeof *shelf + shelf->most_bytes);
}

void *shelf_take(struct shelf *shelf, size_t size)
{
    size_t rounded = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1),
           at = rounded ? atomic_fetch_add(&shelf->used, rounded) : 0;

    return at + rounded <= shelf->most_bytes ? shelf->bytes + at : NULL;
}

size_t shelf_bytes(const struct shelf *shelf)
{
    return shelf->used;
}

bool shelf_is_full(const struct shelf *shelf)
{
    return shelf->used > shelf->most_bytes;
}
