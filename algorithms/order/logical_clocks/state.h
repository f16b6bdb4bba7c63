/* What logical-clocks shows to its checks. */
#ifndef ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H
#define ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H

#include "algorithms/order/shared/table.h"

/* Every event is a note of one of these types, and its body is its stamps. */
enum { LOCAL_EVENT, SEND_EVENT, RECEIVE_EVENT };

struct stamps {
    int32_t lamport;
    int32_t *vector;
};

extern const struct asynet_property logical_clocks_properties[];
void logical_clocks_measure(struct asynet_run *run);
void logical_clocks_report(struct asynet_run *run);

#endif
