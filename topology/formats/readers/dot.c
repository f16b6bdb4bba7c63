/* DOT, through Graphviz's own parser. */
#include <cgraph.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/readers/entities.h"

static char complaint[512];

static int keep_complaint(char *text)
{
    size_t length = strlen(complaint);

    snprintf(complaint + length, sizeof complaint - length, "%s", text);
    return 0;
}

/* Empty for a label that is no name: HTML, a record's fields, or \N, which stands for the id. */
static const char *plain_label(Agnode_t *node, struct arena *arena)
{
    char *label = agget(node, "label"), *shape = agget(node, "shape");

    if (!label || aghtmlstr(label) || (shape && TEXT_IS_ANY(shape, "record", "Mrecord")))
        return "";

    char *plain = arena_allocate(arena, strlen(label) + 1, 1), *end = plain;

    for (; *label; label++) {
        bool escaped = *label == '\\' && label[1];

        label += escaped;
        if (escaped && *label == 'N')
            return "";
        *end++ = (char)(escaped && strchr("nlr", *label) ? ' ' : *label);
    }
    decode_entities(plain);
    return plain;
}

static void note_attributes(struct sketch *sketch, Agraph_t *graph, int kind, void *object)
{
    for (Agsym_t *attribute = NULL; (attribute = agnxtattr(graph, kind, attribute));)
        if (kind == AGEDGE || strcmp(attribute->name, "label") != 0)
            sketch_note(sketch, attribute->name, agxget(object, attribute));
}

/* As the arrowheads are drawn. */
static bool read_edge(struct sketch *sketch, Agraph_t *graph, Agedge_t *edge, struct failure *failure)
{
    const char *direction = agget(edge, "dir") ? agget(edge, "dir") : "";
    bool back = TEXT_IS_ANY(direction, "back");

    sketch->way = TEXT_IS_ANY(direction, "both", "none")      ? BOTH_WAYS
                  : back || TEXT_IS_ANY(direction, "forward") ? ONE_WAY
                                                              : AS_THE_GRAPH;
    sketch_note(sketch, "source", agnameof(back ? aghead(edge) : agtail(edge)));
    sketch_note(sketch, "target", agnameof(back ? agtail(edge) : aghead(edge)));
    note_attributes(sketch, graph, AGEDGE, edge);
    return sketch_end_link(sketch, failure) ||
           WITHIN(failure, "the link from %s to %s", sketch->attributes.at[0].value,
                  sketch->attributes.at[1].value);
}

static bool read_graph(struct sketch *sketch, Agraph_t *graph, struct failure *failure)
{
    sketch->graph.directed = agisdirected(graph);
    for (Agsym_t *attribute = NULL; (attribute = agnxtattr(graph, AGRAPH, attribute));)
        attribute_pass_over(sketch, attribute->name, "the graph's");
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        sketch_note(sketch, "id", agnameof(node));
        sketch_note(sketch, "label", plain_label(node, &sketch->arena));
        note_attributes(sketch, graph, AGNODE, node);
        if (!sketch_end_node(sketch, failure))
            return false;
    }
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            if (!read_edge(sketch, graph, edge, failure))
                return false;
    return true;
}

/* Past a quoted text, an HTML label or a comment that begins here, or else past one character. */
static const char *skip_token(const char *at)
{
    if (*at == '"') {
        for (at++; *at && *at != '"'; at++)
            at += *at == '\\' && at[1];
        return at + (*at != '\0');
    }
    if (*at == '<') {
        for (int depth = 0; *at; at++)
            if (!(depth += (*at == '<') - (*at == '>')))
                return at + 1;
        return at;
    }
    if (strncmp(at, "/*", 2) == 0)
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
    return *at == '#' || strncmp(at, "//", 2) == 0 ? at + strcspn(at, "\n") : at + 1;
}

/* Where the first graph ends, if a second follows; or NULL. Graphviz would keep that one for its next caller.
 */
static const char *find_second_graph(const char *text)
{
    const char *end = NULL;
    int depth = 0;

    for (const char *at = text; *at; at = skip_token(at)) {
        if (*at == '{' && end)
            return end;
        depth += *at == '{';
        if (*at == '}' && !--depth)
            end = at + 1;
    }
    return NULL;
}

bool read_dot(struct sketch *sketch, const char *text, struct failure *failure)
{
    const char *second = find_second_graph(text);
    char *first = format_text("%.*s", second ? (int)(second - text) : INT_MAX, text);
    agusererrf before = agseterrf(keep_complaint);

    *complaint = '\0';

    Agraph_t *graph = agmemread(first);
    const char *line = strstr(complaint, "in line ");

    agseterrf(before);
    free(first);
    if (second)
        sketch_ignore(sketch, "all after the first graph");
    if (!graph) {
        sketch->line = line ? (int)strtol(line + strlen("in line "), NULL, 10) : 0;
        complaint[strcspn(complaint, "\n")] = '\0';
        return REFUSE(failure, "Graphviz finds no graph here%s%s", *complaint ? ": " : "", complaint);
    }

    bool valid = read_graph(sketch, graph, failure);

    agclose(graph);
    return valid;
}
