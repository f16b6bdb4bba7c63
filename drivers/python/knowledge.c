#include "drivers/python/knowledge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "engine/node/node.h"
#include "engine/values/document.h"
#include "engine/values/value_json.h"

static uint64_t hash_text(const char *text, uint64_t hash)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static uint64_t hash_node(const struct setup *setup, asynet_id node, uint64_t hash)
{
    const struct topology *topology = &setup->topology;

    hash = mix(mix(hash, (uint64_t)setup_uid(setup, node)), (uint64_t)setup_input(setup, node));
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        hash = mix(hash, 2 * (uint64_t)topology->head[arc] + topology_is_usable(topology, arc));
        if (setup->weighted)
            hash = XXH3_64bits_withSeed(&topology->weights[arc], sizeof(double), hash);
    }
    return hash_text(NAME_OF(topology, node), hash);
}

/* The chosen problem counts too, as it decides which states are mistakes. */
static void survey(struct knowledge *knowledge, const struct setup *setup)
{
    json_t *settings =
        value_to_json(setup->algorithm->settings, setup->settings, &setup->topology, ASYNET_NO_NODE);
    uint64_t hash =
        mix(mix((uintptr_t)setup->algorithm, (uintptr_t)setup->marking.problem), (uint64_t)setup->root);

    free(knowledge->settings);
    knowledge->settings = document_spell(settings);
    json_decref(settings);
    for (asynet_id node = 0; node < setup->topology.node_count; node++)
        hash = hash_node(setup, node, hash);
    knowledge->hash = hash_text(knowledge->settings, hash);
    knowledge->setup = setup->number;
}

uint64_t knowledge_hash(struct knowledge *knowledge, const struct setup *setup)
{
    if (knowledge->setup != setup->number)
        survey(knowledge, setup);
    return knowledge->hash;
}

struct told *knowledge_told(struct knowledge *knowledge, const struct interpreter *interpreter,
                            const struct setup *setup)
{
    if (knowledge->told_hash != knowledge_hash(knowledge, setup) || knowledge->worker != interpreter->count) {
        free(knowledge->told);
        knowledge->told = allocate((size_t)setup->topology.node_count, sizeof *knowledge->told);
        knowledge->told_hash = knowledge->hash;
        knowledge->worker = interpreter->count;
    }
    return knowledge->told;
}

static void write_name(const struct asynet_node *node, asynet_id id, const char *before, FILE *file)
{
    json_write_new(node_to_json(&node_setup(node)->topology, id), before, 0, file);
}

static void write_neighbours(const struct asynet_node *node, FILE *file)
{
    int degree = asynet_degree(node), senders = 0;

    fputs(",\"neighbours\":[", file);
    for (asynet_port port = 0; port < degree; port++)
        write_name(node, asynet_neighbour(node, port), port ? "," : "", file);
    fputs("],\"uids\":[", file);
    for (asynet_port port = 0; port < degree; port++)
        fprintf(file, "%s%" PRId64, port ? "," : "", asynet_neighbour_uid(node, port));
    fputs("],\"out\":[", file);
    for (asynet_port port = 0; port < degree; port++)
        if (asynet_can_send(node, port))
            fprintf(file, "%s%d", senders++ ? "," : "", port);
    putc(']', file);
}

static void write_weights(const struct asynet_node *node, FILE *file)
{
    fputs(",\"weights\":[", file);
    for (asynet_port port = 0; port < asynet_degree(node); port++)
        json_write_new(weight_to_json(asynet_weight(node, port)), port ? "," : "", 0, file);
    putc(']', file);
}

void knowledge_write(struct knowledge *knowledge, struct interpreter *interpreter,
                     const struct asynet_node *node)
{
    struct told *told = &knowledge_told(knowledge, interpreter, node_setup(node))[node->id];
    FILE *file = interpreter->request;

    fprintf(file, "\"node\":%d", node->id);
    if (told->knowledge)
        return;
    told->knowledge = true;
    write_name(node, node->id, ",\"knows\":{\"name\":", file);
    write_name(node, asynet_root(node), ",\"root\":", file);
    write_name(node, asynet_neighbour(node, asynet_successor(node)), ",\"successor\":", file);
    write_neighbours(node, file);
    if (node_setup(node)->weighted)
        write_weights(node, file);
    fprintf(file, ",\"uid\":%" PRId64 ",\"input\":%" PRId64 ",\"size\":%d,\"settings\":%s}", asynet_uid(node),
            asynet_input(node), asynet_network_size(node), knowledge->settings);
}
