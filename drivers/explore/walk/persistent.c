#include "drivers/explore/walk/persistent.h"

#include <stdlib.h>
#include <string.h>

enum { LESSONS = 1 << 16 };

/* A newer one takes the place of an older. */
struct lesson {
    uint64_t node_print;
    struct footprint future;
};

#define FOR_EACH_IN_SET(node, set)                                                              \
    for (uint32_t left = (set), (node); left && ((node) = (uint32_t)__builtin_ctz(left), true); \
         left &= left - 1)

void situation_survey(struct situation *situation)
{
    const struct topology *topology = situation->topology;

    memset(situation->busy_senders, 0, (size_t)topology->node_count * sizeof *situation->busy_senders);
    for (const struct choice *choice = situation->choices; choice < situation->choices + situation->count;
         choice++)
        if (choice->kind == CHOOSE_DELIVERY)
            situation->busy_senders[choice->node] |= node_bit(topology_tail(topology, choice->index));
}

/* Links are FIFO, so a node gets a new choice only by a message on a link that is empty now. */
static uint32_t awaited_by(const struct situation *situation, uint32_t node, uint64_t sent_on)
{
    const struct topology *topology = situation->topology;
    uint32_t senders = 0;

    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
        if (sent_on & arc_bit(topology->reverse[arc]))
            senders |= node_bit(topology->head[arc]);
    return senders & ~situation->busy_senders[node];
}

static uint32_t rivals_by_checks(const struct situation *situation, const struct touch *touch,
                                 struct footprint future)
{
    uint32_t rivals = (touch->footprint.states_read | touch->footprint.senders_read) & future.changed;

    for (size_t i = 0; touch->arcs_read && i < situation->count; i++) {
        const struct choice *choice = &situation->choices[i];

        if (choice->kind == CHOOSE_DELIVERY && touch->arcs_read & arc_bit(choice->index))
            rivals |= node_bit(choice->node);
    }
    return footprint_reads(future, touch) ? rivals | future.readers : rivals;
}

uint32_t persistent_close(const struct situation *situation, uint32_t nodes, const struct touch *touch,
                          struct footprint future)
{
    nodes |= rivals_by_checks(situation, touch, future);
    for (uint32_t closed = 0; closed != nodes;) {
        uint32_t added = nodes & ~closed;

        closed = nodes;
        FOR_EACH_IN_SET (node, added)
            nodes |= awaited_by(situation, node, future.sent_on);
    }
    return nodes;
}

static uint64_t arcs_from(const struct topology *topology, asynet_id node)
{
    uint64_t arcs = 0;

    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++)
        arcs |= arc_bit(arc);
    return arcs;
}

void experience_add(struct experience *experience, const struct topology *topology, asynet_id node,
                    uint64_t node_print, struct footprint future)
{
    if (!experience->slots)
        experience->slots = allocate(LESSONS, sizeof *experience->slots);

    struct lesson *lesson = &experience->slots[node_print % LESSONS];
    struct footprint own = {future.sent_on & arcs_from(topology, node), future.changed & node_bit(node)};

    if (future.readers & node_bit(node))
        own = (struct footprint){own.sent_on, own.changed, node_bit(node), future.states_read,
                                 future.senders_read};
    if (lesson->node_print != node_print)
        *lesson = (struct lesson){node_print};
    footprint_add(&lesson->future, own);
}

void experience_free(struct experience *experience)
{
    free(experience->slots);
}

/* A state that is new may lead to anything. */
static struct footprint expect(const struct experience *experience, const struct topology *topology,
                               asynet_id node, uint64_t node_print)
{
    const struct lesson *lesson = experience->slots ? &experience->slots[node_print % LESSONS] : NULL;

    return lesson && lesson->node_print == node_print
               ? lesson->future
               : (struct footprint){arcs_from(topology, node), node_bit(node)};
}

asynet_id persistent_guess(const struct situation *situation, const struct experience *experience,
                           const uint64_t *node_prints)
{
    const struct topology *topology = situation->topology;
    uint32_t rivals[PERSISTENT_NODE_LIMIT], changers = 0, active = 0;
    int choices[PERSISTENT_NODE_LIMIT] = {0}, fewest = INT32_MAX;
    struct footprint future = {0};
    asynet_id best = situation->choices[0].node;

    for (size_t i = 0; i < situation->count; i++) {
        choices[situation->choices[i].node]++;
        active |= node_bit(situation->choices[i].node);
    }
    if (!(active & (active - 1)))
        return best;
    for (asynet_id node = 0; node < topology->node_count; node++)
        footprint_add(&future, expect(experience, topology, node, node_prints[node]));
    changers = future.changed & (future.states_read | future.senders_read);
    for (asynet_id node = 0; node < topology->node_count; node++)
        rivals[node] = awaited_by(situation, (uint32_t)node, future.sent_on) |
                       (changers & node_bit(node) ? future.readers : 0);
    FOR_EACH_IN_SET (first, active) {
        int size = 0;

        for (uint32_t nodes = node_bit((asynet_id)first), closed = 0; closed != nodes && size < fewest;) {
            int node = __builtin_ctz(nodes & ~closed);

            closed |= node_bit(node);
            nodes |= rivals[node];
            size += choices[node];
        }
        if (size < fewest) {
            fewest = size;
            best = (asynet_id)first;
        }
    }
    return best;
}
