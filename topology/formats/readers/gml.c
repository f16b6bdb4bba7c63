/* GML: keys, each followed by a number, a string, or a list of more keys in brackets. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/readers/entities.h"

enum token { END, OPEN, CLOSE, WORD, STRING, OPEN_STRING };
enum scope { FILE_SCOPE, GRAPH_SCOPE, NODE_SCOPE, EDGE_SCOPE, OTHER_SCOPE };

struct scanner {
    struct sketch *sketch;
    const char *at;
    VECTOR(char) text; /* of the latest word or string */
};

static void advance(struct scanner *scanner)
{
    scanner->sketch->line += *scanner->at == '\n' || (*scanner->at == '\r' && scanner->at[1] != '\n');
    scanner->at++;
}

static enum token scan_string(struct scanner *scanner)
{
    int line = scanner->sketch->line;

    for (scanner->at++; *scanner->at && *scanner->at != '"'; advance(scanner))
        PUSH(scanner->text, *scanner->at);
    if (!*scanner->at) {
        scanner->sketch->line = line;
        return OPEN_STRING;
    }
    scanner->at++;
    return STRING;
}

static enum token scan(struct scanner *scanner)
{
    enum token token = WORD;

    while (*scanner->at && strchr(" \t\r\n#", *scanner->at))
        if (*scanner->at == '#')
            scanner->at += strcspn(scanner->at, "\r\n");
        else
            advance(scanner);
    scanner->text.count = 0;
    if (!*scanner->at)
        token = END;
    else if (*scanner->at == '"')
        token = scan_string(scanner);
    else if (strchr("[]", *scanner->at))
        token = *scanner->at++ == '[' ? OPEN : CLOSE;
    while (token == WORD && !strchr(" \t\r\n[]\"", *scanner->at))
        PUSH(scanner->text, *scanner->at++);
    PUSH(scanner->text, '\0');
    if (token == STRING)
        decode_entities(scanner->text.at);
    return token;
}

static enum scope scope_within(enum scope scope, const char *key)
{
    if (scope == FILE_SCOPE && strcasecmp(key, "graph") == 0)
        return GRAPH_SCOPE;
    if (scope == GRAPH_SCOPE && TEXT_IS_ANY(key, "node", "edge"))
        return strcasecmp(key, "node") == 0 ? NODE_SCOPE : EDGE_SCOPE;
    return OTHER_SCOPE;
}

static void note(struct sketch *sketch, enum scope scope, const char *key, const char *value)
{
    if (scope == NODE_SCOPE || scope == EDGE_SCOPE)
        sketch_note(sketch, key, value);
    else if (scope == GRAPH_SCOPE && TEXT_IS_ANY(key, "directed"))
        sketch->graph.directed = TEXT_IS_ANY(value, "1", "true");
    else if (scope == GRAPH_SCOPE)
        attribute_pass_over(sketch, key, "the graph's");
}

static bool read_list(struct scanner *scanner, enum scope scope, int depth, struct failure *failure);

/* What is wrong with a node or an edge is told at the line on which it opens. */
static bool read_inner_list(struct scanner *scanner, enum scope scope, int depth, struct failure *failure)
{
    struct sketch *sketch = scanner->sketch;
    int first_line = sketch->line;

    if (depth > TOPOLOGY_NESTING_LIMIT)
        return REFUSE(failure, "lists nest more than %d deep", TOPOLOGY_NESTING_LIMIT);
    if (!read_list(scanner, scope, depth, failure))
        return false;

    int last_line = sketch->line;

    sketch->line = first_line;
    if ((scope == NODE_SCOPE && !sketch_end_node(sketch, failure)) ||
        (scope == EDGE_SCOPE && !sketch_end_link(sketch, failure)))
        return false;
    sketch->line = last_line;
    return true;
}

static bool read_list(struct scanner *scanner, enum scope scope, int depth, struct failure *failure)
{
    int first_line = scanner->sketch->line;

    for (enum token token; (token = scan(scanner)) != (depth ? CLOSE : END);) {
        char key[64];

        if (token == END)
            return REFUSE(failure, "the file ends before the [ of line %d is closed", first_line);
        if (token != WORD)
            return REFUSE(failure, "a key, such as node or id, should come here");
        snprintf(key, sizeof key, "%s", scanner->text.at);
        token = scan(scanner);
        if (token == OPEN && !read_inner_list(scanner, scope_within(scope, key), depth + 1, failure))
            return false;
        if (token == END || token == CLOSE || token == OPEN_STRING)
            return REFUSE(
                failure, token == OPEN_STRING ? "the string after %s is not closed" : "%s has no value", key);
        if (token != OPEN)
            note(scanner->sketch, scope, key, scanner->text.at);
    }
    return true;
}

bool read_gml(struct sketch *sketch, const char *text, struct failure *failure)
{
    struct scanner scanner = {sketch, text};

    sketch->line = 1;

    bool valid = read_list(&scanner, FILE_SCOPE, 0, failure) && sketch_check_declared(sketch, failure);

    free(scanner.text.at);
    return valid;
}
