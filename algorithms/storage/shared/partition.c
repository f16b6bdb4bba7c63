#include "algorithms/storage/shared/partition.h"

#include <string.h>

enum { EDGES_PER_STEP = 64 }; /* that looking for a partition may cost */

const struct storage_partition *storage_partition(struct asynet_run *run)
{
    return asynet_memory(run, &partition_record);
}

static bool is_split(const struct asynet_run *run, const asynet_id *sides)
{
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += sides[id] == id;
    return count > 1;
}

void storage_observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);

    if (asynet_has_exact_time(run) || step->number % (1 + asynet_edges(run) / EDGES_PER_STEP))
        return;

    struct storage_partition *partition = asynet_memory(run, &partition_record);

    if (partition->phase == PARTITION_HEALED)
        return;

    const asynet_id *sides = asynet_components(run);

    if (partition->phase == PARTITION_NONE && is_split(run, sides)) {
        *partition =
            (struct storage_partition){PARTITION_LASTS, step->first_note, INT32_MAX, partition->side};
        memcpy(partition->side, sides, (size_t)asynet_nodes(run) * sizeof *sides);
    } else if (partition->phase == PARTITION_LASTS && !is_split(run, sides)) {
        partition->phase = PARTITION_HEALED;
        partition->end_note = step->first_note;
    }
}
