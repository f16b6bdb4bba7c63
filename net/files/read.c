#include <string.h>

#include "base/text.h"
#include "net/files/sketch.h"

const char *const format_names[] = {"edges", "csv", "dot", "gml", "graphml", "json", NULL};

enum format format_of_path(const char *path)
{
    static const char *const others[] = {"edgelist", "tsv", "gv", "xml", NULL};
    static const enum format formats[] = {FORMAT_EDGES, FORMAT_EDGES, FORMAT_DOT, FORMAT_GRAPHML};
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
    int index = text_find(extension, format_names), other = text_find(extension, others);

    return index >= 0 ? (enum format)index : other >= 0 ? formats[other] : FORMAT_UNKNOWN;
}

static const char *skip_blanks_and_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (*text == '#' || strncmp(text, "//", 2) == 0)
            text += strcspn(text, "\r\n");
        else if (strncmp(text, "/*", 2) == 0 && strstr(text, "*/"))
            text = strstr(text, "*/") + 2;
        else
            return text;
    }
}

static bool begins(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 && text[strlen(word)] &&
           strchr(" \t\r\n[{\"", text[strlen(word)]);
}

static enum format format_of_text(const char *text)
{
    text = skip_blanks_and_comments(text);

    const char *bracket = text + strcspn(text, "[{");

    if (*text == '<' && text[1] != '/')
        return FORMAT_GRAPHML;
    if (*text == '{')
        return FORMAT_JSON;
    if (*bracket == '[' && (begins(text, "graph") || begins(text, "creator") || begins(text, "version")))
        return FORMAT_GML;
    if (*bracket == '{' && (begins(text, "graph") || begins(text, "digraph") || begins(text, "strict")))
        return FORMAT_DOT;
    return FORMAT_EDGES;
}

static bool read_sketch(struct sketch *sketch, enum format format, char *bytes, size_t size,
                        struct failure *failure)
{
    char *text = text_skip_mark(bytes);

    if (format == FORMAT_UNKNOWN)
        format = format_of_text(text);
    if (format == FORMAT_GRAPHML)
        return read_graphml(sketch, bytes, size, failure);
    if (strlen(bytes) < size)
        return REFUSE(failure, "this is not UTF-8 text; unpack it, or save it as UTF-8");
    switch (format) {
    case FORMAT_DOT:
        return read_dot(sketch, text, failure);
    case FORMAT_GML:
        return read_gml(sketch, text, failure);
    case FORMAT_JSON:
        return read_node_link(sketch, text, failure);
    default:
        return read_edge_list(sketch, text, failure);
    }
}

bool topology_read(struct topology *topology, struct reading *reading, const char *name, char *bytes,
                   size_t size, struct failure *failure)
{
    struct sketch sketch = {.reading = reading};
    bool valid = read_sketch(&sketch, format_of_path(name), bytes, size, failure);

    if (valid && !sketch.nodes.count) {
        sketch.line = 0;
        valid = REFUSE(failure, "there is no node in this file");
    }
    if (valid)
        sketch_finish(&sketch, topology);
    else if (sketch.line)
        failure_prefix(failure, "%s:%d", name, sketch.line);
    else
        failure_prefix(failure, "%s", name);
    sketch_free(&sketch);
    return valid;
}

void reading_apply(const struct reading *reading, const struct topology *topology, struct link_table *links)
{
    /* A link that is listed one way lends its settings to the way back, unless that is listed too. */
    for (int pass = 0; pass <= reading->listed_one_way; pass++)
        for (size_t i = reading->details.count; i--;) {
            const struct link_detail *detail = &reading->details.at[i];
            int32_t arc = topology_find_arc(topology, detail->link.a, detail->link.b);

            if (arc >= 0)
                link_table_patch(links, arc, &detail->out);
            if (arc >= 0 && !pass) {
                link_table_patch(links, topology->reverse[arc], &detail->out);
                link_table_patch(links, topology->reverse[arc], &detail->back);
            }
        }
}
