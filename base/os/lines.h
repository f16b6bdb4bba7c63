/* Lines from a descriptor, for a caller that must not wait for the rest of one. */
#ifndef BASE_OS_LINES_H
#define BASE_OS_LINES_H

#include <stdbool.h>
#include <stddef.h>

/* It starts as zeros, and its owner frees `bytes`. */
struct lines {
    char *bytes;
    size_t begin, searched, end, capacity;
};

/* One read(2). False at the end of the input. */
bool lines_fill(struct lines *lines, int descriptor);
/* The next whole line, without its end, or NULL. It lasts until the next fill. */
char *lines_next(struct lines *lines);

#endif
