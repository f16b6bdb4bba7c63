/* Watches for the run's first partition, so that the report can tell who was served during it. */
#ifndef ALGORITHMS_STORAGE_SHARED_PARTITION_H
#define ALGORITHMS_STORAGE_SHARED_PARTITION_H

#include <asynet/asynet.h>

/* As far as steps were taken during it. */
struct storage_partition {
    enum { PARTITION_NONE, PARTITION_LASTS, PARTITION_HEALED } phase;
    int first_note, end_note;
    asynet_id *side; /* of each node: its least member */
};

static const struct asynet_record partition_record =
    ASYNET_RECORD(struct storage_partition, ASYNET_FIELD(struct storage_partition, phase, ASYNET_INT),
                  ASYNET_FIELD(struct storage_partition, first_note, ASYNET_INT),
                  ASYNET_FIELD(struct storage_partition, end_note, ASYNET_INT),
                  ASYNET_PER_NODE(struct storage_partition, side, ASYNET_NODE));

const struct storage_partition *storage_partition(struct asynet_run *run);

/* A store's `observe`. */
void storage_observe(struct asynet_run *run);

#endif
