#include "engine/scenario/setup.h"

#include <math.h>
#include <stdlib.h>

const char *const net_names[] = {"auto", "netns", "udp", "sim", "hosts", NULL};
const char *const shaper_names[] = {"auto", "netem", "builtin", NULL};
const char *const synchronizer_names[] = {"markers", "alpha", "beta", NULL};
const char *const strategy_names[] = {"loyal", "silent", "random", "two-faced", "always", NULL};

void setup_free(struct setup *setup)
{
    if (setup->algorithm)
        value_free(setup->algorithm->settings, setup->settings, setup_extent(setup));
    topology_free(&setup->topology);
    link_table_free(&setup->links);
    free(setup->ring_ports);
    free(setup->assignments.at);
    free(setup->faults.at);
    arena_free(&setup->arena);
}

bool setup_repairs(const struct setup *setup)
{
    const struct asynet_field *repair = setup->algorithm->model.tolerates & ASYNET_CRASHES_IF_REPAIR
                                            ? record_find(setup->algorithm->settings, "repair")
                                            : NULL;

    return repair && field_is_scalar(repair) &&
           item_read(repair, (const char *)setup->settings + repair->offset);
}

int64_t setup_uid(const struct setup *setup, asynet_id node)
{
    return setup->uids ? setup->uids[node] : node;
}

int64_t setup_input(const struct setup *setup, asynet_id node)
{
    struct random random = random_stream(setup->seed, STREAM_INPUTS, (uint64_t)node);

    return setup->inputs ? setup->inputs[node]
                         : random_below(&random, most(setup->algorithm->inputs_below, 1));
}

int64_t setup_clock(const struct setup *setup, asynet_id node, int64_t time_us)
{
    const struct node_fault *node_fault = setup->node_faults ? &setup->node_faults[node] : NULL;

    return node_fault
               ? time_us + node_fault->offset_us + llround((double)time_us * node_fault->drift_ppm / 1e6)
               : time_us;
}
