#include "topology/formats/recognize.h"

#include <assert.h>
#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { BYTES_SEARCHED = 1 << 16, MOST_PATTERNS = 32 };

const char *const format_names[] = {"edges", "csv",    "dot",     "gml",         "graphml",
                                    "json",  "matrix", "counted", "nodes-first", "adjacency",
                                    "pajek", "mtx",    "dimacs",  NULL};

/* A pattern is searched for in the first lines that are no comments. */
static const struct {
    const char *name, *endings, *pattern;
} foreign_formats[] = {
    {"a BRITE topology", ".brite.", "^Topology: *\\( *[0-9]+ +Nodes"},
    {"a GT-ITM graph", ".gb.", "^(GRAPH \\(#nodes|\\* GraphBase graph)"},
    {"an SNDlib network", "", "^(\\?SNDlib|NODES +\\()"},
    {"a REPETITA graph", "", "^NODES [0-9]+\\s+label x y"},
    {"a Rocketfuel router map", ".cch.", "^-?[0-9]+ +@[^ ]+ .*\\([0-9]+\\).* -> "},
    {"a TSPLIB instance", ".tsp.atsp.", "\n(NODE_COORD_SECTION|EDGE_WEIGHT_SECTION|EDGE_DATA_SECTION)"},
    {"a SteinLib instance", ".stp.", "^(33D32945|SECTION +(Graph|Comment))"},
    {"a UCINET DL file", ".dl.", "^dl[ ,\r\n]+n *= *[0-9]"},
    {"a GDF file", ".gdf.", "^nodedef>"},
    {"a LEDA graph", ".gw.", "^LEDA\\.GRAPH"},
    {"a LEMON graph", ".lgf.", "^@(nodes|arcs|edges)\\s"},
    {"a Tulip graph", ".tlp.", "^\\(tlp "},
    {"a Mermaid diagram", ".mmd.", "^(graph|flowchart) +(TD|TB|LR|RL|BT)\\s*[;\r\n]"},
    {"a graph6 or sparse6 file", ".g6.s6.", "^>>(graph|sparse)6<<"},
    {"networkx's multiline adjacency list", "", "^([^ \n]+ 0\r?\n)*[^{\n]+ [0-9]+\r?\n[^ \n]+ \\{['}]"},
    {"an OMNeT++ network", ".ned.", NULL},
    {"a Cytoscape SIF file", ".sif.", NULL},
    {"an LGL file", ".lgl.", NULL},
    {"a METIS graph", ".metis.", NULL},
    {"YAML", ".yaml.yml.", "(^|\n)(topology|nodes|links):[ \r]*\n +[-a-z]+[: ]"},
    {"a Python program", ".py.", "^(from [a-z.]+ import|import mininet)"},
    {"a spreadsheet in its own format", ".xlsx.xls.ods.", NULL},
};

static const char *ending_of(const char *path)
{
    return strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
}

enum format format_of_path(const char *path)
{
    static const struct {
        const char *ending;
        enum format format;
    } others[] = {{"edgelist", FORMAT_EDGES},
                  {"tsv", FORMAT_EDGES},
                  {"gv", FORMAT_DOT},
                  {"xml", FORMAT_GRAPHML},
                  {"adjlist", FORMAT_ADJACENCY}};
    int index = text_find(ending_of(path), format_names);

    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcasecmp(ending_of(path), others[i].ending) == 0)
            return others[i].format;
    return index >= 0 ? (enum format)index : FORMAT_UNKNOWN;
}

bool is_named_an_edge_list(const char *path)
{
    return TEXT_IS_ANY(ending_of(path), "edges", "edgelist", "ncol");
}

static const char *skip_blanks_and_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (*text == '#' || *text == '%' || strncmp(text, "//", 2) == 0)
            text += strcspn(text, "\r\n");
        else if (strncmp(text, "/*", 2) == 0 && strstr(text, "*/"))
            text = strstr(text, "*/") + 2;
        else
            return text;
    }
}

/* Compiling takes far longer than reading a small file, which a sweep does for every run. */
static const regex_t *compiled(const char *pattern)
{
    static struct {
        const char *pattern;
        regex_t regex;
    } known[MOST_PATTERNS];
    size_t i = 0;

    while (known[i].pattern && known[i].pattern != pattern) {
        i++;
        assert(i < MOST_PATTERNS);
    }
    if (!known[i].pattern)
        regcomp(&known[i].regex, known[i].pattern = pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    return &known[i].regex;
}

/* Every pattern needs a letter or a brace, so a list of numbers is spared them all. */
static bool matches(const char *text, const char *pattern)
{
    char *head = duplicate(text, strnlen(text, BYTES_SEARCHED) + 1, 1);

    head[strnlen(text, BYTES_SEARCHED)] = '\0';

    bool found =
        head[strspn(head, "0123456789.,;- \t\r\n")] && regexec(compiled(pattern), head, 0, NULL, 0) == 0;

    free(head);
    return found;
}

/* Its ends may have any names, even one that begins another format. */
static bool begins_with_networkx_link(const char *text)
{
    return matches(text, "^[^\r\n]+[ \t]\\{'[^{}\r\n]*\\}([\r\n]|$)");
}

static enum format format_of_text(const char *text)
{
    if (matches(text, "^\\s*%+ *MatrixMarket"))
        return FORMAT_MATRIX_MARKET;
    text = skip_blanks_and_comments(text);
    if (*text == '<' && text[1] != '/')
        return FORMAT_GRAPHML;
    /* C's {{0, 1}, and so on, is a table. */
    if (*text == '{' && !isdigit((unsigned char)text[strspn(text, "{ \t\r\n")]))
        return FORMAT_JSON;
    if (begins_with_networkx_link(text))
        return FORMAT_EDGES;
    if (matches(text, "^(graph|creator|version)((\\s|\")[^[{]*)?\\["))
        return FORMAT_GML;
    if (matches(text, "^(graph|digraph|strict)((\\s|\")[^[{]*)?\\{"))
        return FORMAT_DOT;
    if (matches(text, "^\\*(network|vertices)\\s"))
        return FORMAT_PAJEK;
    if (matches(text, "^(c([ \t][^\r\n]*)?[\r\n]+)*p[ \t]+[a-z]{2,}[ \t]+[0-9]+[ \t]+[0-9]+\\s"))
        return FORMAT_DIMACS;
    return FORMAT_EDGES;
}

enum format recognize_format(const char *path, const char *text)
{
    enum format named = format_of_path(path);

    if (named != FORMAT_UNKNOWN && named != FORMAT_EDGES && named != FORMAT_CSV)
        return named;

    enum format shown = format_of_text(text);

    /* A table's first name may begin with < or {, or be "graph". */
    return named == FORMAT_UNKNOWN || shown >= FORMAT_PAJEK ? shown : FORMAT_EDGES;
}

const char *recognize_foreign_format(const char *path, const char *text)
{
    char ending[16];

    snprintf(ending, sizeof ending, ".%.12s.", ending_of(path));
    text = skip_blanks_and_comments(text);
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (strcasestr(foreign_formats[i].endings, ending) ||
            (foreign_formats[i].pattern && matches(text, foreign_formats[i].pattern) &&
             !begins_with_networkx_link(text)))
            return foreign_formats[i].name;
    return NULL;
}

bool refuse_foreign_format(const char *name, struct failure *failure)
{
    return REFUSE(failure,
                  "this is %s, which asynet does not read; convert it to an edge list, GML or GraphML", name);
}
