/* The way of textbooks and programming contests: "4 3" says that 3 links among 4 nodes follow. The two counts
 * may have a row each, or the first may stand alone, and a row for each node may come before the links. */
#include <stdlib.h>

#include "base/numbers.h"
#include "topology/formats/recognize.h"
#include "topology/formats/tables/tables.h"

struct counts {
    int64_t nodes, links; /* or -1 */
    int line;
    struct position after;
    bool could_be_a_link; /* their row is as wide as the next */

    /* Of the rows that follow. */
    int64_t rows, cells;
    int64_t rows_before_count; /* up to one that holds a lone number, or -1 */
    int64_t lowest, highest;   /* among their first two cells; -1 if those are not all numbers */
    bool lists_nodes;
};

static bool take_counts(struct counts *counts, struct rows *rows)
{
    for (int titles = 0; rows_next(rows) && rows->count == 1 && cell_count(rows->cells[0]) < 0;)
        if (++titles > TITLE_ROWS)
            return false;

    size_t width = rows->count;

    /* Matrix Market's "4 4 3" is often seen without its banner. */
    if (!width || width > 3 || (width == 3 && cell_count(rows->cells[0]) != cell_count(rows->cells[1])))
        return false;
    *counts = (struct counts){cell_count(rows->cells[0]), width > 1 ? cell_count(rows->cells[width - 1]) : -1,
                              rows->next.line, rows->next};
    if (counts->nodes < 1 || (width > 1 && counts->links < 0))
        return false;
    if (rows_next(rows) && width == 1 && rows->count == 1 && cell_count(rows->cells[0]) > 1) {
        counts->links = cell_count(rows->cells[0]);
        counts->after = rows->next;
    }
    counts->could_be_a_link = width > 1 && (rows->count == width || !rows->count);
    return true;
}

static void measure_rest(struct counts *counts, struct rows *rows)
{
    bool numbered = true;

    counts->rows_before_count = counts->highest = -1;
    counts->lowest = NEVER;
    for (rows->next = counts->after; rows_next(rows); counts->rows++) {
        counts->cells += (int64_t)rows->count;
        if (rows->count == 1 && counts->rows == counts->nodes && counts->links < 0)
            counts->rows_before_count = counts->rows;
        if (row_names_link_columns(rows) && !counts->rows) {
            counts->rows--;
            continue;
        }
        for (size_t end = 0; end < 2; end++) {
            int64_t number = cell_count(rows_cell(rows, end));

            numbered &= number >= 0;
            counts->lowest = least(counts->lowest, number);
            counts->highest = most(counts->highest, number);
        }
    }
    if (!numbered || !counts->rows)
        counts->lowest = counts->highest = -1;
    counts->lists_nodes = counts->rows_before_count >= 0 ||
                          (counts->links >= 0 && counts->rows == counts->nodes + counts->links);
}

/* Whether they number the nodes from 0 or from 1, and not beyond the count. */
static bool are_in_range(const struct counts *counts)
{
    return counts->lowest >= 0 && counts->highest < counts->nodes + (counts->lowest > 0);
}

static bool is_metis(const struct counts *counts)
{
    return counts->rows == counts->nodes && counts->rows != counts->links &&
           counts->cells == 2 * counts->links;
}

static bool survey(struct counts *counts, struct rows *rows)
{
    struct position start = rows->next;
    bool found = take_counts(counts, rows);

    if (found)
        measure_rest(counts, rows);
    rows->next = start;
    if (!found)
        return false;

    /* Some give the links first, or only the links. */
    struct counts swapped = *counts;

    swapped.nodes = counts->links;
    swapped.links = counts->nodes;
    if (counts->rows != counts->links && counts->rows == swapped.links && !counts->lists_nodes &&
        !is_metis(counts) &&
        (counts->links < 0 ? !are_in_range(counts) || counts->highest + 1 < counts->nodes
                           : are_in_range(&swapped) && !counts->could_be_a_link))
        *counts = swapped;
    return true;
}

enum fit counted_fit(struct rows *rows)
{
    struct counts counts;

    if (!survey(&counts, rows))
        return FIT_NO;
    if (!counts.could_be_a_link)
        return counts.links < 0 || counts.rows == counts.links || counts.lists_nodes || is_metis(&counts) ||
                       are_in_range(&counts)
                   ? FIT_YES
                   : FIT_NO;

    bool fills_range = are_in_range(&counts) && 2 * counts.highest + 2 >= counts.nodes;

    if (counts.rows == counts.links)
        return counts.rows && (fills_range || counts.lowest < 0) ? FIT_YES : FIT_MAYBE;
    return is_metis(&counts) && fills_range                                                        ? FIT_YES
           : fills_range && counts.highest + 1 >= counts.nodes && counts.links >= counts.nodes - 1 ? FIT_MAYBE
                                                                                                   : FIT_NO;
}

static bool read_links(struct sketch *sketch, struct rows *rows, const struct counts *counts,
                       struct failure *failure)
{
    if (!read_edge_list(sketch, rows, failure))
        return false;
    sketch->line = counts->line;
    if (counts->links >= 0 && counts->links != (int64_t)sketch->graph.links.count)
        return REFUSE(failure, "this row counts %s, but %s follow", show_count(counts->links, "link").text,
                      show_number((int64_t)sketch->graph.links.count).text);
    if (counts->lists_nodes)
        return sketch_check_declared(sketch, failure);
    return counts->nodes < 0 || counts->nodes == sketch->graph.node_count ||
           REFUSE(failure, "this row counts %s, but the links name %s",
                  show_count(counts->nodes, "node").text, show_number(sketch->graph.node_count).text);
}

bool read_counted(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    struct counts counts;

    if (!survey(&counts, rows))
        return REFUSE(failure, "the first row should count the nodes and the links, as in 4 3");
    if (is_metis(&counts))
        return refuse_foreign_format("a METIS graph", failure);
    rows->next = counts.after;
    sketch->line = counts.line;
    if (counts.lists_nodes && !read_node_rows(sketch, rows, counts.nodes, failure))
        return false;
    if (counts.rows_before_count >= 0 && rows_next(rows)) {
        counts.links = cell_count(rows->cells[0]);
        counts.line = rows->next.line;
    }
    if (!counts.lists_nodes && are_in_range(&counts) &&
        !sketch_number_nodes(sketch, counts.lowest > 0, counts.nodes, failure))
        return false;
    if (!counts.lists_nodes && counts.links < 0 && nodes_first_fit(rows) != FIT_NO && !are_in_range(&counts))
        return read_nodes_first(sketch, rows, failure);
    return read_links(sketch, rows, &counts, failure);
}
