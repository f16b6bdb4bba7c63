/* What total-order-multicast shows to its checks. */
#ifndef ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_STATE_H
#define ALGORITHMS_ORDER_TOTAL_ORDER_MULTICAST_STATE_H

#include "algorithms/order/shared/multicast.h"

struct total_order_settings {
    struct workload workload;
    enum { BY_AGREEMENT, BY_SEQUENCER } by;
};

extern const struct asynet_property total_order_properties[];
void total_order_measure(struct asynet_run *run);
void total_order_report(struct asynet_run *run);

#endif
