/* As much of EDN as histories use. */
#ifndef HISTORY_EDN_H
#define HISTORY_EDN_H

#include "base/failure.h"

enum { EDN_NESTING_LIMIT = 64 };

struct edn {
    const char *text; /* NULL for nil and for a collection; a string has lost its quotes */
    char bracket;     /* that opens a collection, or 0 */
    int count;
    struct edn *first, *next;
};

struct edn_reader {
    const char *at;
    int line;
    struct arena arena;
};

/* Passes over white space, commas and comments. */
void edn_skip(struct edn_reader *reader);
/* NULL after a failure. A tag, as in #jepsen.history.Op{…}, is dropped. */
struct edn *edn_read(struct edn_reader *reader, struct failure *failure);
/* The text of any value, collections included. */
const char *edn_text(const struct edn *value, struct arena *arena);

#endif
