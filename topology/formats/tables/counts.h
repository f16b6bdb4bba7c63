/* The counts that begin a table, and how they compare with the rows after them. */
#ifndef TOPOLOGY_FORMATS_TABLES_COUNTS_H
#define TOPOLOGY_FORMATS_TABLES_COUNTS_H

#include "topology/formats/tables/tables.h"

enum { UNCOUNTED = -1 };

struct counts {
    int64_t nodes, links; /* one of them may be UNCOUNTED */
    int64_t third;        /* a further number in their row, such as a node to start from; or UNCOUNTED */
    int line;
    struct position before, after;
    bool could_be_a_link; /* their row is as wide as the next */

    /* Of the rows that follow. */
    int64_t rows, cells;
    int64_t lowest, highest; /* among their first two cells; -1 if those are not all whole numbers */
    const char *closing_row; /* a last "0 0" that the rest leave out, or NULL */
    bool has_second_count;   /* of the links, after a row for each node */
    bool links_are_mutual;   /* for each row "a b" there is a "b a" */
    bool lists_are_mutual;   /* row i holds j whenever row j holds i */
};

/* False if the table begins with no counts. Unless `thorough`, it also gives up on what are surely links. The
 * rows stay where they were. */
bool counts_find(struct counts *counts, struct rows *rows, bool thorough);

/* The rows number the nodes from 0 or from 1, and not beyond the count. */
bool counts_cover_numbers(const struct counts *counts);
bool counts_match_links(const struct counts *counts);
bool counts_match_links_both_ways(const struct counts *counts);
bool counts_match_nodes_and_links(const struct counts *counts);
/* METIS has a row for each node, which holds only its neighbours. */
bool counts_match_metis(const struct counts *counts);

#endif
