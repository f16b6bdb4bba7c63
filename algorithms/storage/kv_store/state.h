/* What the key-value store shares with its checks. */
#ifndef ALGORITHMS_STORAGE_KV_STORE_STATE_H
#define ALGORITHMS_STORAGE_KV_STORE_STATE_H

#include "algorithms/storage/shared/checks.h"

enum { KV_QUERY, KV_VERSION, KV_STORE, KV_STORED, KV_CAUSAL_UPDATE, KV_UPDATE, KV_GOSSIP };

struct kv_settings {
    struct workload workload;
    enum kv_consistency { KV_LINEARIZABLE, KV_CAUSAL, KV_EVENTUAL } consistency;
    int64_t gossip_us;
};

extern const struct asynet_property kv_properties[];
extern const struct asynet_experiment kv_experiments[];

bool kv_is_settled(struct asynet_run *run);
void kv_measure(struct asynet_run *run);

#endif
