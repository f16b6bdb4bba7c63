/* Keeps a long hold-back queue quick. It is no part of the algorithm: queue.c says what these do. */
#ifndef ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_INDEX_H
#define ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_INDEX_H

#include "algorithms/order/total_order_multicast/state.h"

/* After each entry that the queue gains. The index comes into use when that has grown long. */
void index_add(struct state *state, struct entry *entry);
bool index_is_used(const struct state *state);

/* Only while it is used. */
void index_rank(struct state *state, const struct entry *entry); /* by its new priority */
struct entry *index_find(struct state *state, struct multicast_id id);
struct entry *index_head(struct state *state);
void index_remove(struct state *state, struct entry *entry);
void index_close_gaps(struct state *state);

#endif
