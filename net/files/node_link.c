/* networkx's node-link JSON, through jansson. */
#include <stdlib.h>
#include <string.h>

#include "net/files/sketch.h"

static json_t *member(json_t *object, const char *name)
{
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value)
        if (strcasecmp(key, name) == 0)
            return value;
    return NULL;
}

static void note(struct sketch *sketch, const char *key, const json_t *value)
{
    char *text = json_is_string(value) || json_is_null(value)
                     ? NULL
                     : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));

    if (text || json_is_string(value))
        sketch_note(sketch, key, text ? text : json_string_value(value));
    free(text);
}

static bool read_items(struct sketch *sketch, json_t *items, const char *what,
                       bool (*end)(struct sketch *sketch, struct failure *failure), struct failure *failure)
{
    size_t i;
    json_t *item, *value;
    const char *key;

    json_array_foreach (items, i, item) {
        json_object_foreach (item, key, value)
            note(sketch, key, value);
        note(sketch, "lon", json_array_get(member(item, "pos"), 0));
        note(sketch, "lat", json_array_get(member(item, "pos"), 1));
        if (!end(sketch, failure))
            return WITHIN(failure, "%s %zu", what, i + 1);
    }
    return true;
}

bool read_node_link(struct sketch *sketch, const char *text, struct failure *failure)
{
    json_error_t error;
    json_t *graph = json_loads(text, 0, &error), *nodes = member(graph, "nodes");
    json_t *links = member(graph, "links") ? member(graph, "links") : member(graph, "edges");

    if (!graph) {
        sketch->line = error.line;
        return REFUSE(failure, "this is not JSON: %s", error.text);
    }
    sketch->graph.directed = json_is_true(member(graph, "directed"));

    bool valid =
        ((json_is_array(links) && (!nodes || json_is_array(nodes))) ||
         REFUSE(failure,
                "node-link JSON is an object with the arrays \"nodes\" and \"links\" (or \"edges\")")) &&
        read_items(sketch, nodes, "node", sketch_end_node, failure) &&
        read_items(sketch, links, "link", sketch_end_link, failure) &&
        (!nodes || sketch_check_declared(sketch, failure));

    json_decref(graph);
    return valid;
}
