#include "cli/explore/scope.h"

#include <math.h>

#include "engine/values/value_json.h"

static const char *const cover_keys[] = {
    [COVERED_ALWAYS] = "checked",
    [COVERED_SOMETIMES] = "checked_in_some_runs",
    [COVERED_UNDECIDED] = "undecided",
    [COVERED_NEVER] = "unchecked",
};

static json_t *list_properties(const struct search *search, enum cover cover)
{
    json_t *names = json_array();

    for (size_t i = 0; i < search->coverage.properties.count; i++) {
        const struct covered_property *property = &search->coverage.properties.at[i];

        if (goal_concerns(&search->explorer->goal, property->name) &&
            coverage_of(&search->coverage, property) == cover)
            json_array_append_new(names, text_to_json(property->name));
    }
    return names;
}

static json_t *list_per_node(const struct setup *setup,
                             int64_t (*value)(const struct setup *setup, asynet_id node))
{
    json_t *values = json_array();

    for (asynet_id node = 0; node < setup->topology.node_count; node++)
        json_array_append_new(values, json_integer(value(setup, node)));
    return values;
}

/* As --byzantine takes them. */
static json_t *list_traitors(const struct setup *setup)
{
    json_t *traitors = json_array();

    for (asynet_id node = 0; node < setup->topology.node_count; node++) {
        const char *name = NAME_OF(&setup->topology, node);
        enum strategy strategy = setup_strategy(setup, node);

        if (strategy == ALWAYS)
            json_array_append_new(
                traitors, json_sprintf("%s:always=%lld", name, (long long)setup->node_faults[node].lie));
        else if (strategy != LOYAL)
            json_array_append_new(traitors, json_sprintf("%s:%s", name, strategy_names[strategy]));
    }
    return traitors;
}

static json_t *list_clocks(const struct setup *setup)
{
    json_t *clocks = json_array();

    for (asynet_id node = 0; setup->node_faults && node < setup->topology.node_count; node++) {
        const struct node_fault *node_fault = &setup->node_faults[node];

        if (node_fault->offset_us || node_fault->drift_ppm != 0)
            json_array_append_new(
                clocks, json_sprintf("%s:offset=%.15gms,drift=%.15gppm", NAME_OF(&setup->topology, node),
                                     (double)node_fault->offset_us / MILLISECOND, node_fault->drift_ppm));
    }
    return clocks;
}

static json_t *list_faults(const struct setup *setup)
{
    json_t *faults = json_array();

    for (size_t i = 0; i < setup->faults.count; i++)
        json_array_append_new(faults, text_to_json(setup->faults.at[i].text));
    return faults;
}

/* In the order of the links, or NULL. */
static json_t *list_weights(const struct setup *setup)
{
    const struct topology *topology = &setup->topology;
    json_t *weights = setup->weighted ? json_array() : NULL;

    for (size_t i = 0; weights && i < topology->links.count; i++) {
        int32_t arc = topology_find_arc(topology, topology->links.at[i].a, topology->links.at[i].b);

        json_array_append_new(weights, weight_to_json(topology_weight(topology, arc)));
    }
    return weights;
}

static json_t *describe_fixed(const struct explorer *explorer)
{
    const struct setup *setup = explorer->run->world.setup;
    bool keeps_delays = explorer->chooser.timed || explorer->chooser.reads_clocks;

    /* clang-format off */
    return json_pack(
        "{so sI so so so* ss* so so so so so si si ss so so}",
        "topology", text_to_json(setup->topology_name),
        "seed", (json_int_t)setup->seed,
        "inputs", setup->algorithm->inputs_below ? list_per_node(setup, setup_input) : json_null(),
        "uids", list_per_node(setup, setup_uid),
        "weights", list_weights(setup),
        "synchronizer", setup_has_synchronizer(setup) ? synchronizer_names[setup->synchronizer] : NULL,
        "root", node_to_json(&setup->topology, setup->root),
        "settings", value_to_json(setup->algorithm->settings, setup->settings, &setup->topology, ASYNET_NO_NODE),
        "byzantine", list_traitors(setup),
        "clocks", list_clocks(setup),
        "faults", list_faults(setup),
        "crashes", explorer->chooser.budget.crashes,
        "restarts", explorer->chooser.budget.restarts,
        "channel", setup->raw ? "raw" : "reliable",
        "largest_delay_ms", keeps_delays ? milliseconds_to_json(setup->largest_delay_us) : json_null(),
        "round_time_ms", setup->round_time_us ? milliseconds_to_json(setup->round_time_us) : json_null());
    /* clang-format on */
}

/* Two of n states share one of 2^63 fingerprints with a chance of about n^2 / 2^64. */
static double collision_chance(const struct search *search)
{
    return ldexp((double)search->states * (double)search->states, -64);
}

/* A finding keeps the inputs and UIDs of its own case. */
static void describe_variety(json_t *scope, const struct variety *variety, bool found)
{
    json_t *fixed = json_object_get(scope, "fixed");

    json_object_set_new(
        scope, "varied",
        !variety->cases ? json_null()
                        : json_pack("{so sb sI sI}", "inputs_below",
                                    variety->inputs_below ? json_integer(variety->inputs_below) : json_null(),
                                    "uids", variety->has_all_uids, "cases", (json_int_t)variety->cases,
                                    "walked", (json_int_t)variety->walked));
    if (variety->inputs_below && !found)
        json_object_set_new(fixed, "inputs", json_null());
    if (variety->has_all_uids && !found)
        json_object_set_new(fixed, "uids", json_null());
}

json_t *scope_describe(const struct search *search, const struct variety *variety)
{
    json_t *scope = json_pack("{so ss? sf}", "fixed", describe_fixed(search->explorer), "shortfall",
                              search->exhaustive ? NULL : search->shortfall, "collision_chance",
                              collision_chance(search));

    for (enum cover cover = 0; cover < COUNT_OF(cover_keys); cover++)
        json_object_set_new(scope, cover_keys[cover], list_properties(search, cover));
    json_object_set_new(scope, "pruned", json_boolean(search->is_pruned));
    describe_variety(scope, variety, search->found);
    return scope;
}
