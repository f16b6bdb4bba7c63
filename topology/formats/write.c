#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/numbers.h"
#include "base/text.h"
#include "topology/formats/formats.h"

enum { WEIGHT = 2 * LINK_SETTINGS, COLUMNS }; /* each setting, each for the way back, and the weight */

struct writer {
    const struct topology *topology;
    const struct link_table *links;
    FILE *file;
    struct arena arena;
    bool used[COLUMNS];
    const char *keys[COLUMNS];
};

/* Times are bare milliseconds, so that other tools can compute with them. */
static bool is_numeric(int column)
{
    return column == WEIGHT || link_options[column % LINK_SETTINGS].quantity == QUANTITY_TIME;
}

/* In as few digits as read back the same. DOT takes no exponent, so a weight below 1e-20 is rounded. */
static const char *spell_weight(struct writer *writer, double weight)
{
    enum { MOST_DECIMALS = 37 };
    const char *text = NULL;

    for (int decimals = 0; !isnan(weight) && decimals <= MOST_DECIMALS; decimals++) {
        text = arena_format(&writer->arena, "%.*f%s", decimals, weight, fabs(weight) > 1e15 ? ".0" : "");
        if (strtod(text, NULL) == weight)
            break;
    }
    return text;
}

/* NULL where a link has nothing to say. */
static const char *value_of(struct writer *writer, struct link link, int column)
{
    const struct topology *topology = writer->topology;
    int32_t arc = topology_find_arc(topology, link.a, link.b), back = topology->reverse[arc];

    if (column == WEIGHT)
        return spell_weight(writer, topology_weight(topology, arc));

    enum link_setting setting = (enum link_setting)(column % LINK_SETTINGS);
    struct link_model out = link_table_get(writer->links, arc),
                      model = column < LINK_SETTINGS ? out : link_table_get(writer->links, back);

    if (column < LINK_SETTINGS
            ? setting != LINK_DELAY && !link_model_has(&model, setting)
            : (topology->directed && topology_is_usable(topology, back)) || link_model_equal(&out, &model) ||
                  !strcmp(link_model_spell(&out, setting).text, link_model_spell(&model, setting).text))
        return NULL;
    if (is_numeric(column))
        return arena_format(&writer->arena, "%.15g", link_model_number(&model, setting));
    return arena_format(&writer->arena, "%s", link_model_spell(&model, setting).text);
}

static const char *name_of(struct writer *writer, int32_t node)
{
    return arena_format(&writer->arena, "%s", NAME_OF(writer->topology, node));
}

static const struct place *place_of(const struct writer *writer, int32_t node)
{
    const struct place *places = writer->topology->places;

    return places && !isnan(places[node].latitude) && !places[node].only_drawn ? &places[node] : NULL;
}

/* Each is the pattern for a key and a value: numeric, and then not. */
static void write_settings(struct writer *writer, struct link link, const char *separator,
                           const char *const patterns[2])
{
    for (int column = 0; column < COLUMNS; column++) {
        const char *value = writer->used[column] ? value_of(writer, link, column) : NULL;

        if (value) {
            fputs(column ? separator : "", writer->file);
            fprintf(writer->file, patterns[!is_numeric(column)], writer->keys[column], value);
        }
    }
}

#define FOR_EACH_NODE(node, writer) \
    for (int32_t(node) = 0; (node) < (writer)->topology->node_count; (node)++, arena_reset(&(writer)->arena))
#define FOR_EACH_LINK(each, writer)                                                         \
    for (const struct link *(each) = (writer)->topology->links.at;                          \
         (each) && (each) < (writer)->topology->links.at + (writer)->topology->links.count; \
         (each)++, arena_reset(&(writer)->arena))

static void write_what_rows_cannot_say(struct writer *writer)
{
    int32_t named = 0;

    if (writer->topology->directed)
        fputs("# asynet directed\n", writer->file);
    FOR_EACH_LINK (link, writer) {
        if (link->a > named)
            break;
        named += link->a == named;
        if (link->b > named)
            break;
        named += link->b == named;
    }
    FOR_EACH_NODE (node, writer)
        if (named < writer->topology->node_count)
            fprintf(writer->file, "# asynet node %s\n", name_of(writer, node));
}

static void write_edges(struct writer *writer)
{
    const char *separator = " ";

    write_what_rows_cannot_say(writer);
    FOR_EACH_NODE (node, writer)
        separator = strchr(name_of(writer, node), ' ') ? "\t" : separator;
    FOR_EACH_LINK (link, writer) {
        fprintf(writer->file, "%s%s%s%s{", text_quote(&writer->arena, name_of(writer, link->a), ",;|#%{<`"),
                separator, text_quote(&writer->arena, name_of(writer, link->b), ",;|#%{<`"), separator);
        write_settings(writer, *link, ", ", (const char *[]){"'%s': %s", "'%s': '%s'"});
        fputs("}\n", writer->file);
    }
}

static void write_csv(struct writer *writer)
{
    write_what_rows_cannot_say(writer);
    fputs("source,target", writer->file);
    for (int column = 0; column < COLUMNS; column++)
        if (writer->used[column])
            fprintf(writer->file, ",%s", writer->keys[column]);
    FOR_EACH_LINK (link, writer) {
        fprintf(writer->file, "\n%s,%s", text_cell(&writer->arena, name_of(writer, link->a)),
                text_cell(&writer->arena, name_of(writer, link->b)));
        for (int column = 0; column < COLUMNS; column++)
            if (writer->used[column])
                fprintf(writer->file, ",%s",
                        value_of(writer, *link, column) ? value_of(writer, *link, column) : "");
    }
    fputs("\n", writer->file);
}

/* Graphviz keeps names that begin with % for itself. */
const char *dot_identifier(const struct topology *topology, int32_t node, struct arena *arena)
{
    return arena_format(arena, "\"%s%s\"", *NAME_OF(topology, node) == '%' ? "\\" : "",
                        text_dot_label(arena, NAME_OF(topology, node)));
}

static void write_dot(struct writer *writer)
{
    const struct topology *topology = writer->topology;

    fputs(topology->directed ? "digraph {\n" : "graph {\n", writer->file);
    FOR_EACH_NODE (node, writer) {
        const char *identifier = dot_identifier(topology, node, &writer->arena);
        const struct place *place = place_of(writer, node);

        fprintf(writer->file, "  %s", identifier);
        if (strpbrk(identifier, "&\\"))
            fprintf(writer->file, " [label=%s]", identifier);
        if (place)
            fprintf(writer->file, " [latitude=\"%.15g\", longitude=\"%.15g\"]", place->latitude,
                    place->longitude);
        fputs(";\n", writer->file);
    }
    FOR_EACH_LINK (link, writer) {
        fprintf(writer->file, "  %s %s %s [", dot_identifier(topology, link->a, &writer->arena),
                topology->directed ? "->" : "--", dot_identifier(topology, link->b, &writer->arena));
        write_settings(writer, *link, ", ", (const char *[]){"%s=%s", "%s=\"%s\""});
        fputs("];\n", writer->file);
    }
    fputs("}\n", writer->file);
}

/* GML is ASCII. */
static void write_gml_string(struct writer *writer, const char *text)
{
    const char *at = text_markup(&writer->arena, text);
    wchar_t character;

    for (int size; (size = mbtowc(&character, at, MB_CUR_MAX)) > 0; at += size)
        fprintf(writer->file, size > 1 ? "&#%d;" : "%c", (int)character);
}

static void write_gml(struct writer *writer)
{
    fprintf(writer->file, "graph [\n  directed %d\n", writer->topology->directed);
    FOR_EACH_NODE (node, writer) {
        const struct place *place = place_of(writer, node);

        fprintf(writer->file, "  node [ id %d label \"", node);
        write_gml_string(writer, name_of(writer, node));
        fputs("\"", writer->file);
        if (place)
            fprintf(writer->file, " latitude %.7f longitude %.7f", place->latitude, place->longitude);
        fputs(" ]\n", writer->file);
    }
    FOR_EACH_LINK (link, writer) {
        fprintf(writer->file, "  edge [ source %d target %d ", link->a, link->b);
        write_settings(writer, *link, " ", (const char *[]){"%s %s", "%s \"%s\""});
        fputs(" ]\n", writer->file);
    }
    fputs("]\n", writer->file);
}

static void write_graphml(struct writer *writer)
{
    static const char key[] = "  <key id=\"%1$s\" for=\"%2$s\" attr.name=\"%1$s\" attr.type=\"%3$s\"/>\n";
    static const char data[] = "<data key=\"%s\">%s</data>";

    fputs(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
        writer->file);
    for (int i = 0; writer->topology->places && i < 2; i++)
        fprintf(writer->file, key, i ? "longitude" : "latitude", "node", "double");
    for (int column = 0; column < COLUMNS; column++)
        if (writer->used[column])
            fprintf(writer->file, key, writer->keys[column], "edge",
                    is_numeric(column) ? "double" : "string");
    fprintf(writer->file, "  <graph edgedefault=\"%sdirected\">\n", writer->topology->directed ? "" : "un");
    FOR_EACH_NODE (node, writer) {
        const struct place *place = place_of(writer, node);

        fprintf(writer->file, "    <node id=\"%s\">", text_markup(&writer->arena, name_of(writer, node)));
        if (place)
            fprintf(writer->file, "<data key=\"latitude\">%.15g</data><data key=\"longitude\">%.15g</data>",
                    place->latitude, place->longitude);
        fputs("</node>\n", writer->file);
    }
    FOR_EACH_LINK (link, writer) {
        fprintf(writer->file, "    <edge source=\"%s\" target=\"%s\">",
                text_markup(&writer->arena, name_of(writer, link->a)),
                text_markup(&writer->arena, name_of(writer, link->b)));
        write_settings(writer, *link, "", (const char *[]){data, data});
        fputs("</edge>\n", writer->file);
    }
    fputs("  </graph>\n</graphml>\n", writer->file);
}

static void write_members(struct writer *writer, bool first, json_t *members)
{
    fputs(first ? "\n  {" : ",\n  {", writer->file);
    json_dumpf(members, writer->file, JSON_EMBED | JSON_REAL_PRECISION(15));
    json_decref(members);
}

/* networkx looks for "links" up to 3.5, and for "edges" from then on; `edges="links"` suits both. */
static void write_json(struct writer *writer)
{
    fprintf(writer->file, "{\"directed\": %s, \"multigraph\": false, \"graph\": {}, \"nodes\": [",
            writer->topology->directed ? "true" : "false");
    FOR_EACH_NODE (node, writer) {
        const struct place *place = place_of(writer, node);

        write_members(writer, !node,
                      json_pack("{ss so* so*}", "id", name_of(writer, node), "latitude",
                                place ? json_real(place->latitude) : NULL, "longitude",
                                place ? json_real(place->longitude) : NULL));
        fputs("}", writer->file);
    }
    fputs("\n], \"links\": [", writer->file);
    FOR_EACH_LINK (link, writer) {
        write_members(
            writer, link == writer->topology->links.at,
            json_pack("{ss ss}", "source", name_of(writer, link->a), "target", name_of(writer, link->b)));
        fputs(", ", writer->file);
        write_settings(writer, *link, ", ", (const char *[]){"\"%s\": %s", "\"%s\": \"%s\""});
        fputs("}", writer->file);
    }
    fputs("\n]}\n", writer->file);
}

void topology_write(const struct topology *topology, const struct link_table *links, enum format format,
                    FILE *file)
{
    static void (*const writers[])(struct writer * writer) = {write_edges, write_csv,     write_dot,
                                                              write_gml,   write_graphml, write_json};
    struct writer writer = {topology, links, file, .used = {true}};
    struct arena keys = {0};

    for (int column = 0; column < COLUMNS; column++) {
        writer.keys[column] = column == WEIGHT
                                  ? "weight"
                                  : arena_format(&keys, "%s%s", column < LINK_SETTINGS ? "" : "back_",
                                                 link_options[column % LINK_SETTINGS].name);
        FOR_EACH_LINK (link, &writer)
            if (writer.used[column] || (writer.used[column] = value_of(&writer, *link, column)))
                break;
    }
    writers[format](&writer);
    arena_free(&writer.arena);
    arena_free(&keys);
}
