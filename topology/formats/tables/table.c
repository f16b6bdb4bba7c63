/* Tells a table's shape from its rows, and says what it was taken for. */
#include <string.h>

#include "topology/formats/recognize.h"
#include "topology/formats/tables/tables.h"

static const struct shape {
    enum format format;
    const char *name;
    enum fit (*fit)(struct rows *rows);
    bool (*read)(struct sketch *sketch, struct rows *rows, struct failure *failure);
} shapes[] = {
    {FORMAT_MATRIX, "a matrix", matrix_fit, read_matrix},
    {FORMAT_COUNTED, "a list that begins with its counts", counted_fit, read_counted},
    {FORMAT_NODES_FIRST, "a list of nodes and then of links", nodes_first_fit, read_nodes_first},
    {FORMAT_ADJACENCY, "an adjacency list", adjacency_fit, read_adjacency},
};

/* Our own comments, networkx's dictionaries, and a header that no table of nodes precedes leave no doubt. */
static bool is_plainly_an_edge_list(struct rows *rows)
{
    struct position start = rows->next;
    bool plain = strncmp(start.text, "# asynet ", strlen("# asynet ")) == 0 ||
                 (rows_next(rows) && (rows->dictionary || row_names_link_columns(rows)));

    rows->next = start;
    return plain;
}

/* No row lacks an end, and the first is no narrower than the second, as counts would be. */
static bool could_all_be_links(struct rows *rows)
{
    struct position start = rows->next;
    size_t first_width = 0;
    bool could = true;

    for (int row = 0; could && row < ROWS_SAMPLED && rows_next(rows); row++) {
        first_width = row ? first_width : rows->count;
        could = *rows->cells[0] && *rows_cell(rows, 1) && (row != 1 || rows->count <= first_width);
    }
    rows->next = start;
    return could;
}

static bool read_by_fit(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    const struct shape *rival = NULL;
    bool trusts_name = is_named_an_edge_list(sketch->file_name) && could_all_be_links(rows);

    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        enum fit fit = shape->fit(rows);

        if (fit == FIT_YES && !trusts_name) {
            reading_remark(sketch->reading, "read as %s, not as a link on each row (--read-as edges)",
                           shape->name);
            return shape->read(sketch, rows, failure) || WITHIN(failure, "as %s", shape->name);
        }
        if (!rival && fit >= (trusts_name ? FIT_YES : FIT_MAYBE))
            rival = shape;
    }
    if (rival)
        reading_remark(sketch->reading, "read as a link on each row, not as %s (--read-as %s)", rival->name,
                       format_names[rival->format]);
    return read_edge_list(sketch, rows, failure);
}

bool read_table(struct sketch *sketch, const char *text, enum format format, struct failure *failure)
{
    struct rows rows = {{text}, choose_separators(text)};
    bool (*read)(struct sketch *, struct rows *, struct failure *) =
        format == FORMAT_UNKNOWN && !is_plainly_an_edge_list(&rows) ? read_by_fit : read_edge_list;

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        read = shapes[i].format == format ? shapes[i].read : read;

    bool valid = read(sketch, &rows, failure);

    rows_free(&rows);
    return valid;
}
