#include "drivers/explore/walk/persistent/persistent.h"

#include <string.h>

void situation_init(struct situation *situation, const struct topology *topology,
                    const struct choice *choices, size_t count)
{
    situation->topology = topology;
    situation->active = situation->followed = 0;
    situation->touch = (struct touch){0};
    memset(situation->busy_senders, 0, sizeof situation->busy_senders);
    memset(situation->choices, 0, sizeof situation->choices);
    for (const struct choice *choice = choices; choice < choices + count; choice++) {
        situation->active |= node_bit(choice->node);
        situation->choices[choice->node]++;
        if (choice->kind == CHOOSE_DELIVERY)
            situation->busy_senders[choice->node] |= node_bit(topology_tail(topology, choice->index));
    }
}

/* The others that can send to this node, while these stand still. Links are FIFO, so only a message on a link
 * that is empty now gives it a new choice. */
static uint32_t rival_senders(const struct situation *situation, uint64_t node, uint32_t nodes)
{
    const struct topology *topology = situation->topology;
    const struct future *future = &situation->future;
    uint32_t rivals = 0;

    for (int32_t out = topology->first_arc[node]; out < topology->first_arc[node + 1]; out++) {
        int32_t in = topology->reverse[out];

        if (future->footprint.sent_on & arc_bit(in) && !(future->send_needs[in & 63] & (nodes | rivals)))
            rivals |= node_bit(topology->head[out]) & ~situation->busy_senders[node];
    }
    return rivals;
}

/* Those that can change what the checks of the followed choices have read. */
static uint32_t rival_changers(const struct situation *situation)
{
    const struct topology *topology = situation->topology;
    const struct touch *touch = &situation->touch;
    uint32_t rivals =
        (touch->footprint.states_read | touch->footprint.senders_read) & situation->future.footprint.changed;

    for (int32_t arc = 0; touch->arcs_read && arc < topology_arc_count(topology); arc++)
        if (touch->arcs_read & arc_bit(arc) &&
            situation->busy_senders[topology->head[arc]] & node_bit(topology_tail(topology, arc)))
            rivals |= node_bit(topology->head[arc]);
    return rivals;
}

/* Those whose checks can read what these nodes change, while these stand still. */
static uint32_t rival_readers(const struct situation *situation, uint32_t nodes)
{
    const struct future *future = &situation->future;
    struct touch touch = situation->touch;
    uint32_t rivals = 0;

    touch.footprint.changed |= nodes & situation->active & ~situation->followed & future->footprint.changed;
    if (!footprint_reads(future->footprint, &touch))
        return 0;
    FOR_EACH_IN_SET (reader, future->footprint.readers)
        if (!(future->read_needs[reader] & (nodes | rivals)))
            rivals |= node_bit((asynet_id)reader);
    return rivals;
}

/* Adds nodes until no other can interfere. */
static uint32_t close_set(const struct situation *situation, uint32_t nodes)
{
    for (uint32_t closed = 0; closed != nodes;) {
        FOR_EACH_IN_SET (node, nodes & ~closed) {
            closed |= node_bit((asynet_id)node);
            nodes |= rival_senders(situation, node, nodes);
        }
        if (closed == nodes)
            nodes |= rival_readers(situation, nodes);
    }
    return nodes;
}

static int count_choices(const struct situation *situation, uint32_t nodes)
{
    int count = 0;

    FOR_EACH_IN_SET (node, nodes)
        count += situation->choices[node];
    return count;
}

asynet_id persistent_choose(const struct situation *situation, uint32_t *left)
{
    uint32_t changers = rival_changers(situation);
    int fewest = INT32_MAX;
    asynet_id best = ASYNET_NO_NODE;

    FOR_EACH_IN_SET (node, situation->active) {
        uint32_t nodes = close_set(situation, node_bit((asynet_id)node) | changers) & situation->active &
                         ~situation->followed;
        int count = count_choices(situation, nodes);

        if (count < fewest) {
            fewest = count;
            best = (asynet_id)node;
            *left = nodes;
        }
        if (fewest <= !situation->followed)
            break;
    }
    return best;
}
