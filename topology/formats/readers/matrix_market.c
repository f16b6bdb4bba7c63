/* Matrix Market: a banner, the sizes, and then entries, each with its row and column or all in order. An
 * entry's value is the link's weight. A symmetric matrix lists only its lower triangle, and a general one is
 * directed. */
#include <string.h>

#include "base/text.h"
#include "topology/formats/sketch.h"
#include "topology/formats/tables/rows.h"

struct market {
    bool is_array, is_general, is_skew;
    int64_t size, entries;
    int64_t row, column; /* of an array's next entry, from 0 */
};

static bool read_banner(struct market *market, const char *text, struct failure *failure)
{
    char banner[128];

    text += strspn(text, " \t\r\n");
    snprintf(banner, sizeof banner, "%.*s", (int)strcspn(text, "\r\n"), text);
    if (!strcasestr(banner, "MatrixMarket"))
        return true;
    market->is_array = strcasestr(banner, "array");
    market->is_general = strcasestr(banner, "general");
    market->row = market->is_skew = strcasestr(banner, "skew");
    return !strcasestr(banner, "complex") || REFUSE(failure, "a matrix of complex numbers is no topology");
}

static bool read_sizes(struct sketch *sketch, struct market *market, struct rows *rows,
                       struct failure *failure)
{
    rows_next(rows);
    sketch->line = rows->next.line;

    int64_t size = market->size = cell_count(rows_cell(rows, 0)), columns = cell_count(rows_cell(rows, 1));

    market->entries = market->is_array ? 0 : cell_count(rows_cell(rows, 2));
    if (size < 0 || columns < 0 || market->entries < 0)
        return REFUSE(failure, "Matrix Market's first row gives the numbers of rows, columns and entries");
    if (size != columns)
        return REFUSE(failure, "the matrix has %s and %s, but a topology needs one of each for every node",
                      show_count(size, "row").text, show_count(columns, "column").text);
    if (!sketch_number_nodes(sketch, 1, size, failure))
        return false;
    if (market->is_array)
        market->entries = market->is_general ? size * size : size * (size + (market->is_skew ? -1 : 1)) / 2;
    return true;
}

/* Column by column. */
static bool read_array_entry(struct sketch *sketch, struct market *market, const char *cell,
                             struct failure *failure)
{
    int64_t row = market->row, column = market->column;
    double weight;

    if (++market->row == market->size) {
        market->column++;
        market->row = market->is_general ? 0 : market->column + market->is_skew;
    }
    if (!parse_real(cell, &weight, failure))
        return false;
    if (weight == 0)
        return true;
    sketch_note(sketch, "source", sketch->graph.names.at[row]);
    sketch_note(sketch, "target", sketch->graph.names.at[column]);
    sketch_note(sketch, "weight", cell);
    return sketch_end_link(sketch, failure);
}

static bool read_entry(struct sketch *sketch, struct market *market, const struct rows *rows,
                       struct failure *failure)
{
    if (market->is_array)
        return rows->count == 1 ? read_array_entry(sketch, market, rows->cells[0], failure)
                                : REFUSE(failure, "an array has one number on each line");
    sketch_note(sketch, "weight", rows_cell(rows, 2));
    return sketch_note_number(sketch, "source", rows->cells[0], failure) &&
           sketch_note_number(sketch, "target", rows_cell(rows, 1), failure) &&
           sketch_end_link(sketch, failure);
}

bool read_matrix_market(struct sketch *sketch, const char *text, struct failure *failure)
{
    struct market market = {0};
    struct rows rows = {{text}, SPACES};
    bool valid = read_banner(&market, text, failure) && read_sizes(sketch, &market, &rows, failure);
    int sizes_line = sketch->line;
    int64_t entries = 0;

    sketch->graph.directed = market.is_general;
    while (valid && rows_next(&rows)) {
        sketch->line = rows.next.line;
        valid = ++entries > market.entries || read_entry(sketch, &market, &rows, failure);
    }
    rows_free(&rows);
    if (!valid || entries == market.entries)
        return valid;
    sketch->line = sizes_line;
    return REFUSE(failure, "these sizes call for %s, but %s follow", show_count(market.entries, "line").text,
                  show_number(entries).text);
}
