/* Where a matrix lies in a table: below a title perhaps, with or without labels above and beside it. */
#ifndef TOPOLOGY_FORMATS_TABLES_MATRIX_SHEET_H
#define TOPOLOGY_FORMATS_TABLES_MATRIX_SHEET_H

#include "topology/formats/tables/matrix/entry.h"
#include "topology/formats/tables/tables.h"

enum { WIDEST_EDGE_LIST = 4 }; /* as a rule: two ends, a weight and a time */

struct sheet_row {
    char **cells;
    size_t count;
    size_t words, numbers; /* among the cells after the first */
    int line;
};

struct sheet {
    VECTOR(struct sheet_row) rows;
    struct arena arena;
    bool spaced;

    size_t top, height, width; /* of the values */
    bool has_row_labels, has_column_labels;
    bool has_corner;       /* a cell above the rows' labels */
    bool matches_by_label; /* otherwise row i and column i are one node */
};

/* Fills in a sheet that starts as zeros. The last part is true unless the fit is FIT_NO. */
enum fit sheet_find(struct sheet *sheet, struct rows *rows);
void sheet_free(struct sheet *sheet);
/* For sheet_find(), which has set all but `matches_by_label`. */
enum fit sheet_judge(struct sheet *sheet);

/* Rows and columns are counted among the values. */
const struct sheet_row *sheet_row(const struct sheet *sheet, size_t row);
const struct sheet_row *sheet_row_above(const struct sheet *sheet); /* that of the columns' labels */
/* Where spaces part the cells, a missing one shows only in the row's length, which fits neither a square nor
 * a triangle. */
bool sheet_row_is_whole(const struct sheet *sheet, size_t row);
const char *sheet_value(const struct sheet *sheet, size_t row, size_t column);
const char *sheet_row_label(const struct sheet *sheet, size_t row);       /* or NULL */
const char *sheet_column_label(const struct sheet *sheet, size_t column); /* or NULL */
const char *sheet_corner(const struct sheet *sheet);                      /* or "" */
int sheet_first_line(const struct sheet *sheet);                          /* below the titles */

#endif
