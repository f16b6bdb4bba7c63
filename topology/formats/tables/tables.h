/* The shapes that a table of rows can give a graph. Small tables can be read in several ways, so each shape
 * says how well the rows fit it. Such a question leaves the rows where they were. */
#ifndef TOPOLOGY_FORMATS_TABLES_TABLES_H
#define TOPOLOGY_FORMATS_TABLES_TABLES_H

#include "topology/formats/sketch.h"
#include "topology/formats/tables/rows.h"

enum { ROWS_SAMPLED = 40, TITLE_ROWS = 10 };

enum fit {
    FIT_NO,
    FIT_IF_TOLD, /* the rows can be read so, but nobody would expect it */
    FIT_MAYBE,   /* they are read as links, with a word of doubt */
    FIT_YES,
};

const char *choose_separators(const char *text);

/* A row for each link. */
bool row_names_link_columns(const struct rows *rows);
bool read_edge_list(struct sketch *sketch, struct rows *rows, struct failure *failure);
/* The line of a first row such as "u v w" or "parent,child", whose words are the ends of no other link; or 0.
 */
int find_unknown_heading(struct sketch *sketch, const struct rows *rows);
/* For links that were read without a header. Any other heading shows as a link that touches no other. */
void doubt_first_row(struct sketch *sketch);
bool check_bare_names(struct sketch *sketch, struct failure *failure);

/* A row and a column for each node. */
enum fit matrix_fit(struct rows *rows);
bool read_matrix(struct sketch *sketch, struct rows *rows, struct failure *failure);

/* The numbers of nodes and of links, perhaps the nodes, and then the links. */
enum fit counted_fit(struct rows *rows);
bool read_counted(struct sketch *sketch, struct rows *rows, struct failure *failure);

/* A row for each node, and then one for each link. */
enum fit nodes_first_fit(struct rows *rows);
bool read_nodes_first(struct sketch *sketch, struct rows *rows, struct failure *failure);
bool read_node_rows(struct sketch *sketch, struct rows *rows, int64_t count, struct failure *failure);

/* A row for each node, with its neighbours. */
enum fit adjacency_fit(struct rows *rows);
bool read_adjacency(struct sketch *sketch, struct rows *rows, struct failure *failure);

#endif
