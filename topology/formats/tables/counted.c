/* The way of textbooks and programming contests: "4 3" says that 3 links among 4 nodes follow. The two counts
 * may have a row each, or the first may stand alone, and a row for each node may come before the links. */
#include <stdlib.h>

#include "topology/formats/attributes.h"
#include "topology/formats/recognize.h"
#include "topology/formats/tables/counts.h"
#include "topology/graph.h"

static void add_row_as_link(struct topology *graph, const struct rows *rows)
{
    struct failure bad_name;
    int32_t from = topology_add_node(graph, rows->cells[0], &bad_name);
    int32_t to = topology_add_node(graph, rows_cell(rows, 1), &bad_name);

    if (from >= 0 && to >= 0)
        PUSH(graph->links, (struct link){from, to});
}

/* Whether the counts would leave nodes without a link, while as a link they make a connected graph. */
static bool serves_better_as_a_link(const struct counts *counts, const struct rows *table)
{
    struct rows rows = {counts->after, table->separators};
    struct topology graph = {0};
    int32_t components;

    while (rows_next(&rows))
        add_row_as_link(&graph, &rows);

    bool leaves_nodes_out = graph.node_count < counts->nodes;

    rows.next = counts->before;
    rows_next(&rows);
    add_row_as_link(&graph, &rows);
    topology_finish(&graph);

    int32_t *labels = graph_components(&graph, NULL, NULL);

    graph_largest_component(&graph, labels, &components);
    free(labels);
    topology_free(&graph);
    rows_free(&rows);
    return leaves_nodes_out && components == 1;
}

/* The first link of a short list often equals its counts by chance. */
static bool may_match_by_chance(const struct counts *counts, const struct rows *rows)
{
    if (counts->links <= 1 || counts->third != UNCOUNTED)
        return true;
    return counts->rows <= ROWS_SAMPLED && serves_better_as_a_link(counts, rows);
}

/* The counts' row could be a link as well, so only the rest can tell. */
static enum fit fit_of_doubtful_row(const struct counts *counts, const struct rows *rows)
{
    bool ends_are_names = counts->lowest < 0;
    bool fills_range = counts_cover_numbers(counts) && 2 * (counts->highest + 1) >= counts->nodes;

    if (fills_range && (counts->closing_row || counts_match_metis(counts)))
        return FIT_YES;
    if (fills_range && counts_match_links_both_ways(counts))
        return counts->links > 1 && counts->third == UNCOUNTED ? FIT_YES : FIT_MAYBE;
    if (counts_match_links(counts) && (fills_range || ends_are_names))
        return may_match_by_chance(counts, rows) ? FIT_MAYBE : FIT_YES;
    if (counts_match_links(counts))
        return counts->third == UNCOUNTED && counts_cover_numbers(counts) ? FIT_MAYBE : FIT_NO;

    /* The links may have been miscounted, if the nodes are right and could be connected. */
    bool nodes_are_right = fills_range && counts->highest + 1 >= counts->nodes;

    return nodes_are_right && counts->links >= counts->nodes - 1 && counts->third == UNCOUNTED ? FIT_MAYBE
                                                                                               : FIT_NO;
}

enum fit counted_fit(struct rows *rows)
{
    struct counts counts;

    if (!counts_find(&counts, rows, false))
        return FIT_NO;
    if (counts.could_be_a_link)
        return fit_of_doubtful_row(&counts, rows);

    bool links_match = counts_match_links(&counts) || counts_match_links_both_ways(&counts);

    /* Three numbers may be the one link that has a weight. */
    if (counts.third != UNCOUNTED)
        return links_match && (counts_cover_numbers(&counts) || counts.lowest < 0) ? FIT_YES : FIT_NO;
    if (links_match || counts_match_nodes_and_links(&counts) || counts_match_metis(&counts))
        return FIT_YES;
    return counts.links == UNCOUNTED || counts_cover_numbers(&counts) ? FIT_YES : FIT_NO;
}

static bool read_links(struct sketch *sketch, struct rows *rows, const struct counts *counts,
                       struct failure *failure)
{
    if (!read_edge_list(sketch, rows, failure))
        return false;

    int64_t listed = (int64_t)sketch->graph.links.count;

    sketch->line = counts->line;
    return counts->links == UNCOUNTED || counts->links == listed || counts_match_links_both_ways(counts) ||
           REFUSE(failure, "this row counts %s, but %s follow", show_count(counts->links, "link").text,
                  show_number(listed).text);
}

static bool read_nodes_and_links(struct sketch *sketch, struct rows *rows, struct counts *counts,
                                 struct failure *failure)
{
    if (!read_node_rows(sketch, rows, counts->nodes, failure))
        return false;
    if (counts->has_second_count && rows_next(rows)) {
        counts->links = cell_count(rows->cells[0]);
        counts->line = rows->next.line;
    }
    return read_links(sketch, rows, counts, failure) && sketch_check_declared(sketch, failure);
}

static bool read_links_alone(struct sketch *sketch, struct rows *rows, const struct counts *counts,
                             struct failure *failure)
{
    if (counts_cover_numbers(counts) &&
        !sketch_number_nodes(sketch, counts->lowest > 0, counts->nodes, failure))
        return false;
    if (!read_links(sketch, rows, counts, failure))
        return false;
    return counts->nodes == UNCOUNTED || counts->nodes == sketch->graph.node_count ||
           REFUSE(failure, "this row counts %s, but the links name %s",
                  show_count(counts->nodes, "node").text, show_number(sketch->graph.node_count).text);
}

bool read_counted(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    struct counts counts;

    if (!counts_find(&counts, rows, true))
        return REFUSE(failure, "the first row should count the nodes and the links, as in 4 3");
    if (counts_match_metis(&counts))
        return refuse_foreign_format("a METIS graph", failure);
    if (counts.third != UNCOUNTED)
        sketch_ignore(sketch, "the number after the counts");
    rows->next = counts.after;
    rows->end = counts.closing_row;
    sketch->line = counts.line;
    if (counts_match_nodes_and_links(&counts))
        return read_nodes_and_links(sketch, rows, &counts, failure);
    if (counts.links == UNCOUNTED && !counts_cover_numbers(&counts) && nodes_first_fit(rows) >= FIT_MAYBE)
        return read_nodes_first(sketch, rows, failure);
    return read_links_alone(sketch, rows, &counts, failure);
}
