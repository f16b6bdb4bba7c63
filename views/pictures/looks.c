/* The page follows the same rules. */
#include <stdlib.h>

#include "base/json.h"
#include "topology/graph.h"
#include "views/figure/headline.h"
#include "views/figure/sheet.h"
#include "views/pictures/picture.h"

const struct tone_colours tone_colours[] = {
    [TONE_PLAIN] = {PAPER, FAINT},        [TONE_ACTIVE] = {ACTIVE_FILL, TREE_COLOUR},
    [TONE_CHOSEN] = {CHOSEN_FILL, GOLD},  [TONE_WRONG] = {WRONG_FILL, WRONG},
    [TONE_DOWN] = {"#e5e7eb", "#9ca3af"}, [TONE_PAUSED] = {"#ede9fe", PAUSE_COLOUR},
};

/* An entry of the looks names a field, and may list the values `when` it counts as set. */
static const json_t *value_of(const json_t *entry, const json_t *state)
{
    return json_object_get(state, text_at(entry, "field"));
}

static bool is_set(const json_t *entry, const json_t *state)
{
    const json_t *value = value_of(entry, state), *when = json_object_get(entry, "when");

    if (!when)
        return json_is_number(value) || json_is_array(value) || *text_of(value);
    for (size_t i = 0; i < json_array_size(when); i++)
        if (json_equal(json_array_get(when, i), value))
            return true;
    return false;
}

static bool is_chosen(const json_t *entry, const json_t *state)
{
    return json_equal(json_object_get(entry, "chosen"), value_of(entry, state));
}

static const json_t *find_entry(const struct picture *picture, const char *kind,
                                bool (*matches)(const json_t *entry, const json_t *state),
                                const json_t *state)
{
    size_t i;
    json_t *entry;

    json_array_foreach (json_object_get(picture->looks, kind), i, entry)
        if (matches(entry, state))
            return entry;
    return NULL;
}

/* A list stands for its length, and a fixed-point number is scaled. NaN for anything but those and numbers.
 */
static double number_of(const struct picture *picture, const json_t *entry, const json_t *state)
{
    const json_t *value = value_of(entry, state);
    double scale = number_at(json_object_get(picture->looks, "scales"), text_at(entry, "field"));

    if (json_is_array(value))
        return (double)json_array_size(value);
    return json_is_number(value) ? json_number_value(value) / (scale > 0 ? scale : 1) : NAN;
}

/* "dist 3", or for the length of a list, "|known| = 3". */
static void describe_number(const json_t *entry, double number, int digits, char text[CAPTION_SIZE])
{
    snprintf(text, CAPTION_SIZE, flag_at(entry, "count") ? "|%s| = %.*g" : "%s %.*g", text_at(entry, "field"),
             digits, number);
}

/* "dist 3", "next b", a label alone, or the name of a field that is true. Nothing if there is no entry. */
static void describe(const struct picture *picture, const json_t *entry, const json_t *state,
                     char text[CAPTION_SIZE])
{
    const json_t *value = value_of(entry, state);
    const char *name = text_at(entry, "field");
    double number = number_of(picture, entry, state);

    if (!entry)
        return;
    if (!isnan(number))
        describe_number(entry, number, number == floor(number) ? 15 : 5, text);
    else if (!json_object_get(entry, "when"))
        snprintf(text, CAPTION_SIZE, "%s %s", name, text_of(value));
    else
        snprintf(text, CAPTION_SIZE, "%s", json_is_string(value) ? text_of(value) : name);
}

static const json_t *progress_entry(const struct picture *picture)
{
    return json_array_get(json_object_get(picture->looks, "progress"), 0);
}

void picture_describe_progress(const struct picture *picture, double progress, char text[CAPTION_SIZE])
{
    describe_number(progress_entry(picture), progress, 7, text);
}

bool picture_is_weighted(const struct picture *picture)
{
    return flag_at(picture->looks, "weighted");
}

static bool lists_branch(const struct picture *picture, int32_t node, int32_t neighbour)
{
    const json_t *state = json_array_get(picture->states, (size_t)node);
    size_t i;
    json_t *name;

    json_array_foreach (json_object_get(state, text_at(picture->looks, "branches")), i, name)
        if (strcmp(text_of(name), NAME_OF(picture->topology, neighbour)) == 0)
            return true;
    return false;
}

bool picture_has_branch(const struct picture *picture, struct link link)
{
    return lists_branch(picture, link.a, link.b) || lists_branch(picture, link.b, link.a);
}

struct look picture_look(const struct picture *picture, int32_t node)
{
    const json_t *state = json_array_get(picture->states, (size_t)node);
    const json_t *branches = json_object_get(state, text_at(picture->looks, "branches"));
    const json_t *parent =
        json_is_array(branches) ? NULL : json_object_get(state, text_at(picture->looks, "parent"));
    const json_t *chosen = find_entry(picture, "colour", is_chosen, state);
    const json_t *colour = chosen ? chosen : find_entry(picture, "colour", is_set, state);
    const json_t *caption = chosen ? chosen : find_entry(picture, "caption", is_set, state);
    struct look look = {.parent =
                            *text_of(parent) ? topology_find_node(picture->topology, text_of(parent)) : -1,
                        .is_chosen = chosen,
                        .progress = number_of(picture, progress_entry(picture), state)};

    describe(picture, caption ? caption : find_entry(picture, "progress", is_set, state), state,
             look.caption);
    describe(picture, colour, state, look.status);
    if (flag_at(state, "crashed")) {
        look.tone = TONE_DOWN;
        snprintf(look.caption, sizeof look.caption, "crashed");
    } else if (flag_at(state, "paused")) {
        look.tone = TONE_PAUSED;
        snprintf(look.caption, sizeof look.caption, "paused");
    } else if (json_object_get(state, "byzantine")) {
        look.tone = TONE_WRONG;
        snprintf(look.caption, sizeof look.caption, "Byzantine");
    } else if (chosen || (node == picture->root && parent)) {
        look.tone = TONE_CHOSEN;
    } else if (look.parent >= 0 || colour || json_array_size(branches)) {
        look.tone = TONE_ACTIVE;
    }
    return look;
}

static void mark_too_deep(const struct picture *picture, struct look *looks)
{
    const struct topology *topology = picture->topology;
    int32_t *hops = graph_hops(topology, picture->root, FORWARD),
            *queue = allocate((size_t)topology->node_count, sizeof *queue);
    int32_t *depths = allocate((size_t)topology->node_count, sizeof *depths), count = 1;

    queue[0] = picture->root;
    for (int32_t i = 0; i < count; i++)
        for (int32_t arc = topology->first_arc[queue[i]]; arc < topology->first_arc[queue[i] + 1]; arc++) {
            int32_t child = topology->head[arc];

            if (looks[child].parent != queue[i] || child == picture->root)
                continue;
            queue[count++] = child;
            depths[child] = depths[queue[i]] + 1;
            if (depths[child] > hops[child] && looks[child].tone == TONE_ACTIVE) {
                looks[child].tone = TONE_WRONG;
                snprintf(looks[child].caption, sizeof looks[child].caption, "depth %d, not %d", depths[child],
                         hops[child]);
            }
        }
    free(hops);
    free(queue);
    free(depths);
}

/* Each climb stops at the first node that any has passed. If that was this climb, it has come round. */
static void mark_cycles(const struct picture *picture, struct look *looks)
{
    int32_t *climbs = allocate((size_t)picture->topology->node_count, sizeof *climbs);

    for (int32_t climb = 1; climb <= picture->topology->node_count; climb++) {
        int32_t node = climb - 1;

        for (; node >= 0 && !climbs[node] && looks[node].tone != TONE_DOWN; node = looks[node].parent)
            climbs[node] = climb;
        for (; node >= 0 && climbs[node] == climb && looks[node].parent != node; node = looks[node].parent) {
            climbs[node] = -1;
            looks[node].tone = TONE_WRONG;
            snprintf(looks[node].caption, sizeof looks[node].caption, "on a cycle");
        }
    }
    free(climbs);
}

static void mark_witnesses(const struct picture *picture, struct look *looks)
{
    size_t i;
    json_t *witness;

    json_array_foreach (json_object_get(headline_violation(picture->end), "witnesses"), i, witness) {
        int32_t node = topology_find_node(picture->topology, text_at(witness, "node"));

        if (node >= 0)
            looks[node].is_witness = true;
    }
}

struct look *picture_looks(const struct picture *picture)
{
    struct look *looks = allocate((size_t)picture->topology->node_count, sizeof *looks);

    for (int32_t node = 0; node < picture->topology->node_count; node++)
        looks[node] = picture_look(picture, node);
    if (!picture_is_weighted(picture))
        mark_too_deep(picture, looks);
    mark_cycles(picture, looks);
    mark_witnesses(picture, looks);
    return looks;
}
