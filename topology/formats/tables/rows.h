/* A text as rows of cells, read one row at a time. */
#ifndef TOPOLOGY_FORMATS_TABLES_ROWS_H
#define TOPOLOGY_FORMATS_TABLES_ROWS_H

#include <stdint.h>

#include "base/failure.h"

#define SPACES " \t"

struct position {
    const char *text; /* from there to the end */
    int line;         /* how many came before */
};

/* Fill in the first part. To go back, set `next` to what it was. The cells last until the next row is read.
 */
struct rows {
    struct position next;
    const char *separators;
    bool hash_begins_names; /* so "#1,#2,5" is no comment */
    const char *end;        /* the start of a row to stop before, or NULL */

    char **cells; /* without empty ones at the end */
    size_t count, capacity;
    char *dictionary; /* networkx's {'delay': 5} after the cells, without its braces; or NULL */
    bool has_open_quote;
    const char *source; /* where the row begins in the text */
    char *line;
    size_t line_capacity;
};

/* Passes over empty rows, comments and rules. False at the end; `next.line` is the row's number. */
bool rows_next(struct rows *rows);
/* The same, but it stops at comments too, and leaves such a `line` whole, with no cells. */
bool rows_next_or_comment(struct rows *rows);
void rows_free(struct rows *rows);

/* "" past the last. */
const char *rows_cell(const struct rows *rows, size_t column);
bool rows_are_spaced(const struct rows *rows);
bool rows_are_at_end(const struct rows *rows);
/* Megabytes that begin and end with rows alike, of two or three cells: too many to search for another shape
 * than a list of links. */
bool rows_are_long_and_even(const struct rows *rows);

bool cell_is_number(const char *cell);
bool cell_is_time(const char *cell); /* 5ms */
/* The count that it holds, or -1. */
int64_t cell_count(const char *cell);

#endif
