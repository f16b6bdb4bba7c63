/* The checks of causal-multicast. They know nothing of its vectors: they follow what was delivered. */
#ifndef ALGORITHMS_ORDER_CAUSAL_MULTICAST_STATE_H
#define ALGORITHMS_ORDER_CAUSAL_MULTICAST_STATE_H

#include "algorithms/order/shared/multicast.h"

extern const struct asynet_property causal_multicast_properties[];
void causal_multicast_measure(struct asynet_run *run);
void causal_multicast_report(struct asynet_run *run);

#endif
