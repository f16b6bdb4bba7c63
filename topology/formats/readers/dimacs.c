/* DIMACS: "p PROBLEM NODES LINKS", and then "e 1 2" for an edge or "a 1 2 WEIGHT" for an arc. */
#include <string.h>

#include "topology/formats/attributes.h"
#include "topology/formats/tables/rows.h"

static bool read_row(struct sketch *sketch, const struct rows *rows, int64_t *links, struct failure *failure)
{
    const char *kind = rows->cells[0];
    size_t first = cell_count(kind) < 0; /* the PACE challenges leave out the e */

    if (strcmp(kind, "c") == 0)
        return true;
    if (strcmp(kind, "p") == 0 && !sketch->graph.node_count) {
        *links = cell_count(rows_cell(rows, 3));
        return sketch_number_nodes(sketch, 1, cell_count(rows_cell(rows, 2)), failure);
    }
    if (first && strcmp(kind, "e") != 0 && strcmp(kind, "a") != 0) {
        sketch_ignore(sketch, "the lines that begin with %.20s", kind);
        return true;
    }
    sketch->way = *kind == 'a' ? ONE_WAY : AS_THE_GRAPH;
    if (rows->count > first + 3)
        sketch_ignore(sketch, "the links' several numbers");
    else
        sketch_note(sketch, "weight", rows_cell(rows, first + 2));
    return sketch_note_number(sketch, "source", rows_cell(rows, first), failure) &&
           sketch_note_number(sketch, "target", rows_cell(rows, first + 1), failure) &&
           sketch_end_link(sketch, failure);
}

bool read_dimacs(struct sketch *sketch, const char *text, struct failure *failure)
{
    struct rows rows = {{text}, SPACES};
    int64_t counted = 0;
    bool valid = true;

    while (valid && rows_next(&rows)) {
        sketch->line = rows.next.line;
        valid = read_row(sketch, &rows, &counted, failure);
    }
    rows_free(&rows);

    /* Published files differ on whether an edge counts once or twice. */
    int64_t listed = (int64_t)sketch->graph.links.count;

    return valid && (listed >= counted || 2 * listed == counted ||
                     REFUSE(failure, "the p line counts %s, but the file ends after %s",
                            show_count(counted, "link").text, show_number(listed).text));
}
