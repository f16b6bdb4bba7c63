/* What is claimed and told of any multicast. */
#ifndef ALGORITHMS_ORDER_SHARED_MULTICAST_CHECKS_H
#define ALGORITHMS_ORDER_SHARED_MULTICAST_CHECKS_H

#include "algorithms/order/shared/multicast.h"
#include "algorithms/order/shared/table.h"

/* Integrity, and the facts `multicasts` and `one_order`. The checks below need it as the `.problem`. */
extern const struct asynet_checks multicast_problem;

void multicast_check_all_delivered(struct asynet_run *run); /* at the end */
void multicast_check_agreement(struct asynet_run *run);     /* at the end */

const struct member *multicast_member(const struct asynet_run *run, asynet_id id);
int64_t multicast_count(struct asynet_run *run);
const char *multicast_name(struct asynet_run *run, struct multicast_id id);

/* The name, as a witness: the copy that its sender sent to this node, if that has not arrived. */
const char *multicast_witness_missing(struct asynet_run *run, struct multicast_id id, asynet_id to);

/* The first line of a report: whether all was delivered, and in one order. Returns a node that shows why
 * not, or no node. */
asynet_id multicast_say_outcome(struct asynet_run *run);
void multicast_say_orders(struct asynet_run *run, asynet_id notable);

#endif
