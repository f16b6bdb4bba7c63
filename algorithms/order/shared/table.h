/* The table that ends each of this family's reports, with a row for each node. */
#ifndef ALGORITHMS_ORDER_SHARED_TABLE_H
#define ALGORITHMS_ORDER_SHARED_TABLE_H

#include <asynet/asynet.h>

/* "a#2": the second event or multicast of node a. */
const char *order_label(struct asynet_run *run, asynet_id id, int number);

/* Prints a row for each of the first nodes, and for `notable`, unless that is no node. */
void order_table(struct asynet_run *run, const char *heading, asynet_id notable,
                 const char *(*row)(struct asynet_run *run, asynet_id id));

/* Adds a word to a row, or an ellipsis if the word does not fit. Returns whether it did fit. */
bool order_extend_row(struct asynet_run *run, const char **row, const char *word);

#endif
