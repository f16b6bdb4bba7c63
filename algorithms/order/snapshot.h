/* The bank that `snapshot` records, as its checks see it. */
#ifndef ALGORITHMS_ORDER_SNAPSHOT_H
#define ALGORITHMS_ORDER_SNAPSHOT_H

#include "algorithms/order/shared/table.h"

struct bank_settings {
    int64_t balance;
    int32_t transfers;
    int64_t pause_us, record_at_us;
};

struct account {
    int64_t balance;
    int32_t transfers;
};

struct transfer {
    int64_t amount;
};

/* The money in one node's share of the snapshot. */
struct share {
    int64_t balance, in_flight;
};

struct share bank_share(const struct asynet_cut *cut);

extern const struct asynet_property bank_properties[];
void bank_measure(struct asynet_run *run);
void bank_report(struct asynet_run *run);

#endif
