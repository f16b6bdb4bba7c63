/* networkx's node-link JSON, through jansson. */
#include <stdlib.h>
#include <string.h>

#include "topology/formats/attributes.h"

static json_t *member(json_t *object, const char *name)
{
    const char *key;
    json_t *value, *exact = json_object_get(object, name);

    json_object_foreach (object, key, value)
        if (!exact && strcasecmp(key, name) == 0)
            return value;
    return exact;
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

/* In D3's files, links name a node that has no id by its place in the list. */
static void note_implied(struct sketch *sketch, json_t *node, size_t index)
{
    note(sketch, "lon", json_array_get(member(node, "pos"), 0));
    note(sketch, "lat", json_array_get(member(node, "pos"), 1));
    if (!member(node, "id") && member(node, "name"))
        sketch_note(sketch, "id", arena_format(&sketch->arena, "%zu", index));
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
        if (end == sketch_end_node)
            note_implied(sketch, item, i);
        if (!end(sketch, failure))
            return WITHIN(failure, "%s %zu", what, i + 1);
    }
    return true;
}

/* Python writes NaN and Infinity, which JSON lacks. The first becomes null, and the second a string. */
static json_t *load(const char *text, json_error_t *error)
{
    char *strict;
    size_t size;
    FILE *file = open_memstream(&strict, &size);

    for (bool quoted = false; *text;) {
        size_t infinity = quoted ? 0 : (*text == '-') + strlen("Infinity");

        if (!quoted && strncmp(text, "NaN", 3) == 0) {
            fputs("null", file);
            text += 3;
        } else if (infinity && strncmp(text + (*text == '-'), "Infinity", strlen("Infinity")) == 0) {
            fprintf(file, "\"%.*s\"", (int)infinity, text);
            text += infinity;
        } else {
            quoted ^= *text == '"';
            if (quoted && *text == '\\' && text[1])
                putc_unlocked(*text++, file);
            putc_unlocked(*text++, file);
        }
    }
    fclose(file);

    json_t *json = json_loads(strict, 0, error);

    free(strict);
    return json;
}

bool read_node_link(struct sketch *sketch, const char *text, struct failure *failure)
{
    json_error_t error;
    json_t *graph = load(text, &error), *nodes = member(graph, "nodes"), *value;
    const char *key;
    json_t *links = member(graph, "links") ? member(graph, "links") : member(graph, "edges");

    if (!graph) {
        sketch->line = error.line;
        return REFUSE(failure, "this is not JSON: %s", error.text);
    }
    sketch->graph.directed =
        json_is_true(member(graph, "directed")) || json_integer_value(member(graph, "directed"));
    json_object_foreach (member(graph, "graph"), key, value)
        attribute_pass_over(sketch, key, "the graph's");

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
