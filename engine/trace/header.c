#include "engine/trace/header.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "engine/node/layers/layer.h"
#include "engine/node/stable.h"
#include "engine/run/result.h"
#include "engine/scenario/faults/node_faults.h"
#include "engine/scenario/settings.h"
#include "engine/values/looks.h"
#include "engine/values/value_json.h"

static const char *const layout_names[] = {"free", "circle", "grid", "tree", "map", NULL};

static json_t *describe_node(const struct setup *setup, asynet_id node)
{
    const struct node_fault *node_fault =
        setup->node_faults ? &setup->node_faults[node] : &(struct node_fault){0};
    json_t *json = json_pack("{so sI}", "name", node_to_json(&setup->topology, node), "uid",
                             (json_int_t)setup_uid(setup, node));

    if (setup->algorithm->inputs_below)
        json_object_set_new(json, "input", json_integer(setup_input(setup, node)));
    if (node_fault->offset_us || node_fault->drift_ppm != 0)
        json_object_set_new(json, "clock",
                            json_sprintf("offset=%" PRId64 "us,drift=%.17gppm", node_fault->offset_us,
                                         node_fault->drift_ppm));
    if (node_fault->strategy != LOYAL)
        json_object_set_new(json, "byzantine",
                            node_fault->strategy == ALWAYS
                                ? json_sprintf("always=%" PRId64, node_fault->lie)
                                : json_string(strategy_names[node_fault->strategy]));
    if (setup->topology.layout == LAYOUT_MAP)
        json_object_update_new(json, json_pack("{sf sf}", "latitude", setup->topology.places[node].latitude,
                                               "longitude", setup->topology.places[node].longitude));
    return json;
}

static json_t *describe_choices(const struct setup *setup)
{
    json_t *assignments = json_array(), *faults = json_array();

    for (size_t i = 0; i < setup->assignments.count; i++)
        json_array_append_new(assignments, text_to_json(setup->assignments.at[i]));
    for (size_t i = 0; i < setup->faults.count; i++)
        json_array_append_new(faults, text_to_json(setup->faults.at[i].text));

    /* clang-format off */
    return json_pack(
        "{ss si ss so so* ss ss ss sI sb s{so sb ss si} so so so so so* so so}",
        "asynet", "trace",
        "format", TRACE_FORMAT,
        "version", ASYNET_VERSION,
        "algorithm", text_to_json(setup->algorithm->name),
        "source", setup->source ? text_to_json(setup->source) : NULL,
        "net", net_names[setup->net],
        "shaper", shaper_names[setup->shaper],
        "channel", setup->raw ? "raw" : "reliable",
        "seed", (json_int_t)setup->seed,
        "explored", setup->explored,
        "topology",
            "name", text_to_json(setup->topology_name),
            "directed", setup->topology.directed,
            "layout", layout_names[setup->topology.layout],
            "columns", setup->topology.columns,
        "root", node_to_json(&setup->topology, setup->root),
        "set", assignments,
        "at", faults,
        "round_time_ms", setup->round_time_us ? milliseconds_to_json(setup->round_time_us) : json_null(),
        "step_time_ms", setup->step_time_us ? milliseconds_to_json(setup->step_time_us) : NULL,
        "snapshot_ms", milliseconds_to_json(setup->snapshot_us),
        "until_ms", milliseconds_to_json(setup->until_us));
    /* clang-format on */
}

static const char *const bound_keys[COSTS] = {"max_messages", "max_rounds"};

static json_t *describe_marking(const struct marking *marking)
{
    json_t *json = json_pack("{ss*}", "problem", marking->problem ? marking->problem->name : NULL);

    for (enum cost cost = 0; cost < COSTS; cost++)
        if (marking->bounds[cost])
            json_object_set_new(json, bound_keys[cost], text_to_json(marking->bounds[cost]));
    if (marking->file.path)
        json_object_set_new(json, "checks", text_to_json(marking->file.path));
    return json;
}

/* Of the layers that the run uses. */
static json_t *describe_layers(const struct setup *setup)
{
    json_t *messages = json_array(), *timers = json_array();

    FOR_EACH_USED_LAYER (layer, setup) {
        for (const struct asynet_message_type *type = layer->messages; type && type->name; type++)
            json_array_append_new(messages, json_string(type->name));
        for (const struct asynet_timer_type *type = layer->timers; type && type->name; type++)
            json_array_append_new(timers, json_string(type->name));
    }
    return json_pack("{so so}", "messages", messages, "timers", timers);
}

json_t *header_describe_looks(const struct setup *setup)
{
    json_t *looks = looks_to_json(setup->algorithm->state);

    json_object_set_new(looks, "scales", looks_scales(setup->algorithm, setup->settings));
    json_object_set_new(looks, "stable", stable_names(setup));
    if (setup->weighted)
        json_object_set_new(looks, "weighted", json_true());
    return looks;
}

void header_write(const struct setup *setup, FILE *file)
{
    const struct topology *topology = &setup->topology;
    json_t *choices = describe_choices(setup);

    json_object_update_new(choices, describe_marking(&setup->marking));
    if (setup->synchronizer != BY_MARKERS)
        json_object_set_new(choices, "synchronizer", json_string(synchronizer_names[setup->synchronizer]));
    if (!setup->traces_whole_lists)
        json_object_set_new(choices, "edits", json_integer(TRACE_EDITS));
    json_object_set_new(choices, "looks", header_describe_looks(setup));
    json_object_set_new(choices, "layers", describe_layers(setup));
    json_write_new(choices, "{", JSON_EMBED, file);
    fputs(",\"nodes\":[", file);
    for (asynet_id node = 0; node < topology->node_count; node++)
        json_write_new(describe_node(setup, node), node ? "," : "", 0, file);
    fputs("],\"links\":[", file);
    for (size_t i = 0; i < topology->links.count; i++)
        json_write_new(result_describe_link(setup, topology->links.at[i]), i ? "," : "", 0, file);
    fputs("]}\n", file);
}

json_t *header_read_looks(const json_t *header)
{
    json_t *looks = json_object_get(header, "looks");

    return json_is_object(looks) ? json_incref(looks) : looks_by_custom();
}

static bool read_nodes(const json_t *nodes, struct topology *topology, struct failure *failure)
{
    size_t i;
    json_t *node;

    topology->places = allocate(json_array_size(nodes), sizeof *topology->places);
    json_array_foreach (nodes, i, node) {
        if (topology_add_node(topology, text_at(node, "name"), failure) != (int32_t)i)
            return REFUSE(failure, "node %zu has no name of its own", i + 1);
        topology->places[i] = (struct place){number_at(node, "latitude"), number_at(node, "longitude")};
    }
    return topology->node_count || REFUSE(failure, "it lists no node");
}

static bool read_models(const json_t *list, struct topology *topology, struct link_table *links,
                        struct failure *failure)
{
    size_t i;
    json_t *link;

    json_array_foreach (list, i, link) {
        int32_t arc = topology_find_arc(topology, topology->links.at[i].a, topology->links.at[i].b);
        struct link_patch out = {LINK_EVERY_SETTING}, back = out;

        if (!link_model_read(&out.model, "", link) ||
            !link_model_read(&back.model, json_object_get(link, "back_delay_ms") ? "back_" : "", link))
            return REFUSE(failure, "link %zu has a setting out of range", i + 1);
        link_table_patch(links, arc, &out);
        link_table_patch(links, topology->reverse[arc], &back);
        if (json_is_number(json_object_get(link, "weight")))
            topology_set_weight(topology, arc, number_at(link, "weight"));
    }
    return true;
}

bool header_read_network(const json_t *header, struct topology *topology, struct link_table *links,
                         struct failure *failure)
{
    const json_t *shape = json_object_get(header, "topology"), *list = json_object_get(header, "links");
    size_t i;
    json_t *link;

    topology->directed = flag_at(shape, "directed");
    topology->layout = (enum layout)most(LAYOUT_FREE, text_find(text_at(shape, "layout"), layout_names));
    topology->columns = (int32_t)least(most(integer_at(shape, "columns"), 0), TOPOLOGY_NODE_LIMIT);
    if (!read_nodes(json_object_get(header, "nodes"), topology, failure))
        return false;
    json_array_foreach (list, i, link) {
        struct link ends = {topology_find_node(topology, text_at(link, "a")),
                            topology_find_node(topology, text_at(link, "b"))};

        if (ends.a < 0 || ends.b < 0)
            return REFUSE(failure, "link %zu names an unknown node", i + 1);
        PUSH(topology->links, ends);
    }
    topology_finish(topology);
    link_table_init(links, topology);
    return (topology->links.count == json_array_size(list) || REFUSE(failure, "a link is listed twice")) &&
           read_models(list, topology, links, failure);
}

static bool read_node_fault(struct setup *setup, asynet_id node, const char *text,
                            bool (*add)(struct setup *setup, const char *text, struct failure *failure),
                            struct failure *failure)
{
    return !*text || add(setup,
                         arena_format(&setup->arena, "%s:%s",
                                      topology_spell_node(&setup->topology, node, &setup->arena), text),
                         failure);
}

static bool read_per_node(const json_t *nodes, struct setup *setup, struct failure *failure)
{
    size_t i;
    json_t *node;

    setup->uids = arena_allocate(&setup->arena, json_array_size(nodes), sizeof *setup->uids);
    setup->inputs = arena_allocate(&setup->arena, json_array_size(nodes), sizeof *setup->inputs);
    json_array_foreach (nodes, i, node) {
        setup->uids[i] = integer_at(node, "uid");
        setup->inputs[i] = integer_at(node, "input");
        if (!read_node_fault(setup, (asynet_id)i, text_at(node, "clock"), node_faults_add_clock, failure) ||
            !read_node_fault(setup, (asynet_id)i, text_at(node, "byzantine"), node_faults_add_traitor,
                             failure))
            return false;
    }
    return true;
}

static int64_t time_or(const json_t *header, const char *key, int64_t absent)
{
    return json_is_number(json_object_get(header, key)) ? most(0, microseconds_at(header, key)) : absent;
}

static bool read_marking(const json_t *header, const struct problem *problems, struct setup *setup,
                         struct failure *failure)
{
    if (json_object_get(header, "problem") &&
        !marking_set_problem(setup, problems, text_at(header, "problem"), failure))
        return WITHIN(failure, "problem");
    for (enum cost cost = 0; cost < COSTS; cost++)
        if (json_object_get(header, bound_keys[cost]) &&
            !marking_set_bound(setup, cost, text_at(header, bound_keys[cost]), failure))
            return WITHIN(failure, "%s", bound_keys[cost]);
    return marking_finish(setup, failure);
}

bool header_read_setup(const json_t *header, const struct asynet_algorithm *algorithm,
                       const struct problem *problems, struct setup *setup, struct failure *failure)
{
    int net, shaper;
    size_t i;
    json_t *item;

    if (!parse_choice(text_at(header, "net"), net_names, &net, failure) ||
        !parse_choice(text_at(header, "shaper"), shaper_names, &shaper, failure) ||
        !header_read_network(header, &setup->topology, &setup->links, failure) ||
        !setup_adopt_algorithm(setup, algorithm, failure))
        return false;
    setup->topology_name = text_at(json_object_get(header, "topology"), "name");
    setup->net = (enum net)net;
    setup->shaper = (enum shaping)shaper;
    setup->raw = text_is(header, "channel", "raw");
    setup->weighted |= flag_at(json_object_get(header, "looks"), "weighted");
    setup->traces_whole_lists = !json_object_get(header, "edits");
    setup->explored = flag_at(header, "explored");
    setup->seed = (uint64_t)integer_at(header, "seed");
    setup->root = (asynet_id)most(0, topology_find_node(&setup->topology, text_at(header, "root")));
    setup->round_time_us = time_or(header, "round_time_ms", 0);
    setup->synchronizer =
        (enum synchronizing)most(BY_MARKERS, text_find(text_at(header, "synchronizer"), synchronizer_names));
    setup->step_time_us = time_or(header, "step_time_ms", 0);
    setup->snapshot_us = time_or(header, "snapshot_ms", NEVER);
    setup->until_us = time_or(header, "until_ms", NEVER);
    setup->timeout_us = NEVER;
    json_array_foreach (json_object_get(header, "set"), i, item)
        if (!settings_restore(setup, text_of(item), failure))
            return false;
    json_array_foreach (json_object_get(header, "at"), i, item)
        if (!faults_add(setup, text_of(item), failure))
            return false;
    return read_per_node(json_object_get(header, "nodes"), setup, failure) &&
           read_marking(header, problems, setup, failure) && setup_finish(setup, failure);
}
