#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/failure.h"

enum { ARENA_BLOCK_BYTES = 32768, PAGE = 4096 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void out_of_memory(void)
{
    fputs(OUT_OF_MEMORY, stderr);
    _exit(STATUS_FAILED);
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

/* A large table is read at random, and small pages would make every read miss the TLB as well. */
static void *with_huge_pages(void *memory, size_t bytes)
{
    if (bytes >= HUGE_PAGE)
        madvise((char *)memory - (uintptr_t)memory % PAGE, bytes + (uintptr_t)memory % PAGE, MADV_HUGEPAGE);
    return memory;
}

/* Only whole huge pages count, so this begins at one. The kernel zeroes each when it is first used. */
static void *allocate_table(size_t bytes)
{
    size_t whole = (bytes + HUGE_PAGE - 1) & -(size_t)HUGE_PAGE;
    void *table = with_huge_pages(checked(aligned_alloc(HUGE_PAGE, whole)), whole);

    return madvise(table, whole, MADV_DONTNEED) == 0 ? table : memset(table, 0, whole);
}

void *allocate(size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        out_of_memory();
    return bytes >= HUGE_PAGE ? allocate_table(bytes) : checked(calloc(1, bytes ? bytes : 1));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return with_huge_pages(checked(realloc(memory, bytes ? bytes : 1)), bytes);
}

void *duplicate(const void *memory, size_t count, size_t size)
{
    void *copy = reallocate(NULL, count, size);

    return count ? memcpy(copy, memory, count * size) : copy;
}

char *format_text_list(const char *format, va_list arguments)
{
    char *text;

    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t bytes = (count * size + alignof(max_align_t) - 1) & -alignof(max_align_t);

    if (!arena->newest || bytes > arena->newest->size - arena->used) {
        size_t room = bytes > ARENA_BLOCK_BYTES ? bytes : ARENA_BLOCK_BYTES;
        struct arena_block *block = reallocate(NULL, 1, sizeof *block + room);

        block->older = arena->newest;
        block->size = room;
        *arena = (struct arena){.newest = block};
    }
    arena->used += bytes;
    return memset(arena->newest->bytes + arena->used - bytes, 0, bytes);
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
{
    char *text = format_text_list(format, arguments);
    size_t size = strlen(text) + 1;
    char *copy = memcpy(arena_allocate(arena, size, 1), text, size);

    free(text);
    return copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_reset(struct arena *arena)
{
    while (arena->newest && arena->newest->older) {
        struct arena_block *older = arena->newest->older;

        arena->newest->older = older->older;
        free(older);
    }
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    arena_reset(arena);
    free(arena->newest);
    arena->newest = NULL;
}
