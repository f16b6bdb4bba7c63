#include "base/memory.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/failure.h"

enum { ARENA_BLOCK_BYTES = 32768 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void out_of_memory(void)
{
    fputs("asynet: out of memory\n", stderr);
    _exit(STATUS_FAILED);
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size ? size : 1));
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
