/* views/page/graph.js follows the same rules. */
#include <stdlib.h>

#include "base/json.h"
#include "topology/graph.h"
#include "views/pictures/picture.h"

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

/* "dist 3", "next b", a label alone, or the name of a field that is true. */
static void set_caption(struct look *look, const json_t *entry, const json_t *state, const json_t *scales)
{
    const json_t *value = value_of(entry, state);
    const char *name = text_at(entry, "field");
    double scale = number_at(scales, name);
    size_t room = sizeof look->caption;

    if (json_is_array(value))
        snprintf(look->caption, room, "%s %zu", name, json_array_size(value));
    else if (json_is_number(value))
        snprintf(look->caption, room, "%s %.6g", name, json_number_value(value) / (scale > 0 ? scale : 1));
    else if (!json_object_get(entry, "when"))
        snprintf(look->caption, room, "%s %s", name, text_of(value));
    else
        snprintf(look->caption, room, "%s", json_is_string(value) ? text_of(value) : name);
}

static struct look look_of(const struct picture *picture, int32_t node)
{
    const json_t *state = json_array_get(picture->states, (size_t)node);
    const json_t *parent = json_object_get(state, text_at(picture->looks, "parent"));
    const json_t *chosen = find_entry(picture, "colour", is_chosen, state);
    const json_t *caption = chosen ? chosen : find_entry(picture, "caption", is_set, state);
    struct look look = {.parent =
                            *text_of(parent) ? topology_find_node(picture->topology, text_of(parent)) : -1};

    if (!caption)
        caption = find_entry(picture, "progress", is_set, state);
    if (caption)
        set_caption(&look, caption, state, json_object_get(picture->looks, "scales"));
    if (flag_at(state, "crashed")) {
        look.tone = TONE_DOWN;
        snprintf(look.caption, sizeof look.caption, "crashed");
    } else if (json_object_get(state, "byzantine")) {
        look.tone = TONE_WRONG;
        snprintf(look.caption, sizeof look.caption, "Byzantine");
    } else if (chosen || (node == picture->root && parent)) {
        look.tone = TONE_CHOSEN;
    } else if (look.parent >= 0 || find_entry(picture, "colour", is_set, state)) {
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

struct look *picture_looks(const struct picture *picture)
{
    struct look *looks = allocate((size_t)picture->topology->node_count, sizeof *looks);

    for (int32_t node = 0; node < picture->topology->node_count; node++)
        looks[node] = look_of(picture, node);
    mark_too_deep(picture, looks);
    return looks;
}
