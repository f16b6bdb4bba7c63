#include "views/pictures/scene.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "engine/trace/edits.h"
#include "engine/trace/header.h"

enum { LONGEST_TOPOLOGY_NAME = 40 };

char *picture_title(const char *algorithm, const char *topology_name, const struct topology *topology)
{
    /* A file goes by its name alone. In a list of links, a slash is part of a quoted name. */
    if (!strchr(topology_name, '"'))
        topology_name = basename(topology_name);
    return format_text("%s%s%s", algorithm, *algorithm ? " on " : "",
                       strlen(topology_name) <= LONGEST_TOPOLOGY_NAME
                           ? topology_name
                           : show_count((int64_t)topology->links.count, "link").text);
}

bool scene_init(struct scene *scene, const struct trace *trace, struct failure *failure)
{
    const json_t *header = trace->header;

    if (!header_read_network(header, &scene->topology, &scene->links, failure))
        return WITHIN(failure, "%s:1", trace->name);
    scene->states = json_deep_copy(json_object_get(header, "nodes"));
    scene->looks = header_read_looks(header);
    scene->title = picture_title(text_at(header, "algorithm"),
                                 text_at(json_object_get(header, "topology"), "name"), &scene->topology);
    scene->picture =
        (struct picture){&scene->topology,
                         &scene->links,
                         scene->title,
                         scene->states,
                         (int32_t)most(0, topology_find_node(&scene->topology, text_at(header, "root"))),
                         scene->looks};
    return true;
}

/* -1 if the fault names no link. */
static int32_t arc_of(const struct scene *scene, const json_t *fault)
{
    const struct topology *topology = &scene->topology;
    int32_t from = topology_find_node(topology, text_at(fault, "from")),
            to = topology_find_node(topology, text_at(fault, "to"));

    return from < 0 || to < 0 ? -1 : topology_find_arc(topology, from, to);
}

static void switch_link(struct scene *scene, int32_t arc, bool is_down)
{
    if (arc < 0)
        return;
    if (!scene->down_arcs)
        scene->picture.down_arcs = scene->down_arcs =
            allocate((size_t)scene->links.arc_count, sizeof *scene->down_arcs);
    scene->down_arcs[arc] = scene->down_arcs[scene->topology.reverse[arc]] = is_down;
}

/* A trace of release 0.1 tells only in its text that a change goes one way. */
static void change_delay(struct scene *scene, const json_t *fault)
{
    struct link_change change = {
        arc_of(scene, fault),
        json_object_get(fault, "oneway") ? flag_at(fault, "oneway")
                                         : !!strcasestr(text_at(fault, "text"), "oneway"),
        {1U << LINK_DELAY,
         {.delay_us = most(0, least(microseconds_at(fault, "delay_ms"), LONGEST_DELAY_US))}}};

    if (change.arc >= 0)
        link_table_change(&scene->links, &scene->topology, &change);
}

static void apply_fault(struct scene *scene, const json_t *fault, json_t *state)
{
    const json_t *sides = json_object_get(fault, "sides");

    if (text_is(fault, "kind", "pause") && !flag_at(state, "crashed"))
        json_object_set_new(state, "paused", json_true());
    if (text_is(fault, "kind", "resume"))
        json_object_del(state, "paused");
    if (text_is(fault, "kind", "restart"))
        json_object_del(state, "crashed");
    if (text_is(fault, "kind", "down") || text_is(fault, "kind", "up"))
        switch_link(scene, arc_of(scene, fault), text_is(fault, "kind", "down"));
    if (json_object_get(fault, "delay_ms"))
        change_delay(scene, fault);
    if (sides || text_is(fault, "kind", "heal")) {
        free(scene->sides);
        scene->sides = sides ? allocate((size_t)scene->topology.node_count, sizeof *scene->sides) : NULL;
        for (int32_t node = 0; sides && node < scene->topology.node_count; node++)
            scene->sides[node] = (int32_t)json_integer_value(json_array_get(sides, (size_t)node));
        scene->picture.sides = scene->sides;
    }
}

void scene_apply(struct scene *scene, json_t *event)
{
    json_t *state =
        json_array_get(scene->states, (size_t)topology_find_node(&scene->topology, text_at(event, "node")));

    if (text_is(event, "event", "state")) {
        json_object_update(state, json_object_get(event, "state"));
        edits_apply(json_object_get(event, "edits"), state);
    } else if (text_is(event, "event", "crash")) {
        json_object_set_new(state, "crashed", json_true());
        json_object_del(state, "paused");
    } else if (text_is(event, "event", "fault")) {
        apply_fault(scene, event, state);
    } else if (text_is(event, "event", "end") || text_is(event, "event", "failure")) {
        json_decref(scene->end);
        scene->picture.end = scene->end = json_incref(event);
    }
    if (scene->listen)
        scene->listen(scene->listener, event);
}

void scene_free(struct scene *scene)
{
    topology_free(&scene->topology);
    link_table_free(&scene->links);
    json_decref(scene->states);
    json_decref(scene->looks);
    json_decref(scene->end);
    free(scene->sides);
    free(scene->down_arcs);
    free(scene->title);
}
