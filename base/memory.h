/* Allocation that cannot fail: running out of memory ends the program with a message. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define OUT_OF_MEMORY "asynet: out of memory\n"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Says that, and exits. */
_Noreturn void out_of_memory(void);
/* Zeroed. What fills a huge page begins at one. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF(1) __attribute__((returns_nonnull));
char *format_text_list(const char *format, va_list arguments) __attribute__((returns_nonnull));

/* Asks for memory that will soon be read. Without the empty asm, gcc takes a function that does nothing else
 * for one without effect, and drops its calls. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* An array that grows. It starts as zeros, and its owner frees `at`. */
/* clang-format off */
#define VECTOR(item) struct { item *at; size_t count, capacity; }
/* clang-format on */
#define PUSH(vector, ...)                                                                               \
    do {                                                                                                \
        if ((vector).count == (vector).capacity) {                                                      \
            (vector).capacity = (vector).capacity ? 2 * (vector).capacity : 4;                          \
            (vector).at = reallocate((vector).at, (vector).capacity, sizeof(__typeof__(*(vector).at))); \
        }                                                                                               \
        (vector).at[(vector).count] = __VA_ARGS__;                                                      \
        (vector).count++;                                                                               \
    } while (0)

/* Zeroed blocks that are freed together. An arena starts as zeros. */
struct arena {
    struct arena_block *newest;
    size_t used;
};

void *arena_allocate(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_format(struct arena *arena, const char *format, ...) PRINTF(2);
char *arena_format_list(struct arena *arena, const char *format, va_list arguments);
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
