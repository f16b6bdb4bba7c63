#include "drivers/explore/walk/persistent/experience.h"

enum { LESSONS = 1 << 16 };

/* A newer one takes the place of an older. Needs are only of nodes, and 0 for what never happened. */
struct lesson {
    uint64_t key;
    uint32_t needs; /* of a send on one arc, or of one node's reading */
    uint32_t changed, states_read, senders_read;
};

struct experience {
    struct lesson lessons[LESSONS];
};

struct experience *experience_create(void)
{
    return allocate(1, sizeof(struct experience));
}

static bool is_empty(const struct situation *situation, asynet_id from, int32_t arc)
{
    return !(situation->busy_senders[situation->topology->head[arc]] & node_bit(from));
}

static uint64_t key_of_arc(const struct situation *situation, const uint64_t *node_prints, asynet_id from,
                           int32_t arc)
{
    return mix(node_prints[from] + node_prints[situation->topology->head[arc]], (uint64_t)arc);
}

void experience_learn(struct experience *experience, const struct situation *situation,
                      const uint64_t *node_prints)
{
    const struct topology *topology = situation->topology;
    const struct future *future = &situation->future;
    const struct footprint *footprint = &future->footprint;

    for (asynet_id node = 0; node < topology->node_count; node++) {
        experience->lessons[node_prints[node] % LESSONS] = (struct lesson){
            node_prints[node], footprint->readers & node_bit(node) ? (uint32_t)future->read_needs[node] : 0,
            footprint->changed & node_bit(node), footprint->states_read, footprint->senders_read};
        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            if (!is_empty(situation, node, arc))
                continue;

            uint64_t key = key_of_arc(situation, node_prints, node, arc);

            experience->lessons[key % LESSONS] = (struct lesson){
                key, footprint->sent_on & arc_bit(arc) ? (uint32_t)future->send_needs[arc & 63] : 0};
        }
    }
}

/* With none, the node may do anything, and needs no other for it. */
static struct lesson recall(const struct experience *experience, uint64_t key, asynet_id node)
{
    const struct lesson *lesson = &experience->lessons[key % LESSONS];

    return lesson->key == key ? *lesson : (struct lesson){key, node_bit(node), node_bit(node)};
}

void experience_foresee(const struct experience *experience, struct situation *situation,
                        const uint64_t *node_prints)
{
    const struct topology *topology = situation->topology;
    struct future *future = &situation->future;

    for (asynet_id node = 0; node < topology->node_count; node++) {
        struct lesson lesson = recall(experience, node_prints[node], node);

        future->footprint.changed |= lesson.changed;
        future->read_needs[node] = lesson.needs;
        if (lesson.needs)
            footprint_add(&future->footprint,
                          (struct footprint){0, 0, node_bit(node), lesson.states_read, lesson.senders_read});
        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            uint32_t needs =
                is_empty(situation, node, arc)
                    ? recall(experience, key_of_arc(situation, node_prints, node, arc), node).needs
                    : 0;

            if (needs) {
                future->footprint.sent_on |= arc_bit(arc);
                future->send_needs[arc & 63] = needs;
            }
        }
    }
}
