/* Where a matrix lies in a table: below a title perhaps, with or without labels above and beside it. */
#ifndef TOPOLOGY_FORMATS_TABLES_SHEET_H
#define TOPOLOGY_FORMATS_TABLES_SHEET_H

#include "topology/formats/tables/tables.h"

struct sheet_row {
    char **cells;
    size_t count;
    size_t values,
        numbers; /* how many cells after the first could stand in a matrix, and how many are numbers */
    int line;
};

struct sheet {
    VECTOR(struct sheet_row) rows;
    struct arena arena;
    bool spaced;

    size_t top, height, width; /* of the values */
    bool has_row_labels, has_column_labels;
    size_t first_column_label; /* in the row above the values: 1 if it has a cell in the corner */
    bool matches_by_label;     /* otherwise row i and column i are one node */
};

/* Fills in a sheet that starts as zeros. The last part is true unless the fit is FIT_NO. */
enum fit sheet_find(struct sheet *sheet, struct rows *rows);
void sheet_free(struct sheet *sheet);

/* Where spaces part the cells, a missing one shows only in the row's length, which fits neither a square nor
 * a triangle. */
bool sheet_row_is_whole(const struct sheet *sheet, size_t row);
const char *sheet_value(const struct sheet *sheet, size_t row, size_t column);
const char *sheet_row_label(const struct sheet *sheet, size_t row);       /* or NULL */
const char *sheet_column_label(const struct sheet *sheet, size_t column); /* or NULL */

enum entry {
    ENTRY_BLANK,   /* or a dash, or N/A: nothing is known */
    ENTRY_NO_LINK, /* 0, -1 or infinity */
    ENTRY_ONE,
    ENTRY_NUMBER, /* any other, or a time */
    ENTRY_WORD,
};

enum entry entry_of(const char *cell);

#endif
