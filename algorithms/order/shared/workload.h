/* What this family's workloads share. */
#ifndef ALGORITHMS_ORDER_SHARED_WORKLOAD_H
#define ALGORITHMS_ORDER_SHARED_WORKLOAD_H

#include <asynet/asynet.h>

#define ORDER_LONGEST_PAUSE (3600000 * ASYNET_MS)

asynet_port order_random_port(struct asynet_node *node); /* one that it can send on; none for a lone node */

#endif
