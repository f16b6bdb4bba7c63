/* Reads EDN, and what else Clojure prints among it: records, ratios, ##Inf, #:namespaced{…} maps, patterns
 * and #<objects>. */
#ifndef HISTORY_FORMATS_EDN_H
#define HISTORY_FORMATS_EDN_H

#include "base/failure.h"

enum { EDN_NESTING_LIMIT = 64 };

enum edn_kind {
    EDN_NIL,
    EDN_STRING,
    EDN_WORD,     /* a number, keyword, symbol, boolean or character */
    EDN_SEQUENCE, /* a list or a vector, which are equal if their items are */
    EDN_MAP,      /* its items are keys and values by turns */
    EDN_SET,
    EDN_TAGGED, /* its text is the tag, and its one item the value */
};

struct edn {
    enum edn_kind kind;
    const char *text; /* a string has lost its quotes and escapes; NULL for nil and for a collection */
    int count;
    struct edn *first, *next;
};

struct edn_reader {
    const char *at;
    int line;
    struct arena arena; /* owns the values */
};

/* Passes over white space, commas and comments. */
void edn_skip(struct edn_reader *reader);
/* The same, and also over the values that #_ discards. */
bool edn_skip_discarded(struct edn_reader *reader, struct failure *failure);
/* NULL after a failure. */
struct edn *edn_read(struct edn_reader *reader, struct failure *failure);

/* The map in #jepsen.history.Op{…}, for instance. NULL stays NULL. */
const struct edn *edn_untagged(const struct edn *value);
bool edn_is_symbol(const struct edn *value);

#endif
