/* Edge lists and CSV: a row for each link, with or without a header. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "net/files/sketch.h"

enum { MOST_COLUMNS = 256, ROWS_SAMPLED = 40 };

struct row {
    char *cells[MOST_COLUMNS];
    int count;
    char *dictionary; /* networkx's {'delay': 5}, without its braces */
};

struct table {
    struct sketch *sketch;
    const char *separators;
    struct row header; /* its ends are renamed source and target */
    int header_line;   /* or 0 */
    char *sample[ROWS_SAMPLED];
    int sample_lines[ROWS_SAMPLED], sampled;
};

static char *next_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");

    *rest = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
    *end = '\0';
    return line;
}

static bool is_empty_or_comment(const char *line)
{
    return !line[strspn(line, " \t,;|\"")] || strchr("#%", line[strspn(line, " \t")]) ||
           strncasecmp(line, "sep=", 4) == 0;
}

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789.,eE+-")] && strpbrk(text, "0123456789");
}

static bool split_row(const struct table *table, char *line, struct row *row, struct failure *failure)
{
    bool spaced =
        *table->separators == ' ' || (*table->separators == '\t' && !line[strspn(line, "0123456789. ")]);
    size_t quotes = 0;

    for (const char *at = line; *at; at++)
        quotes += *at == '"';
    if (quotes % 2)
        return REFUSE(failure, "a quote is not closed; a cell must stay on one line");
    row->count = 0;
    row->dictionary = NULL;
    while (line) {
        line += spaced ? strspn(line, " \t") : 0;
        if (row->count >= 2 && *line == '{' && strrchr(line, '}')) {
            *strrchr(line, '}') = '\0';
            row->dictionary = line + 1;
            break;
        }
        if (spaced && row->count >= 2 && *line == '#')
            break;
        if (row->count == MOST_COLUMNS)
            return REFUSE(failure, "a row has more than %d columns", MOST_COLUMNS);

        char *cell = text_unquote(text_split(&line, spaced ? " \t" : table->separators));

        /* The apostrophe keeps a spreadsheet from taking a name for a formula. */
        row->cells[row->count++] = cell + (!spaced && cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1]));
    }
    while (row->count && !*row->cells[row->count - 1])
        row->count--;
    return true;
}

static bool separates(const char *line, char separator)
{
    for (bool quoted = false; *line && (quoted || *line != '{'); line++) {
        if (*line == separator && !quoted)
            return true;
        quoted ^= *line == '"';
    }
    return false;
}

/* The last rows decide, as the first may be a title. */
static const char *choose_separators(const struct table *table)
{
    static const char *const candidates[] = {"\t", ";", "|", ","};

    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        int rows = 0, first = table->sampled / 2;

        for (int row = first; row < table->sampled; row++)
            rows += separates(table->sample[row], *candidates[i]);
        if (2 * rows >= table->sampled - first && rows)
            return candidates[i];
    }
    return " \t";
}

static int find_column(const struct row *row, const char *const *names)
{
    for (int column = 0; column < row->count; column++)
        if (text_find(row->cells[column], names) >= 0)
            return column;
    return -1;
}

static bool adopt_header(struct row *row)
{
    static const char *const sources[] = {"source", "from",   "src",    "node1",      "node 1", "node_1",
                                          "node_a", "node a", "origin", "FromNodeId", NULL};
    static const char *const targets[] = {"target", "to",     "dst",    "dest",        "node2",    "node 2",
                                          "node_2", "node_b", "node b", "destination", "ToNodeId", NULL};
    static char source_key[] = "source", target_key[] = "target";
    int source = find_column(row, sources), target = find_column(row, targets);
    bool known = false;

    for (int column = 2; column < row->count; column++)
        known |= sketch_knows(row->cells[column]);
    if (source < 0 || target < 0) {
        for (source = 0; source < row->count && !*row->cells[source];)
            source++;
        target = source + 1;
        if (!known || target >= row->count - 1)
            return false;
    }
    row->cells[source] = source_key;
    row->cells[target] = target_key;
    return true;
}

/* Finds the header, and with it the title above. A title may mention a delay, so the last candidate counts.
 */
static bool survey(struct table *table, struct failure *failure)
{
    int words_line = 0, numeric_rows = 0, word_rows = 0;
    struct row row;

    table->separators = choose_separators(table);
    for (int i = 0; i < table->sampled; i++) {
        if (!split_row(table, table->sample[i], &row, &(struct failure){0}) || row.count < 2)
            continue;
        if (!numeric_rows && i < ROWS_SAMPLED / 4 && adopt_header(&row)) {
            table->header = row;
            table->header_line = table->sample_lines[i];
        } else if (is_number(row.cells[0]) && is_number(row.cells[1])) {
            numeric_rows++;
        } else if (!word_rows++ && !numeric_rows && !is_number(row.cells[0]) && !is_number(row.cells[1])) {
            words_line = table->sample_lines[i];
        }
    }
    table->sketch->line = words_line;
    return table->header_line || !words_line || word_rows > 1 || numeric_rows < 2 ||
           REFUSE(
               failure,
               "is this row a heading or a link? Name the columns source and target, or begin a title with #");
}

static char *strip_quotes(char *text)
{
    size_t length = strlen(text = text_trim(text));

    if (length < 2 || !strchr("'\"", text[0]) || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void note_dictionary(struct sketch *sketch, char *entries)
{
    for (char *value; (value = text_split(&entries, ","));) {
        char *key = strip_quotes(text_split(&value, ":"));

        if (value)
            sketch_note(sketch, key, strip_quotes(value));
    }
}

/* Without a header, a number after the ends is a weight, a time is a delay, and KEY=VALUE names itself. */
static bool note_unnamed(struct sketch *sketch, struct row *row, struct failure *failure)
{
    sketch_note(sketch, "source", row->cells[0]);
    sketch_note(sketch, "target", row->cells[1]);
    for (int column = 2; column < row->count; column++) {
        char *cell = row->cells[column], *equals = strchr(cell, '=');

        if (equals) {
            *equals = '\0';
            sketch_note(sketch, cell, equals + 1);
        } else if (column == 2 && isdigit((unsigned char)*cell) && !is_number(cell)) {
            sketch_note(sketch, "delay", cell);
        } else if (is_number(cell) || !*cell) {
            sketch_note(sketch, column == 2 ? "weight" : "", cell);
        } else {
            return REFUSE(
                failure,
                "\"%s\" is no weight or delay. Quote a name that holds a space, begin a title with #, or add the header source,target,…",
                cell);
        }
    }
    return true;
}

static bool read_row(const struct table *table, char *line, struct failure *failure)
{
    struct sketch *sketch = table->sketch;
    struct row row;

    if (!split_row(table, line, &row, failure))
        return false;
    if (row.count < 2 && !table->header_line && !sketch->graph.links.count && *table->separators != ' ')
        return true;
    if (row.count < 2)
        return REFUSE(failure, "a link needs two ends, and this row has only \"%s\"",
                      row.count ? row.cells[0] : "");
    if (table->header_line && row.count > table->header.count)
        return REFUSE(failure,
                      "this row has %d cells, and the header %d; quote a cell that holds the separator",
                      row.count, table->header.count);
    for (int column = 0; table->header_line && column < row.count; column++)
        sketch_note(sketch, table->header.cells[column], row.cells[column]);
    if (!table->header_line && !note_unnamed(sketch, &row, failure))
        return false;
    note_dictionary(sketch, row.dictionary);
    return sketch_end_link(sketch, failure);
}

/* What rows cannot say: the direction, the order of the nodes, and nodes without a link. */
static bool read_comment(struct sketch *sketch, const char *line, struct failure *failure)
{
    static const char node[] = "# asynet node ";

    sketch->graph.directed |= strncmp(line, "# asynet directed", strlen("# asynet directed")) == 0;
    if (strncmp(line, node, strlen(node)) != 0)
        return true;
    sketch_note(sketch, "id", line + strlen(node));
    return sketch_end_node(sketch, failure);
}

static void take_sample(struct table *table, const char *text, struct arena *arena)
{
    for (int line = 1; *text && table->sampled < ROWS_SAMPLED; line++) {
        size_t length = strcspn(text, "\r\n");
        char *copy = strndup(text, length);

        if (copy && !is_empty_or_comment(copy)) {
            table->sample_lines[table->sampled] = line;
            table->sample[table->sampled++] = arena_format(arena, "%s", copy);
        }
        free(copy);
        text += length + (text[length] != '\0') + (text[length] == '\r' && text[length + 1] == '\n');
    }
}

/* Below a header, "#1,#2,5" is a link. */
static bool is_row_after_all(const struct table *table, const char *line, int number)
{
    return table->header_line && number > table->header_line && *line == '#' &&
           isalnum((unsigned char)line[1]) && *table->separators != ' ' &&
           separates(line, *table->separators);
}

/* A heading in words that we do not know reads as a link that touches no other. */
static void doubt_first_row(struct sketch *sketch)
{
    const struct topology *graph = &sketch->graph;

    for (size_t i = 1; i < graph->links.count; i++)
        if (graph->links.at[i].a < 2 || graph->links.at[i].b < 2)
            return;
    if (graph->links.count > 1 && graph->links.at[0].b == 1 && !is_number(graph->names.at[0]))
        sketch_warn(
            sketch,
            "took the first row, \"%.40s\" and \"%.40s\", for a link; if it is a heading, name the columns source and target",
            graph->names.at[0], graph->names.at[1]);
}

bool read_edge_list(struct sketch *sketch, char *text, struct failure *failure)
{
    struct table table = {.sketch = sketch};
    struct arena arena = {0};

    sketch->is_table = true;
    take_sample(&table, text, &arena);

    bool valid = survey(&table, failure);

    for (int number = 1; valid && text; number++) {
        char *line = next_line(&text);

        sketch->line = number;
        if (is_empty_or_comment(line) && !is_row_after_all(&table, line, number))
            valid = read_comment(sketch, line, failure);
        else if (number > table.header_line)
            valid = read_row(&table, line, failure);
    }
    if (valid && !table.header_line)
        doubt_first_row(sketch);
    arena_free(&arena);
    return valid;
}
