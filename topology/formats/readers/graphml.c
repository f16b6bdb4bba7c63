/* GraphML, through expat. GEXF and XGMML differ from it in a few words, and are read too. */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/recognize.h"

enum item { NOTHING, NODE, EDGE, NODE_OR_EDGE = NODE | EDGE };

struct reader {
    struct sketch *sketch;
    XML_Parser parser;
    struct failure *failure;
    bool failed, in_label, is_directed;
    int depth;
    int graphs;                                /* right below the root; only the first is read */
    enum way ways[TOPOLOGY_NESTING_LIMIT + 2]; /* at each depth, for an edge that does not say */
    json_t *names;                             /* of the keys, by id */
    json_t *defaults[3];                       /* values by name, for each item */
    enum item item, key_item;
    char key[64]; /* the name of the value being read */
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
    reader->item = NOTHING;
}

/* The first of these attributes that tells a direction. */
static enum way way_of(const char **attributes, const char *const *names, enum way otherwise)
{
    for (; *names; names++) {
        const char *word = attribute(attributes, *names);

        if (TEXT_IS_ANY(word, "directed", "true", "1"))
            return ONE_WAY;
        if (TEXT_IS_ANY(word, "undirected", "mutual", "false", "0"))
            return BOTH_WAYS;
    }
    return otherwise;
}

static void begin_graph(struct reader *reader, const char **attributes)
{
    enum way way = way_of(attributes, (const char *[]){"edgedefault", "defaultedgetype", "directed", NULL},
                          reader->ways[reader->depth]);

    reader->ways[reader->depth] = way == ONE_WAY ? ONE_WAY : AS_THE_GRAPH;
    reader->is_directed |= way == ONE_WAY;
}

static void begin_item(struct reader *reader, enum item item, const char **attributes)
{
    end_item(reader);
    if (reader->failed)
        return;
    reader->sketch->line = (int)XML_GetCurrentLineNumber(reader->parser);
    reader->item = item;
    reader->sketch->way =
        way_of(attributes, (const char *[]){"directed", "type", NULL}, reader->ways[reader->depth]);
    for (; *attributes; attributes += 2)
        sketch_note(reader->sketch, attributes[0], attributes[1]);
}

static void name_key(struct reader *reader, const char *class, const char *id, const char *name)
{
    char *key = format_text("%s%s", class, id);

    json_object_set_new(reader->names, key, json_string(*name ? name : id));
    snprintf(reader->key, sizeof reader->key, "%s", *name ? name : id);
    free(key);
}

static void recall_key(struct reader *reader, const char *class, const char *id)
{
    char *key = format_text("%s%s", class, id);
    const char *name = json_string_value(json_object_get(reader->names, key));

    snprintf(reader->key, sizeof reader->key, "%s", name ? name : id);
    free(key);
}

static enum item item_named(const char *word)
{
    return TEXT_IS_ANY(word, "node")      ? NODE
           : TEXT_IS_ANY(word, "edge")    ? EDGE
           : TEXT_IS_ANY(word, "all", "") ? NODE_OR_EDGE
                                          : NOTHING;
}

static void note_value(struct reader *reader, const char *key, const char *value)
{
    if (reader->item == NOTHING)
        attribute_pass_over(reader->sketch, key, "the graph's");
    else
        sketch_note(reader->sketch, key, value);
}

static void keep_default(struct reader *reader)
{
    enum { MOST_DEFAULTS = 100 };

    for (enum item item = NODE; item <= EDGE; item++)
        if (reader->key_item & item && json_object_size(reader->defaults[item]) < MOST_DEFAULTS &&
            (reader->key_item != NODE_OR_EDGE || item == EDGE || !attribute_is_known(reader->key)))
            json_object_set_new(reader->defaults[item], reader->key, json_sprintf("%.255s", reader->text.at));
    if (reader->key_item == NOTHING)
        attribute_pass_over(reader->sketch, reader->key, "the graph's");
}

/* GEXF's attributes of nodes and of edges may share an id, so this goes before it. */
static const char *class_of(enum item item)
{
    return item == NODE ? "node " : "edge ";
}

static void begin_attribute(struct reader *reader, const char *element, const char **attributes)
{
    if (is_named(element, "key")) {
        reader->key_item = item_named(attribute(attributes, "for"));
        name_key(reader, "", attribute(attributes, "id"), attribute(attributes, "attr.name"));
    } else if (is_named(element, "data")) {
        recall_key(reader, "", attribute(attributes, "key"));
    } else if (is_named(element, "attributes")) {
        reader->key_item = item_named(attribute(attributes, "class"));
    } else if (is_named(element, "attribute")) {
        name_key(reader, class_of(reader->key_item), attribute(attributes, "id"),
                 attribute(attributes, "title"));
    } else if (is_named(element, "attvalue")) {
        recall_key(reader, class_of(reader->item),
                   attribute(attributes, *attribute(attributes, "for") ? "for" : "id"));
        note_value(reader, reader->key, attribute(attributes, "value"));
    } else if (is_named(element, "att")) {
        note_value(reader, attribute(attributes, "name"), attribute(attributes, "value"));
    }
}

static bool check_root(const char *element, struct failure *failure)
{
    char name[96];

    if (is_named(element, "graphml") || is_named(element, "gexf") || is_named(element, "graph"))
        return true;
    snprintf(name, sizeof name, "%s, with the root <%.40s>",
             is_named(element, "network")    ? "XML like SNDlib's"
             : is_named(element, "platform") ? "XML like SimGrid's"
                                             : "XML but no GraphML",
             element);
    return refuse_foreign_format(name, failure);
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

    reader->graphs += reader->depth == 1 && is_named(element, "graph");
    if (reader->failed || reader->graphs > 1)
        return;
    note_label(reader);
    reader->in_label = is_named(element, "NodeLabel");
    reader->text.count = 0;
    reader->depth++;
    reader->ways[reader->depth] = reader->ways[reader->depth - 1];
    if (reader->depth > TOPOLOGY_NESTING_LIMIT) {
        reader->sketch->line = (int)XML_GetCurrentLineNumber(reader->parser);
        stop_unless(reader,
                    REFUSE(reader->failure, "elements nest more than %d deep", TOPOLOGY_NESTING_LIMIT));
    } else if (reader->depth == 1 && !check_root(element, reader->failure)) {
        stop_unless(reader, false);
    } else if (is_named(element, "graph")) {
        begin_graph(reader, attributes);
    } else if (is_named(element, "node") || is_named(element, "edge")) {
        begin_item(reader, is_named(element, "node") ? NODE : EDGE, attributes);
    } else if (is_named(element, "hyperedge")) {
        sketch_ignore(reader->sketch, "hyperedges");
    } else {
        begin_attribute(reader, element, attributes);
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
    struct reader *reader = context;

    if (reader->failed || reader->graphs > 1)
        return;
    reader->depth--;
    note_label(reader);
    if (is_named(element, "node") || is_named(element, "edge"))
        end_item(reader);
    else if (is_named(element, "default"))
        keep_default(reader);
    else if (is_named(element, "data"))
        note_value(reader, reader->key, reader->text.at);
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
    if (reader.graphs > 1)
        sketch_ignore(sketch, "all after the first graph");
    sketch->graph.directed = reader.is_directed && !sketch->graph.links.count;
    XML_ParserFree(reader.parser);
    json_decref(reader.names);
    json_decref(reader.defaults[NODE]);
    json_decref(reader.defaults[EDGE]);
    free(reader.text.at);
    return !reader.failed && sketch_check_declared(sketch, failure);
}
