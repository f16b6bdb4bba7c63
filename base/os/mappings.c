#include "base/os/mappings.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

struct mapping {
    uintptr_t start, end;
    bool is_writable;
};

/* In order of address, as they were when last read. */
static VECTOR(struct mapping) mappings;

/* A line begins like "55d0c000-55d0d000 rw-p". */
static void read_mappings(void)
{
    FILE *file = fopen("/proc/self/maps", "re");
    char *line = NULL, *rest;
    size_t room = 0;

    mappings.count = 0;
    while (file && getline(&line, &room, file) > 0) {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

        PUSH(mappings, (struct mapping){start, end, rest[2] == 'w'});
    }
    free(line);
    if (file)
        fclose(file);
}

static const struct mapping *find_mapping(uintptr_t address)
{
    for (size_t i = 0; i < mappings.count && mappings.at[i].start <= address; i++)
        if (address < mappings.at[i].end)
            return &mappings.at[i];
    return NULL;
}

static bool is_mapped(uintptr_t address)
{
    uintptr_t page = address - address % (uintptr_t)getpagesize();

    return msync((void *)page, 1, MS_ASYNC) == 0; /* NOLINT(performance-no-int-to-ptr): it is not followed */
}

bool is_writable_address(uintptr_t number)
{
    /* Memory is added above the program, or else far above 4 GiB. */
    if (mappings.count && number < mappings.at[0].start && number <= UINT32_MAX)
        return false;
    if (!mappings.count || (!find_mapping(number) && is_mapped(number)))
        read_mappings();

    const struct mapping *mapping = find_mapping(number);

    return mapping && mapping->is_writable;
}
