/* Remembers what Python answered, by a hash of the question. A search meets millions of states, but few
 * different steps, so it seldom has to ask. */
#ifndef DRIVERS_PYTHON_MEMO_H
#define DRIVERS_PYTHON_MEMO_H

#include <stdint.h>

#include "base/memory.h"

/* It starts as zeros. */
struct memo {
    struct memo_slot *slots;
    size_t count, capacity, bytes;
    struct arena arena;
};

const void *memo_find(const struct memo *memo, uint64_t key); /* or NULL */
void memo_add(struct memo *memo, uint64_t key, const void *answer);

/* For answers: zeroed memory, and copies of texts. They last until memo_make_room(). */
void *memo_allocate(struct memo *memo, size_t count, size_t size) __attribute__((returns_nonnull));
char *memo_copy(struct memo *memo, const char *text);
/* Forgets everything, if that has become much. */
void memo_make_room(struct memo *memo);

#endif
