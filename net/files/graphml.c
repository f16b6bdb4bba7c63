/* GraphML, through expat. */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "net/files/sketch.h"

enum item { NOTHING, NODE, EDGE };

struct reader {
    struct sketch *sketch;
    XML_Parser parser;
    struct failure *failure;
    bool failed, has_graph, in_label;
    int depth;
    json_t *names;       /* of the keys, by id */
    json_t *defaults[3]; /* values by name, for each item */
    enum item item, key_item;
    bool both_ways; /* this edge of a directed graph */
    char key[64];   /* the name of the value being read */
    VECTOR(char) text;
};

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcasecmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static bool is_named(const char *element, const char *name)
{
    return strcasecmp(strchr(element, ':') ? strchr(element, ':') + 1 : element, name) == 0;
}

static void stop_unless(struct reader *reader, bool well)
{
    reader->failed |= !well;
    if (!well)
        XML_StopParser(reader->parser, false);
}

static void end_item(struct reader *reader)
{
    struct sketch *sketch = reader->sketch;
    const char *name;
    json_t *value;

    if (reader->item == NOTHING || reader->failed)
        return;
    json_object_foreach (reader->defaults[reader->item], name, value)
        sketch_note(sketch, name, json_string_value(value));
    stop_unless(reader, (reader->item == NODE ? sketch_end_node : sketch_end_link)(sketch, reader->failure));
    if (reader->item == EDGE && reader->both_ways && !reader->failed) {
        struct link link = sketch->graph.links.at[sketch->graph.links.count - 1];

        PUSH(sketch->graph.links, (struct link){link.b, link.a});
    }
    reader->item = NOTHING;
}

static void begin_item(struct reader *reader, enum item item, const char **attributes)
{
    end_item(reader);
    if (reader->failed)
        return;
    reader->sketch->line = (int)XML_GetCurrentLineNumber(reader->parser);
    reader->item = item;
    reader->both_ways =
        reader->sketch->graph.directed && strcasecmp(attribute(attributes, "directed"), "false") == 0;
    for (; *attributes; attributes += 2)
        sketch_note(reader->sketch, attributes[0], attributes[1]);
}

static void begin_key(struct reader *reader, const char **attributes)
{
    const char *id = attribute(attributes, "id"), *name = attribute(attributes, "attr.name");

    json_object_set_new(reader->names, id, json_string(*name ? name : id));
    snprintf(reader->key, sizeof reader->key, "%s", *name ? name : id);
    reader->key_item = strcasecmp(attribute(attributes, "for"), "node") == 0 ? NODE : EDGE;
}

/* Ends the text so far. yEd puts a label's text before the label's own elements. */
static void note_label(struct reader *reader)
{
    PUSH(reader->text, '\0');
    if (reader->in_label && reader->item == NODE)
        sketch_note(reader->sketch, "label", reader->text.at);
    reader->in_label = false;
}

static void on_open(void *context, const char *element, const char **attributes)
{
    struct reader *reader = context;

    note_label(reader);
    reader->in_label = is_named(element, "NodeLabel");
    reader->text.count = 0;
    if (++reader->depth > TOPOLOGY_NESTING_LIMIT && !reader->failed) {
        reader->sketch->line = (int)XML_GetCurrentLineNumber(reader->parser);
        stop_unless(reader,
                    REFUSE(reader->failure, "elements nest more than %d deep", TOPOLOGY_NESTING_LIMIT));
    } else if (is_named(element, "graph") && !reader->has_graph) {
        reader->has_graph = true;
        reader->sketch->graph.directed = strcasecmp(attribute(attributes, "edgedefault"), "directed") == 0;
    } else if (is_named(element, "node") || is_named(element, "edge")) {
        begin_item(reader, is_named(element, "node") ? NODE : EDGE, attributes);
    } else if (is_named(element, "key")) {
        begin_key(reader, attributes);
    } else if (is_named(element, "data")) {
        const char *name = json_string_value(json_object_get(reader->names, attribute(attributes, "key")));

        snprintf(reader->key, sizeof reader->key, "%s", name ? name : attribute(attributes, "key"));
    }
}

static void on_text(void *context, const char *text, int size)
{
    struct reader *reader = context;

    for (int i = 0; i < size; i++)
        PUSH(reader->text, text[i]);
}

static void on_close(void *context, const char *element)
{
    enum { MOST_DEFAULTS = 100 };
    struct reader *reader = context;

    reader->depth--;
    note_label(reader);
    if (is_named(element, "node") || is_named(element, "edge"))
        end_item(reader);
    else if (is_named(element, "default") &&
             json_object_size(reader->defaults[reader->key_item]) < MOST_DEFAULTS)
        json_object_set_new(reader->defaults[reader->key_item], reader->key,
                            json_sprintf("%.255s", reader->text.at));
    else if (is_named(element, "data") && reader->item != NOTHING)
        sketch_note(reader->sketch, reader->key, reader->text.at);
    reader->text.count = 0;
}

bool read_graphml(struct sketch *sketch, const char *bytes, size_t size, struct failure *failure)
{
    struct reader reader = {sketch, XML_ParserCreate(NULL), failure, .names = json_object(),
                            .defaults = {NULL, json_object(), json_object()}};

    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_open, on_close);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    if (XML_Parse(reader.parser, bytes, (int)size, true) != XML_STATUS_OK && !reader.failed) {
        sketch->line = (int)XML_GetCurrentLineNumber(reader.parser);
        reader.failed = !REFUSE(failure, "this is not well-formed XML: %s",
                                XML_ErrorString(XML_GetErrorCode(reader.parser)));
    }
    XML_ParserFree(reader.parser);
    json_decref(reader.names);
    json_decref(reader.defaults[NODE]);
    json_decref(reader.defaults[EDGE]);
    free(reader.text.at);
    return !reader.failed && sketch_check_declared(sketch, failure);
}
