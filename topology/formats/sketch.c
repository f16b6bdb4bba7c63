#include "topology/formats/sketch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"

enum { UNMENTIONED_NODE_LIMIT = 10000 };

void sketch_note(struct sketch *sketch, const char *key, const char *value)
{
    char *copy = arena_allocate(&sketch->arena, strlen(value) + 1, 1);

    for (char *end = copy; *value; value++) {
        bool no_break_space = strncmp(value, "\xc2\xa0", 2) == 0;

        *end++ = (char)(no_break_space || (unsigned char)*value < ' ' ? ' ' : *value);
        value += no_break_space;
    }
    /* Files that were joined have byte-order marks within. */
    for (copy = text_trim(copy); text_skip_mark(copy) != copy;)
        copy = text_trim(text_skip_mark(copy));
    if (*copy)
        PUSH(sketch->attributes, (struct attribute){arena_format(&sketch->arena, "%s", key), copy});
}

/* In any letter case, but "source" is preferred to "Source". */
static char *find(const struct sketch *sketch, const char *key, const char *synonym)
{
    char *found = NULL;

    for (size_t i = 0; i < sketch->attributes.count; i++) {
        const struct attribute *attribute = &sketch->attributes.at[i];

        if (strcmp(attribute->key, key) == 0)
            return attribute->value;
        if (!found && TEXT_IS_ANY(attribute->key, key, synonym))
            found = attribute->value;
    }
    return found;
}

static int32_t mention(struct sketch *sketch, const char *key, const char *of, struct failure *failure)
{
    const char *id = find(sketch, key, NULL);

    if (!id) {
        failure_set(failure, STATUS_BAD_INPUT, "%s has no %s", of, key);
        return -1;
    }

    int32_t node = topology_add_node(&sketch->graph, id, failure);

    if (node == (int32_t)sketch->nodes.count)
        PUSH(sketch->nodes, (struct sketch_node){.place = {NAN, NAN}, .line = sketch->line});
    return node;
}

static bool end(struct sketch *sketch)
{
    sketch->attributes.count = 0;
    sketch->way = AS_THE_GRAPH;
    arena_reset(&sketch->arena);
    return true;
}

static double degrees(const char *text)
{
    struct failure unknown;
    double value;

    return text && parse_real(text, &value, &unknown) ? value : NAN;
}

static const char *wanted_name(const struct sketch *sketch, size_t node)
{
    return sketch->nodes.at[node].label ? sketch->nodes.at[node].label : sketch->graph.names.at[node];
}

static void place_node(struct sketch *sketch, size_t node)
{
    struct reading *reading = sketch->reading;
    struct place place = {degrees(find(sketch, "latitude", "lat")),
                          degrees(find(sketch, "longitude", "lon"))};

    sketch->nodes.at[node].place = isnan(place.latitude + place.longitude) ? (struct place){NAN, NAN} : place;
    if (!*reading->misplaced &&
        (fabs(place.latitude) > 90 || place.longitude < -180 || place.longitude > 360))
        snprintf(reading->misplaced, sizeof reading->misplaced,
                 "the node \"%s\" has the longitude %g and the latitude %g, which are no degrees",
                 wanted_name(sketch, node), place.longitude, place.latitude);
}

bool sketch_end_node(struct sketch *sketch, struct failure *failure)
{
    int32_t index = mention(sketch, "id", "a node", failure);
    const char *label =
        find(sketch, "label", NULL) ? find(sketch, "label", NULL) : find(sketch, "name", NULL);

    if (index < 0)
        return false;

    struct sketch_node *node = &sketch->nodes.at[index];
    json_t *valid = json_string(label ? label : "");

    json_decref(valid);
    if (node->declared)
        return REFUSE(failure, "two nodes have the id \"%s\"", sketch->graph.names.at[index]);
    if (!valid)
        return REFUSE(failure, "a node's label is not UTF-8; save the file as that");
    node->declared = true;
    /* A longer one is a description, and leaves no room for a suffix. */
    node->label = label && strlen(label) <= TOPOLOGY_NAME_LIMIT - 16 ? format_text("%s", label) : NULL;
    place_node(sketch, (size_t)index);
    for (size_t i = 0; i < sketch->attributes.count; i++)
        attribute_pass_over(sketch, sketch->attributes.at[i].key, "the nodes'");
    return end(sketch);
}

bool sketch_end_link(struct sketch *sketch, struct failure *failure)
{
    struct link_detail detail = {.weight = NAN};

    if ((detail.link.a = mention(sketch, "source", "a link", failure)) < 0 ||
        (detail.link.b = mention(sketch, "target", "a link", failure)) < 0 ||
        !attributes_read_link(sketch, &detail, failure))
        return false;
    if (sketch->graph.links.count == TOPOLOGY_LINK_LIMIT)
        return REFUSE(failure, "there are more than %s links", show_number(TOPOLOGY_LINK_LIMIT).text);
    PUSH(sketch->graph.links, detail.link);
    PUSH(sketch->ways, (unsigned char)sketch->way);
    if (detail.out.given || detail.back.given || !isnan(detail.weight))
        PUSH(sketch->reading->details, detail);
    return end(sketch);
}

bool sketch_number_nodes(struct sketch *sketch, int64_t first, int64_t count, struct failure *failure)
{
    if (count > (int64_t)sketch->file_size + UNMENTIONED_NODE_LIMIT)
        return REFUSE(failure, "it counts %s, far more than so short a file can link; is it cut off?",
                      show_count(count, "node").text);
    for (int64_t number = first; number < first + count; number++) {
        sketch_note(sketch, "id", arena_format(&sketch->arena, "%lld", (long long)number));
        if (mention(sketch, "id", "a node", failure) < 0)
            return false;
        end(sketch);
    }
    return true;
}

bool sketch_note_number(struct sketch *sketch, const char *key, const char *number, struct failure *failure)
{
    int64_t value;

    if (!parse_integer(number, 1, sketch->graph.node_count, &value, failure))
        return REFUSE(failure, "\"%s\" is no node: the file numbers them from 1 to %d", number,
                      sketch->graph.node_count);
    sketch_note(sketch, key, sketch->graph.names.at[value - 1]);
    return true;
}

bool sketch_check_declared(struct sketch *sketch, struct failure *failure)
{
    for (size_t i = 0; i < sketch->nodes.count; i++)
        if (!sketch->nodes.at[i].declared) {
            sketch->line = sketch->nodes.at[i].line;
            return REFUSE(failure, "a link names the node \"%s\", which the file does not declare",
                          sketch->graph.names.at[i]);
        }
    return true;
}

/* The second Paris is Paris_2, unless another node wants that name. */
static void name_nodes(struct sketch *sketch, struct topology *topology)
{
    struct topology wanted = {0};
    struct failure impossible;
    int *uses = allocate(sketch->nodes.count, sizeof *uses);

    for (size_t node = 0; node < sketch->nodes.count; node++)
        topology_add_node(&wanted, wanted_name(sketch, node), &impossible);
    for (size_t node = 0; node < sketch->nodes.count; node++) {
        const char *stem = wanted_name(sketch, node), *name = stem;
        int *count = &uses[topology_find_node(&wanted, stem)];

        while (++*count > 1 &&
               topology_find_node(&wanted, name = arena_format(&sketch->arena, "%s_%d", stem, *count)) >= 0)
            continue;
        topology_add_node(topology, name, &impossible);
        end(sketch);
    }
    topology_free(&wanted);
    free(uses);
}

static bool goes_one_way(const struct sketch *sketch, size_t link)
{
    return sketch->ways.at[link] == AS_THE_GRAPH ? sketch->graph.directed || sketch->reading->directed
                                                 : sketch->ways.at[link] == ONE_WAY;
}

/* One link that goes one way makes the graph directed, and each of the others is then two links. */
static void direct_links(struct sketch *sketch, struct topology *topology)
{
    struct reading *reading = sketch->reading;

    reading->listed_one_way = reading->directed || (sketch->graph.directed && !sketch->ways.count);
    for (size_t i = 0; i < sketch->ways.count; i++)
        reading->listed_one_way |= goes_one_way(sketch, i);
    topology->directed = reading->listed_one_way && !reading->undirected;
    for (size_t i = 0; i < sketch->ways.count; i++) {
        struct link link = sketch->graph.links.at[i];

        PUSH(topology->links, link);
        if (topology->directed && !goes_one_way(sketch, i) && link.a != link.b)
            PUSH(topology->links, (struct link){link.b, link.a});
    }
}

void sketch_finish(struct sketch *sketch, struct topology *topology)
{
    name_nodes(sketch, topology);
    direct_links(sketch, topology);
    topology->places = allocate(sketch->nodes.count, sizeof *topology->places);
    for (size_t node = 0; node < sketch->nodes.count; node++)
        topology->places[node] =
            *sketch->reading->misplaced ? (struct place){NAN, NAN} : sketch->nodes.at[node].place;
    topology_finish(topology);
}

void sketch_free(struct sketch *sketch)
{
    for (size_t node = 0; node < sketch->nodes.count; node++)
        free(sketch->nodes.at[node].label);
    topology_free(&sketch->graph);
    arena_free(&sketch->arena);
    free(sketch->nodes.at);
    free(sketch->ways.at);
    free(sketch->attributes.at);
}

void reading_remark(struct reading *reading, const char *format, ...)
{
    char remark[sizeof reading->remarks];
    size_t length = strlen(reading->remarks);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    if (!strstr(reading->remarks, remark) && length + strlen(remark) + 2 < sizeof reading->remarks)
        stpcpy(stpcpy(reading->remarks + length, length ? "; " : ""), remark);
}
