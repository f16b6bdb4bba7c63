#include <stdlib.h>

#include "base/json.h"
#include "topology/graph.h"
#include "views/pictures/picture.h"

static void add_caption(struct look *look, const json_t *state)
{
    static const char *const answers[] = {"decision", "status", "section", "estimate", "diameter", "max_uid"};

    for (size_t i = 0; !*look->caption && i < COUNT_OF(answers); i++) {
        const json_t *value = json_object_get(state, answers[i]);

        if (json_is_number(value))
            snprintf(look->caption, sizeof look->caption, "%s %.6g", answers[i], json_number_value(value));
        else if (text_is(state, answers[i], "leader") || text_is(state, answers[i], "held"))
            snprintf(look->caption, sizeof look->caption, "%s", text_of(value));
    }
}

static struct look look_of(const struct picture *picture, int32_t node)
{
    const json_t *state = json_array_get(picture->states, (size_t)node);
    struct look look = {.parent = *text_at(state, "parent")
                                      ? topology_find_node(picture->topology, text_at(state, "parent"))
                                      : -1};

    add_caption(&look, state);
    if (flag_at(state, "crashed")) {
        look.tone = TONE_DOWN;
        snprintf(look.caption, sizeof look.caption, "crashed");
    } else if (json_object_get(state, "byzantine")) {
        look.tone = TONE_WRONG;
        snprintf(look.caption, sizeof look.caption, "Byzantine");
    } else if (text_is(state, "status", "leader") || text_is(state, "section", "held") ||
               (node == picture->root && json_object_get(state, "parent"))) {
        look.tone = TONE_CHOSEN;
    } else if (look.parent >= 0 || flag_at(state, "informed") || text_is(state, "status", "nonleader") ||
               json_is_number(json_object_get(state, "decision"))) {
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
