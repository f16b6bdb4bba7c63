#include "views/sweep/plot/axes/across.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "views/sweep/plot/axes/quantities.h"

/* The share of a logarithmic axis that is set apart for values that have no logarithm. */
#define APART 0.14

struct entry {
    struct quantity quantity;
    size_t value, family;
};

static double middle_of(const struct entry *entry)
{
    return entry->quantity.low / 2 + entry->quantity.high / 2;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (middle_of(a) != middle_of(b))
        return middle_of(a) < middle_of(b) ? -1 : 1;
    if (a->quantity.high != b->quantity.high)
        return a->quantity.high < b->quantity.high ? -1 : 1;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* As ring:8 and ring:16 are. */
static bool are_of_one_family(const char *a, const char *b)
{
    return strchr(a, ':') && strncmp(a, b, strcspn(a, ":") + 1) == 0;
}

static bool repeats_a_family(const struct variable *variable)
{
    for (size_t i = 1; variable->kind == VARIES_TOPOLOGY && i < variable->values.count; i++)
        if (are_of_one_family(variable->values.at[i], variable->values.at[0]) ||
            are_of_one_family(variable->values.at[i], variable->values.at[i - 1]))
            return true;
    return false;
}

bool across_has_order(const struct grid *grid, size_t variable)
{
    if (variable == grid->variables.count)
        return false;

    const value_list *values = &grid->variables.at[variable].values;
    struct quantity *quantities = allocate(values->count, sizeof *quantities);
    bool has_order = repeats_a_family(&grid->variables.at[variable]) || quantities_read(values, quantities);

    free(quantities);
    return has_order;
}

size_t across_choose(const struct grid *grid)
{
    size_t chosen = 0;
    int best = 0;

    for (size_t i = 0; i < grid->variables.count; i++) {
        int merit = grid->variables.at[i].values.count == 1 ? 0 : across_has_order(grid, i) ? 2 : 1;

        if (merit >= best) {
            best = merit;
            chosen = i;
        }
    }
    return chosen;
}

/* False if some topology gave no result, and so no size. */
static bool read_sizes(const struct tally *tally, size_t variable, struct entry *entries)
{
    for (size_t i = 0; i < tally->groups.count; i++) {
        const struct group *group = &tally->groups.at[i];
        const struct statistic *nodes = &group->measures[MEASURE_NODES];

        if (nodes->count)
            entries[grid_value_index(tally->grid, group->first_run, variable)].quantity =
                (struct quantity){statistic_mean(nodes), statistic_mean(nodes)};
    }
    for (size_t i = 0; i < tally->grid->variables.at[variable].values.count; i++)
        if (entries[i].quantity.low == 0)
            return false;
    return true;
}

static bool sort_into_families(struct across *across, const value_list *values, struct entry *entries,
                               size_t most_families, struct arena *arena)
{
    across->families = arena_allocate(arena, most_families, sizeof *across->families);
    across->family_count = 0;
    for (size_t i = 0; i < values->count; i++) {
        const char *name =
            arena_format(arena, "%.*s graphs", (int)strcspn(values->at[i], ":"), values->at[i]);
        size_t family = 0;

        while (family < across->family_count && strcmp(name, across->families[family]) != 0)
            family++;
        if (family == most_families)
            return false;
        across->family_count += family == across->family_count;
        across->families[family] = name;
        entries[i].family = family;
    }
    return true;
}

/* Of sorted entries: no two of a line would stand at one spot, and each has a spot. */
static bool fit_a_scale(const struct entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isinf(middle_of(&entries[i])) || (i && middle_of(&entries[i]) == middle_of(&entries[i - 1]) &&
                                              entries[i].family == entries[i - 1].family))
            return false;
    return true;
}

static struct entry *list_entries(size_t count, struct arena *arena)
{
    struct entry *entries = arena_allocate(arena, count, sizeof *entries);

    for (size_t i = 0; i < count; i++)
        entries[i].value = i;
    return entries;
}

/* Topologies by their number of nodes, or NULL if that does not tell them apart. */
static struct entry *order_by_nodes(struct across *across, const struct tally *tally, size_t most_families,
                                    struct arena *arena)
{
    const struct variable *variable = &tally->grid->variables.at[across->variable];
    struct entry *entries = list_entries(variable->values.count, arena);
    struct across sorted = *across;

    if (!repeats_a_family(variable) || !read_sizes(tally, across->variable, entries) ||
        !sort_into_families(&sorted, &variable->values, entries, most_families, arena))
        return NULL;
    qsort(entries, variable->values.count, sizeof *entries, compare_entries);
    if (!fit_a_scale(entries, variable->values.count))
        return NULL;
    *across = sorted;
    return entries;
}

static struct entry *order_by_quantity(const value_list *values, struct arena *arena)
{
    struct quantity *quantities = arena_allocate(arena, values->count, sizeof *quantities);
    struct entry *entries = list_entries(values->count, arena);

    if (!quantities_read(values, quantities))
        return NULL;
    for (size_t i = 0; i < values->count; i++)
        entries[i].quantity = quantities[i];
    qsort(entries, values->count, sizeof *entries, compare_entries);
    return entries;
}

/* Each place has its quantity in `at`, for a start. */
static void seat_values(struct across *across, const value_list *values, const struct entry *entries,
                        bool by_nodes, struct arena *arena)
{
    for (const struct entry *entry = entries; entry < entries + values->count; entry++) {
        const char *value = values->at[entry->value];
        double amount = middle_of(entry);

        if (!by_nodes || entry == entries || amount != middle_of(entry - 1))
            across->places[across->place_count++] =
                (struct place){by_nodes        ? arena_format(arena, "%.7g", round(10 * amount) / 10)
                               : isinf(amount) ? arena_format(arena, "%s (no limit)", value)
                                               : value,
                               amount, amount};
        across->seats[entry->value] = (struct seat){across->place_count - 1, entry->family};
    }
}

static void stretch(struct place *places, size_t count, double from)
{
    double low = places[0].at, high = places[count - 1].at;

    for (size_t i = 0; i < count; i++)
        places[i].at = from + (1 - from) * (high > low ? (places[i].at - low) / (high - low) : 0.5);
}

static void space_evenly(struct across *across)
{
    for (size_t i = 0; i < across->place_count; i++)
        across->places[i].at = ((double)i + 0.5) / (double)across->place_count;
}

static void space_logarithmically(struct across *across, struct arena *arena)
{
    size_t apart = 0;

    while (apart < across->place_count && across->places[apart].at <= 0)
        apart++;
    for (size_t i = 0; i < across->place_count; i++)
        across->places[i].at = i < apart ? APART * (double)i / (double)apart : log10(across->places[i].at);
    stretch(across->places + apart, across->place_count - apart, apart ? APART : 0);
    if (apart == 1)
        across->note = arena_format(arena, "%s has no logarithm, so it stands apart at the left.",
                                    across->places[0].label);
    else if (apart)
        across->note = arena_format(
            arena, "The values from %s to %s have no logarithm, so they stand apart at the left.",
            across->places[0].label, across->places[apart - 1].label);
    across->title = arena_format(arena, "%s (log scale)", across->title);
}

static void space_places(struct across *across, bool to_scale, bool is_log, struct arena *arena)
{
    across->is_to_scale = to_scale;
    if (to_scale && !is_log) {
        stretch(across->places, across->place_count, 0);
    } else if (to_scale && across->places[across->place_count - 1].at > 0) {
        space_logarithmically(across, arena);
    } else {
        space_evenly(across);
        if (is_log)
            across->note = "These values fit no logarithmic scale, so they are evenly spaced.";
        else if (across->is_ordered)
            across->title = arena_format(arena, "%s (evenly spaced)", across->title);
    }
}

static bool has_ranges(const struct entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (entries[i].quantity.low != entries[i].quantity.high)
            return true;
    return false;
}

struct across across_arrange(const struct tally *tally, bool is_log, size_t most_families,
                             struct arena *arena)
{
    const struct grid *grid = tally->grid;
    struct across across = {across_choose(grid), "", .family_count = 1};
    size_t count = grid->variables.count ? grid->variables.at[across.variable].values.count : 1;

    across.places = arena_allocate(arena, count, sizeof *across.places);
    across.seats = arena_allocate(arena, count, sizeof *across.seats);
    if (!grid->variables.count) {
        across.places[across.place_count++] = (struct place){"", 0.5};
        return across;
    }

    const struct variable *variable = &grid->variables.at[across.variable];
    struct entry *by_nodes = order_by_nodes(&across, tally, most_families, arena);
    struct entry *ordered = by_nodes ? by_nodes : order_by_quantity(&variable->values, arena);

    across.title = by_nodes ? "nodes" : variable->name;
    across.is_ordered = ordered != NULL;
    seat_values(&across, &variable->values, ordered ? ordered : list_entries(count, arena), by_nodes != NULL,
                arena);
    space_places(&across, ordered && fit_a_scale(ordered, count) && (is_log || !has_ranges(ordered, count)),
                 is_log, arena);
    return across;
}
