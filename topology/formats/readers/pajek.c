/* Pajek: *Vertices, and then links under *Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/tables/rows.h"

enum section { NETWORK, VERTICES, EDGES, ARCS, EDGES_LIST, ARCS_LIST, MATRIX, OTHER };

struct reader {
    struct sketch *sketch;
    struct rows rows;
    enum section section;
    int64_t first_mode; /* of a network with two kinds of node: how many are of the first. Else 0 */
    int64_t entries;    /* of the matrix, so far */
    bool is_done;
};

static bool check_matrix_is_whole(const struct reader *reader, struct failure *failure)
{
    int64_t nodes = reader->sketch->graph.node_count;
    int64_t entries = (reader->first_mode ? reader->first_mode : nodes) * (nodes - reader->first_mode);

    return reader->section != MATRIX || reader->entries == entries ||
           REFUSE(failure, "the *Matrix should have %s, and has %s", show_count(entries, "number").text,
                  show_number(reader->entries).text);
}

static bool begin_section(struct reader *reader, struct failure *failure)
{
    static const char *const names[] = {"*network",   "*vertices", "*edges",  "*arcs",
                                        "*edgeslist", "*arcslist", "*matrix", NULL};
    const struct rows *rows = &reader->rows;
    struct sketch *sketch = reader->sketch;
    int section = text_find(rows->cells[0], names);
    int64_t count = cell_count(rows_cell(rows, 1));

    if (!check_matrix_is_whole(reader, failure))
        return false;
    reader->section = section < 0 ? OTHER : (enum section)section;
    reader->entries = 0;
    if (sketch->graph.node_count && (section <= VERTICES)) {
        reader->is_done = TEXT_IS_ANY(rows->cells[0], "*network", "*partition", "*vector", "*cluster",
                                      "*permutation", "*hierarchy");
        sketch_ignore(sketch, "all from %.20s on line %d on", rows->cells[0], sketch->line);
        return reader->is_done || REFUSE(failure, "%s is no section that links can follow", rows->cells[0]);
    }
    if (section != VERTICES)
        return section == NETWORK || sketch->graph.node_count ||
               REFUSE(failure, "a Pajek file begins with *Vertices and their number");
    reader->first_mode = cell_count(rows_cell(rows, 2)) > 0 ? cell_count(rows->cells[2]) : 0;
    return count > reader->first_mode ? sketch_number_nodes(sketch, 1, count, failure)
                                      : REFUSE(failure, "*Vertices needs their number");
}

/* 3 "New York" 0.2 0.7, whose numbers place it in a drawing. */
static bool read_vertex(struct sketch *sketch, const struct rows *rows, struct failure *failure)
{
    sketch_note(sketch, "label", rows_cell(rows, 1));
    return sketch_note_number(sketch, "id", rows->cells[0], failure) && sketch_end_node(sketch, failure);
}

static bool note_ends(struct sketch *sketch, const char *source, const char *target, struct failure *failure)
{
    return sketch_note_number(sketch, "source", source, failure) &&
           sketch_note_number(sketch, "target", target, failure);
}

/* 1 2, then perhaps a weight, then pairs of a key and a value, of which Pajek's own are for drawing. */
static bool read_link(struct sketch *sketch, const struct rows *rows, struct failure *failure)
{
    bool weighted = cell_is_number(rows_cell(rows, 2));

    if (!note_ends(sketch, rows->cells[0], rows_cell(rows, 1), failure))
        return false;
    sketch_note(sketch, "weight", weighted ? rows->cells[2] : "");
    for (size_t i = 2 + weighted; i < rows->count; i += 2)
        if (strlen(rows->cells[i]) > 3)
            sketch_note(sketch, rows->cells[i], rows_cell(rows, i + 1));
    return sketch_end_link(sketch, failure);
}

static bool read_neighbours(struct sketch *sketch, const struct rows *rows, struct failure *failure)
{
    enum way way = sketch->way;

    for (size_t i = 1; i < rows->count; i++) {
        sketch->way = way;
        if (!note_ends(sketch, rows->cells[0], rows->cells[i], failure) || !sketch_end_link(sketch, failure))
            return false;
    }
    return true;
}

/* With two kinds of node, the rows are the first kind and the columns the second. */
static bool read_entries(struct reader *reader, struct failure *failure)
{
    struct sketch *sketch = reader->sketch;
    int64_t columns = sketch->graph.node_count - reader->first_mode;

    for (size_t i = 0; i < reader->rows.count; i++, reader->entries++) {
        int64_t row = reader->entries / columns, column = reader->first_mode + reader->entries % columns;
        double weight;

        if (!parse_real(reader->rows.cells[i], &weight, failure))
            return false;
        if (weight == 0 || row >= sketch->graph.node_count)
            continue;
        sketch->way = reader->first_mode ? AS_THE_GRAPH : ONE_WAY;
        sketch_note(sketch, "source", sketch->graph.names.at[row]);
        sketch_note(sketch, "target", sketch->graph.names.at[column]);
        sketch_note(sketch, "weight", reader->rows.cells[i]);
        if (!sketch_end_link(sketch, failure))
            return false;
    }
    return true;
}

static bool read_row(struct reader *reader, struct failure *failure)
{
    struct sketch *sketch = reader->sketch;
    const struct rows *rows = &reader->rows;

    sketch->line = rows->next.line;
    if (*rows->cells[0] == '*')
        return begin_section(reader, failure);
    if (rows->has_open_quote)
        return REFUSE(failure, "a quote is not closed");
    sketch->way = reader->section == ARCS || reader->section == ARCS_LIST ? ONE_WAY : AS_THE_GRAPH;
    switch (reader->section) {
    case VERTICES:
        return read_vertex(sketch, rows, failure);
    case EDGES:
    case ARCS:
        return read_link(sketch, rows, failure);
    case EDGES_LIST:
    case ARCS_LIST:
        return read_neighbours(sketch, rows, failure);
    case MATRIX:
        return read_entries(reader, failure);
    default:
        return REFUSE(failure, "a Pajek file begins with *Vertices and their number");
    }
}

bool read_pajek(struct sketch *sketch, const char *text, struct failure *failure)
{
    struct reader reader = {sketch, {{text}, SPACES}};
    bool valid = true;

    while (valid && !reader.is_done && rows_next(&reader.rows))
        valid = read_row(&reader, failure);
    rows_free(&reader.rows);
    return valid && check_matrix_is_whole(&reader, failure);
}
