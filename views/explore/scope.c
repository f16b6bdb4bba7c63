#include "views/explore/scope.h"

#include "base/json.h"
#include "base/units.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

enum { ITEMS_SHOWN = 16, VALUE_BYTES_SHOWN = 40 };

#define NOTABLE_CHANCE 1e-6

static const struct {
    const char *key, *heading;
} covers[] = {
    {"checked", "Checked"},
    {"checked_in_some_runs", "Checked only in the runs to which it applies"},
    {"undecided", "Undecided in some runs"},
    {"unchecked", "Checked in no run"},
};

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

static const char *tell_fixed(const json_t *fixed, const json_t *varied, struct arena *arena)
{
    int64_t crashes = integer_at(fixed, "crashes"), restarts = integer_at(fixed, "restarts");
    bool has_faults = json_array_size(json_object_get(fixed, "faults"));
    const char *const parts[][2] = {
        {"inputs ", integer_at(varied, "inputs_below")
                        ? ""
                        : tell_list(json_object_get(fixed, "inputs"), ",", ITEMS_SHOWN, arena)},
        {"UIDs ",
         flag_at(varied, "uids") ? "" : tell_list(json_object_get(fixed, "uids"), ",", ITEMS_SHOWN, arena)},
        {"weights ", tell_list(json_object_get(fixed, "weights"), ",", ITEMS_SHOWN, arena)},
        {"root ", text_at(fixed, "root")},
        {"", tell_settings(json_object_get(fixed, "settings"), arena)},
        {"the lies of ", tell_list(json_object_get(fixed, "byzantine"), ", ", ITEMS_SHOWN, arena)},
        {"the clocks ", tell_list(json_object_get(fixed, "clocks"), ", ", ITEMS_SHOWN, arena)},
        {"the faults ", tell_list(json_object_get(fixed, "faults"), ", ", ITEMS_SHOWN, arena)},
        {"at most ", restarts ? arena_format(arena, "%s", show_count(restarts, "restart").text) : ""},
        {"", crashes ? arena_format(arena, "crashes of at most %s", show_count(crashes, "node").text)
             : has_faults || restarts ? "no other crash"
                                      : "no crash"},
        {"", arena_format(arena, "the %s channel", text_at(fixed, "channel"))},
        {"the links' delays, of up to ",
         json_is_null(json_object_get(fixed, "largest_delay_ms"))
             ? ""
             : arena_format(arena, "%s", show_duration(microseconds_at(fixed, "largest_delay_ms")).text)},
        {"the synchronizer ", text_at(fixed, "synchronizer")},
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

static void print_varied(const json_t *varied, FILE *file)
{
    int64_t below = integer_at(varied, "inputs_below"), cases = integer_at(varied, "cases");

    print(file, PLAIN, "Varied: ");
    if (below)
        print(file, PLAIN, "each input from 0 to %lld%s", (long long)below - 1,
              flag_at(varied, "uids") ? ", and " : "");
    print(file, PLAIN, "%s, which makes %s", flag_at(varied, "uids") ? "the order of the UIDs" : "",
          show_count(cases, "case").text);
    if (integer_at(varied, "walked") < cases)
        print(file, PLAIN, "; %s of them searched to the end",
              show_number(integer_at(varied, "walked")).text);
    print(file, PLAIN, ".\n");
}

void scope_print_case(const json_t *scope, FILE *file)
{
    const json_t *varied = json_object_get(scope, "varied"), *fixed = json_object_get(scope, "fixed");
    struct arena arena = {0};

    if (!integer_at(varied, "cases"))
        return;
    print(file, PLAIN, "That is with");
    if (integer_at(varied, "inputs_below"))
        print(file, PLAIN, " --inputs %s",
              tell_list(json_object_get(fixed, "inputs"), ",", SIZE_MAX, &arena));
    if (flag_at(varied, "uids"))
        print(file, PLAIN, " --uids %s", tell_list(json_object_get(fixed, "uids"), ",", SIZE_MAX, &arena));
    print(file, PLAIN, ".\n");
    arena_free(&arena);
}

void scope_print(const json_t *scope, bool exhaustive, FILE *file)
{
    const json_t *varied = json_object_get(scope, "varied");
    double collision_chance = number_at(scope, "collision_chance");
    struct arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(covers); i++)
        if (json_array_size(json_object_get(scope, covers[i].key)))
            print(file, PLAIN, "%s: %s.\n", covers[i].heading,
                  tell_list(json_object_get(scope, covers[i].key), ", ", SIZE_MAX, &arena));
    if (integer_at(varied, "cases"))
        print_varied(varied, file);
    print(file, PLAIN, "%s.\n", tell_fixed(json_object_get(scope, "fixed"), varied, &arena));
    if (exhaustive && collision_chance >= NOTABLE_CHANCE)
        print(file, PLAIN,
              "States are told apart by a hash, so the chance that one was missed is about 1 in %s.\n",
              show_number(llround(1 / collision_chance)).text);
    arena_free(&arena);
}
