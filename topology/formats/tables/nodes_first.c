/* A row for each node, with its label or its coordinates, and then a row for each link. Headings may part the
 * two. Otherwise the links begin with the first row that starts with a node already seen. */
#include <ctype.h>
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

static const char *const node_words[] = {"nodes", "vertices", NULL};
static const char *const link_words[] = {"edges", "links", NULL};

static bool begins_with_any(const char *text, const char *const *words)
{
    char word[16];

    if (!isalpha((unsigned char)*text))
        return false;
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " ]:,"), text);
    return text_find(word, words) >= 0;
}

/* "Nodes:", "[nodes]" or "NODES 4" */
static bool is_heading(const struct rows *rows, const char *const *words)
{
    bool stands_alone = rows->count == 1 || (rows->count == 2 && cell_count(rows->cells[1]) >= 0);

    return stands_alone && begins_with_any(rows->cells[0] + strspn(rows->cells[0], "[*"), words);
}

/* "id,label,lat,lon" */
static bool names_node_columns(const struct rows *rows)
{
    return TEXT_IS_ANY(rows->cells[0], "id", "node", "name", "label", "vertex", "city") &&
           TEXT_IS_ANY(rows_cell(rows, 1), "x", "lat", "latitude", "lon", "longitude", "label", "name");
}

/* False if no links follow the nodes. */
static bool find_outline(struct outline *outline, struct rows *rows, struct topology *ids)
{
    struct failure bad_name;

    *outline = (struct outline){rows->next};
    if (rows_next(rows) && is_heading(rows, node_words))
        *outline = (struct outline){rows->next, .has_headings = true};
    for (rows->next = outline->links = outline->nodes; rows_next(rows); outline->links = rows->next) {
        int32_t known = ids->node_count;

        if (is_heading(rows, link_words)) {
            outline->links = rows->next;
            outline->has_headings = true;
            return true;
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

/* What stands between a place and the next row. */
struct gap {
    int lines;
    bool has_lone_hash, has_words;
    bool heads_nodes, heads_links; /* as "# nodes" does */
};

static struct gap gap_at(struct position place, struct rows *rows)
{
    struct gap gap = {0};

    for (rows->next = place; rows_next_or_comment(rows) && !rows->count; gap.lines++) {
        const char *words = rows->line + strspn(rows->line, " \t#%,;");

        gap.has_lone_hash |= !*words && strchr(rows->line, '#');
        gap.has_words |= *words != '\0';
        gap.heads_nodes |= begins_with_any(words, node_words);
        gap.heads_links |= begins_with_any(words, link_words);
    }
    return gap;
}

struct link_survey {
    bool join_known_nodes;
    int64_t unlinked_nodes;
    size_t width;
};

static struct link_survey survey_links(const struct outline *outline, struct rows *rows,
                                       const struct topology *ids)
{
    struct link_survey survey = {.join_known_nodes = true, .unlinked_nodes = ids->node_count};
    bool *linked = allocate((size_t)ids->node_count, sizeof *linked);

    for (rows->next = outline->links; survey.join_known_nodes && rows_next(rows);) {
        survey.width = rows->count;
        for (size_t end = 0; end < 2; end++) {
            int32_t node = topology_find_node(ids, rows_cell(rows, end));

            survey.join_known_nodes &= node >= 0;
            if (node >= 0 && !linked[node]) {
                linked[node] = true;
                survey.unlinked_nodes--;
            }
        }
    }
    free(linked);
    return survey;
}

/* How many of the nodes' rows show each sign of being no link. */
struct node_survey {
    int64_t strangers; /* the second cell is no node */
    int64_t placed;    /* two numbers follow the id */
    int64_t of_another_width;
    int64_t of_another_kind; /* a label or a fraction after a number, or coordinates after a name */
    bool has_gaps;
};

static struct node_survey survey_nodes(const struct outline *outline, struct rows *rows,
                                       const struct topology *ids, size_t link_width)
{
    struct node_survey survey = {0};
    int line_before = 0;

    rows->next = outline->nodes;
    for (int64_t row = 0; row < outline->node_rows && rows_next(rows); row++) {
        const char *second = rows_cell(rows, 1);
        bool is_stranger = topology_find_node(ids, second) < 0;
        bool is_placed = cell_is_number(second) && cell_is_number(rows_cell(rows, 2));
        bool is_numbered = cell_count(rows->cells[0]) >= 0;

        survey.strangers += is_stranger;
        survey.placed += is_placed;
        survey.of_another_width += rows->count != link_width && (is_stranger || is_placed);
        survey.of_another_kind += is_stranger && (is_numbered ? cell_count(second) < 0 : is_placed);
        survey.has_gaps |= row && rows->next.line > line_before + 1;
        line_before = rows->next.line;
    }
    return survey;
}

static enum fit fit_of_rows(const struct outline *outline, struct rows *rows, const struct topology *ids)
{
    struct gap parting = gap_at(outline->links, rows);
    struct link_survey links = survey_links(outline, rows, ids);

    if (parting.heads_links && gap_at(outline->nodes, rows).heads_nodes)
        return links.join_known_nodes ? FIT_YES : FIT_MAYBE;
    if (!links.join_known_nodes)
        return FIT_NO;

    struct node_survey nodes = survey_nodes(outline, rows, ids, links.width);
    int64_t all = outline->node_rows;
    bool is_parted_only_there = parting.lines && !parting.has_words && !nodes.has_gaps;

    if (is_parted_only_there && 2 * nodes.strangers > all && (parting.has_lone_hash || nodes.placed == all))
        return FIT_YES;
    if (4 * links.unlinked_nodes > all)
        return FIT_NO;
    if (nodes.of_another_width == all || 2 * nodes.of_another_kind > all)
        return FIT_YES;
    return nodes.placed == all && nodes.strangers ? FIT_MAYBE : FIT_NO;
}

static enum fit survey(struct outline *outline, struct rows *rows)
{
    struct position start = rows->next;
    struct topology ids = {0};
    enum fit fit = FIT_NO;

    if (find_outline(outline, rows, &ids))
        fit = outline->has_headings ? FIT_YES : fit_of_rows(outline, rows, &ids);
    rows->next = start;
    topology_free(&ids);
    return fit;
}

enum fit nodes_first_fit(struct rows *rows)
{
    struct outline outline;

    return rows_are_long_and_even(rows) ? FIT_NO : survey(&outline, rows);
}

/* Without a header, words after the id are a label, and numbers are coordinates of no known kind. */
static void note_unnamed(struct sketch *sketch, const struct rows *rows)
{
    enum { MOST_CELLS = 10 };
    const char *label = "";
    bool has_room_for_coordinates = rows->count > 3; /* unlike "1 Router 7" */

    for (size_t column = 1; column < rows->count && column < MOST_CELLS; column++)
        if (cell_is_number(rows->cells[column]) && (has_room_for_coordinates || !*label))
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
