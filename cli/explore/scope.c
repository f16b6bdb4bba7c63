#include "cli/explore/scope.h"

#include "base/json.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

enum { ITEMS_SHOWN = 16, VALUE_BYTES_SHOWN = 40 };

#define NOTABLE_CHANCE 1e-6

static const struct {
    const char *key, *heading;
} covers[] = {
    [COVERED_ALWAYS] = {"checked", "Checked"},
    [COVERED_SOMETIMES] = {"checked_in_some_runs", "Checked only in the runs to which it applies"},
    [COVERED_UNDECIDED] = {"undecided", "Undecided in some runs"},
    [COVERED_NEVER] = {"unchecked", "Checked in no run"},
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

static json_t *describe_fixed(const struct explorer *explorer)
{
    const struct setup *setup = explorer->run->world.setup;
    bool keeps_delays = explorer->timed || explorer->reads_clocks;

    /* clang-format off */
    return json_pack(
        "{so sI so so so so so so so si ss so so}",
        "topology", text_to_json(setup->topology_name),
        "seed", (json_int_t)setup->seed,
        "inputs", setup->algorithm->inputs_below ? list_per_node(setup, setup_input) : json_null(),
        "uids", list_per_node(setup, setup_uid),
        "root", node_to_json(&setup->topology, setup->root),
        "settings", value_to_json(setup->algorithm->settings, setup->settings, &setup->topology, ASYNET_NO_NODE),
        "byzantine", list_traitors(setup),
        "clocks", list_clocks(setup),
        "faults", list_faults(setup),
        "crashes", explorer->crashes,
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

json_t *scope_describe(const struct search *search)
{
    json_t *scope = json_pack("{so ss? sf}", "fixed", describe_fixed(search->explorer), "shortfall",
                              search->exhaustive ? NULL : search->shortfall, "collision_chance",
                              collision_chance(search));

    for (enum cover cover = 0; cover < COUNT_OF(covers); cover++)
        json_object_set_new(scope, covers[cover].key, list_properties(search, cover));
    return scope;
}

static const char *tell_value(const json_t *value, struct arena *arena)
{
    char *text = arena_allocate(arena, VALUE_BYTES_SHOWN + 1, 1);

    if (json_is_string(value))
        return text_of(value);
    return json_dumpb(value, text, VALUE_BYTES_SHOWN, JSON_STYLE) <= VALUE_BYTES_SHOWN ? text : "…";
}

static const char *tell_list(const json_t *list, const char *separator, size_t most_items,
                             struct arena *arena)
{
    const char *text = "";

    for (size_t i = 0; i < json_array_size(list) && i <= most_items; i++)
        text = arena_format(arena, "%s%s%s", text, i ? separator : "",
                            i < most_items ? tell_value(json_array_get(list, i), arena) : "…");
    return text;
}

static const char *tell_settings(json_t *settings, struct arena *arena)
{
    const char *text = "", *name;
    json_t *value;

    json_object_foreach (settings, name, value)
        text = arena_format(arena, "%s%s%s=%s", text, *text ? ", " : "", name, tell_value(value, arena));
    return text;
}

static const char *tell_fixed(const json_t *fixed, struct arena *arena)
{
    int64_t crashes = integer_at(fixed, "crashes");
    bool has_faults = json_array_size(json_object_get(fixed, "faults"));
    const char *const parts[][2] = {
        {"inputs ", tell_list(json_object_get(fixed, "inputs"), ",", ITEMS_SHOWN, arena)},
        {"UIDs ", tell_list(json_object_get(fixed, "uids"), ",", ITEMS_SHOWN, arena)},
        {"root ", text_at(fixed, "root")},
        {"", tell_settings(json_object_get(fixed, "settings"), arena)},
        {"the lies of ", tell_list(json_object_get(fixed, "byzantine"), ", ", ITEMS_SHOWN, arena)},
        {"the clocks ", tell_list(json_object_get(fixed, "clocks"), ", ", ITEMS_SHOWN, arena)},
        {"the faults ", tell_list(json_object_get(fixed, "faults"), ", ", ITEMS_SHOWN, arena)},
        {"", crashes      ? arena_format(arena, "crashes of at most %s", show_count(crashes, "node").text)
             : has_faults ? "no other crash"
                          : "no crash"},
        {"", arena_format(arena, "the %s channel", text_at(fixed, "channel"))},
        {"the links' delays, of up to ",
         json_is_null(json_object_get(fixed, "largest_delay_ms"))
             ? ""
             : arena_format(arena, "%s", show_duration(microseconds_at(fixed, "largest_delay_ms")).text)},
        {"rounds of ",
         json_is_null(json_object_get(fixed, "round_time_ms"))
             ? ""
             : arena_format(arena, "%s", show_duration(microseconds_at(fixed, "round_time_ms")).text)},
    };
    const char *text = arena_format(arena, "Held fixed: %s with seed %lld", text_at(fixed, "topology"),
                                    (long long)integer_at(fixed, "seed"));

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i][1])
            text = arena_format(arena, "%s; %s%s", text, parts[i][0], parts[i][1]);
    return text;
}

void scope_print(const struct search *search, FILE *file)
{
    json_t *scope = scope_describe(search);
    struct arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(covers); i++)
        if (json_array_size(json_object_get(scope, covers[i].key)))
            print(file, PLAIN, "%s: %s.\n", covers[i].heading,
                  tell_list(json_object_get(scope, covers[i].key), ", ", SIZE_MAX, &arena));
    print(file, PLAIN, "%s.\n", tell_fixed(json_object_get(scope, "fixed"), &arena));
    if (search->exhaustive && collision_chance(search) >= NOTABLE_CHANCE)
        print(file, PLAIN,
              "States are told apart by a hash, so the chance that one was missed is about 1 in %s.\n",
              show_number(llround(1 / collision_chance(search))).text);
    arena_free(&arena);
    json_decref(scope);
}
