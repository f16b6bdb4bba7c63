/* A row for each node, with its label or its coordinates, and then a row for each link. Headings may part the
 * two. Otherwise the links begin with the first row that starts with a node already seen. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/tables/tables.h"

struct outline {
    struct position nodes, links; /* where their rows begin */
    int64_t node_rows;
    bool has_headings;
};

/* "Nodes:", "[nodes]" or "NODES 4" */
static bool is_heading(const struct rows *rows, const char *const *words)
{
    char word[16];
    const char *cell = rows->cells[0] + strspn(rows->cells[0], "[*");

    snprintf(word, sizeof word, "%.*s", (int)strcspn(cell, "]:"), cell);
    return text_find(word, words) >= 0 &&
           (rows->count == 1 || (rows->count == 2 && cell_count(rows->cells[1]) >= 0));
}

static bool heads_nodes(const struct rows *rows)
{
    return is_heading(rows, (const char *[]){"nodes", "vertices", NULL});
}

static bool heads_links(const struct rows *rows)
{
    return is_heading(rows, (const char *[]){"edges", "links", NULL});
}

/* "id,label,lat,lon" */
static bool names_node_columns(const struct rows *rows)
{
    return TEXT_IS_ANY(rows->cells[0], "id", "node", "name", "label", "vertex", "city") &&
           TEXT_IS_ANY(rows_cell(rows, 1), "x", "lat", "latitude", "lon", "longitude", "label", "name");
}

static bool find_outline(struct outline *outline, struct rows *rows, struct topology *ids)
{
    struct failure bad_name;

    *outline = (struct outline){rows->next};
    if (rows_next(rows) && heads_nodes(rows))
        *outline = (struct outline){rows->next, .has_headings = true};
    for (rows->next = outline->links = outline->nodes; rows_next(rows); outline->links = rows->next) {
        int32_t known = ids->node_count;

        if (heads_links(rows)) {
            outline->links = rows->next;
            return outline->has_headings = true;
        }
        if (row_names_link_columns(rows))
            return outline->has_headings;
        if (!outline->node_rows && names_node_columns(rows)) {
            outline->has_headings = true;
            continue;
        }
        if (topology_add_node(ids, rows->cells[0], &bad_name) < known)
            return outline->node_rows > 1;
        outline->node_rows++;
    }
    return false;
}

/* Every link joins two of the nodes, and every node has a link. Returns the width of the links' rows, or 0.
 */
static size_t width_of_links(const struct outline *outline, struct rows *rows, const struct topology *ids)
{
    bool *linked = allocate((size_t)ids->node_count, sizeof *linked), known = true;
    int64_t unlinked = ids->node_count;
    size_t width = 0;

    for (rows->next = outline->links; known && rows_next(rows);)
        for (size_t end = 0; known && end < 2; end++) {
            int32_t node = topology_find_node(ids, rows_cell(rows, end));

            width = rows->count;
            known = node >= 0;
            unlinked -= known && !linked[node];
            if (known)
                linked[node] = true;
        }
    free(linked);
    return known && 4 * unlinked <= ids->node_count ? width : 0;
}

/* What follows a node's id is no other node: it is a label or a coordinate, or the row is of another width.
 */
static enum fit fit_of_rows(const struct outline *outline, struct rows *rows, const struct topology *ids)
{
    size_t link_width = width_of_links(outline, rows, ids);
    int64_t other_widths = 0, strangers = 0, coordinates = 0, of_another_kind = 0;

    rows->next = outline->nodes;
    for (int64_t row = 0; link_width && row < outline->node_rows && rows_next(rows); row++) {
        const char *second = rows_cell(rows, 1);
        bool stranger = topology_find_node(ids, second) < 0;
        bool is_placed = cell_is_number(second) && cell_is_number(rows_cell(rows, 2));

        other_widths += rows->count != link_width && (stranger || is_placed);
        strangers += stranger;
        coordinates += is_placed;
        of_another_kind += stranger && (cell_count(rows->cells[0]) >= 0 ? cell_count(second) < 0 : is_placed);
    }
    if (other_widths == outline->node_rows || 2 * of_another_kind > outline->node_rows)
        return FIT_YES;
    return coordinates == outline->node_rows && strangers ? FIT_MAYBE : FIT_NO;
}

static enum fit survey(struct outline *outline, struct rows *rows)
{
    struct position start = rows->next;
    struct topology ids = {0};
    enum fit fit = !find_outline(outline, rows, &ids) ? FIT_NO
                   : outline->has_headings            ? FIT_YES
                                                      : fit_of_rows(outline, rows, &ids);

    rows->next = start;
    topology_free(&ids);
    return fit;
}

enum fit nodes_first_fit(struct rows *rows)
{
    struct outline outline;

    return survey(&outline, rows);
}

/* Without a header, words after the id are a label, and numbers are coordinates of no known kind. */
static void note_unnamed(struct sketch *sketch, const struct rows *rows)
{
    const char *label = "";

    for (size_t column = 1; column < rows->count && column < TITLE_ROWS; column++)
        if (cell_is_number(rows->cells[column]) && (rows->count > 3 || !*label))
            sketch_ignore(sketch, "the nodes' coordinates, which no header calls lat and lon");
        else
            label = arena_format(&sketch->arena, "%s %s", label, rows->cells[column]);
    sketch_note(sketch, "label", label);
}

bool read_node_rows(struct sketch *sketch, struct rows *rows, int64_t count, struct failure *failure)
{
    struct rows header = {rows->next, rows->separators};
    bool named = rows_next(&header) && names_node_columns(&header), valid = true;

    if (named)
        rows->next = header.next;
    while (valid && count-- && rows_next(rows)) {
        sketch->line = rows->next.line;
        sketch_note(sketch, "id", rows->cells[0]);
        for (size_t column = 1; named && column < rows->count; column++)
            sketch_note(sketch, rows_cell(&header, column), rows->cells[column]);
        if (!named)
            note_unnamed(sketch, rows);
        valid = sketch_end_node(sketch, failure);
    }
    rows_free(&header);
    return valid;
}

bool read_nodes_first(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    struct outline outline;

    survey(&outline, rows);
    rows->next = outline.nodes;
    if (!read_node_rows(sketch, rows, outline.node_rows, failure))
        return false;
    rows->next = outline.links;
    return read_edge_list(sketch, rows, failure) &&
           (!outline.node_rows || sketch_check_declared(sketch, failure));
}
