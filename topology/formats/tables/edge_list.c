/* Edge lists and CSV: a row for each link, with or without a header. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/tables/tables.h"

enum { MOST_COLUMNS = 256 };

struct header {
    int line;                       /* or 0 */
    int unknown_line;               /* of a heading in words that mean nothing to us, or 0 */
    const char *keys[MOST_COLUMNS]; /* those of the ends are renamed source and target */
    size_t count;
    struct arena arena;
};

static size_t find_column(const struct rows *rows, const char *const *names)
{
    size_t column = 0;

    while (column < rows->count && text_find(rows->cells[column], names) < 0)
        column++;
    return column;
}

/* The ends go by their headings, or else stand before a column that we know. */
static bool find_ends(const struct rows *rows, size_t *source, size_t *target)
{
    static const char *const sources[] = {"source", "from",   "src",    "node1",      "node 1", "node_1",
                                          "node_a", "node a", "origin", "FromNodeId", NULL};
    static const char *const targets[] = {"target", "to",     "dst",    "dest",        "node2",    "node 2",
                                          "node_2", "node_b", "node b", "destination", "ToNodeId", NULL};
    bool known = false;

    if (rows->count > MOST_COLUMNS)
        return false;
    *source = find_column(rows, sources);
    *target = find_column(rows, targets);
    if (*source < rows->count && *target < rows->count)
        return true;
    for (*source = 0; *source < rows->count && !*rows->cells[*source];)
        ++*source;
    *target = *source + 1;
    for (size_t column = *target + 1; column < rows->count; column++)
        known |= attribute_is_known(rows->cells[column]);
    return known;
}

bool row_names_link_columns(const struct rows *rows)
{
    size_t source, target;

    return find_ends(rows, &source, &target);
}

static bool adopt_header(struct header *header, const struct rows *rows)
{
    size_t source, target;

    if (rows->dictionary || !find_ends(rows, &source, &target))
        return false;
    /* Below a header, "from,to,5" is a link. */
    for (size_t column = 0; header->line && column < rows->count; column++)
        if (cell_is_number(rows->cells[column]))
            return false;
    header->line = rows->next.line;
    header->count = rows->count;
    for (size_t column = 0; column < rows->count; column++)
        header->keys[column] = column == source   ? "source"
                               : column == target ? "target"
                                                  : arena_format(&header->arena, "%s", rows->cells[column]);
    return true;
}

/* Finds the header, and with it the title above. A title may mention a delay, so the last candidate counts.
 */
static bool survey(struct sketch *sketch, struct rows *rows, struct header *header, struct failure *failure)
{
    struct position start = rows->next;
    int words_line = 0, numeric_rows = 0, word_rows = 0;

    for (int i = 0; i < ROWS_SAMPLED && rows_next(rows); i++) {
        int numbers = cell_is_number(rows->cells[0]) + cell_is_number(rows_cell(rows, 1));

        if (rows->count < 2 || rows->has_open_quote || rows->dictionary ||
            (!numeric_rows && i < TITLE_ROWS && adopt_header(header, rows)))
            continue;
        if (numbers == 2)
            numeric_rows++;
        else if (!word_rows++ && !numeric_rows && !numbers)
            words_line = rows->next.line;
    }
    rows->next = start;
    if (!header->line)
        header->unknown_line = find_unknown_heading(sketch, rows);
    sketch->line = words_line;
    return header->line || header->unknown_line || !words_line || word_rows > 1 || numeric_rows < 2 ||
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

static void note_named(struct sketch *sketch, const struct rows *rows, const struct header *header)
{
    for (size_t column = 0; column < rows->count; column++) {
        const char *key = header->keys[column], *cell = rows->cells[column];

        if (TEXT_IS_ANY(key, "type") && TEXT_IS_ANY(cell, "directed", "undirected"))
            sketch->way = TEXT_IS_ANY(cell, "directed") ? ONE_WAY : AS_THE_GRAPH;
        else if (*key)
            sketch_note(sketch, key, cell);
    }
}

/* Cuts "a->b" in two, and returns the second end; or NULL. Before a second name, it is a name itself. */
static char *cut_at_arrow(const struct rows *rows, const char **arrow)
{
    static const char *const arrows[] = {"<-->", "<->", "-->", "<--", "->", "<-", "→", "←", "↔"};
    char *cell = rows->cells[0];

    if (!strpbrk(cell, "<>\xe2") || rows->dictionary || *rows->source == '"' ||
        (rows->count > 1 && !cell_is_number(rows->cells[1]) && !cell_is_time(rows->cells[1])))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        char *found = strstr(cell, arrows[i]);

        if (found && found > cell && found[strlen(arrows[i])]) {
            *arrow = arrows[i];
            *found = '\0';
            return found + strlen(arrows[i]);
        }
    }
    return NULL;
}

static bool is_arrow(const char *cell)
{
    return !isalnum((unsigned char)*cell) &&
           TEXT_IS_ANY(cell, "<-", "<--", "←", "->", "-->", "=>", "→", "-", "--", "<->", "<-->", "–", "↔");
}

/* "a b", "a -> b" or "a->b". Returns how many cells that takes, or 0 if there is one end only. */
static size_t note_ends(struct sketch *sketch, const struct rows *rows)
{
    const char *arrow = NULL, *first = rows->cells[0], *second = cut_at_arrow(rows, &arrow);
    size_t cells = 1;

    if (!second && rows->count < 2)
        return 0;
    if (!second) {
        arrow = rows->count > 2 && is_arrow(rows->cells[1]) ? rows->cells[1] : NULL;
        cells = arrow ? 3 : 2;
        second = rows->cells[cells - 1];
    }

    bool back = arrow && TEXT_IS_ANY(arrow, "<-", "<--", "←");
    bool forth = arrow && TEXT_IS_ANY(arrow, "->", "-->", "=>", "→");

    sketch_note(sketch, "source", back ? second : first);
    sketch_note(sketch, "target", back ? first : second);
    sketch->way = back || forth ? ONE_WAY : AS_THE_GRAPH;
    return cells;
}

static bool refuse_lone_end(const struct rows *rows, struct failure *failure)
{
    return REFUSE(failure, "a link needs two ends, and this row has only \"%s\"", rows->cells[0]);
}

/* Without a header, a number after the ends is a weight, a time is a delay, and KEY=VALUE names itself. */
static bool note_unnamed(struct sketch *sketch, const struct rows *rows, struct failure *failure)
{
    size_t first = note_ends(sketch, rows);

    if (!first)
        return refuse_lone_end(rows, failure);
    for (size_t column = first; column < rows->count; column++) {
        char *cell = rows->cells[column], *equals = strchr(cell, '=');
        bool unit_follows = column + 1 < rows->count && time_unit_named(rows->cells[column + 1]);

        if (equals) {
            *equals = '\0';
            sketch_note(sketch, cell, equals + 1);
        } else if (column == first && unit_follows && cell_is_number(cell)) {
            sketch_note(sketch, "delay",
                        arena_format(&sketch->arena, "%s%s", cell, time_unit_named(rows->cells[++column])));
        } else if (column == first && isdigit((unsigned char)*cell) && !cell_is_number(cell)) {
            sketch_note(sketch, "delay", cell);
        } else if (column == first && cell_is_number(cell)) {
            sketch_note(sketch, "weight", cell);
        } else if (cell_is_number(cell)) {
            sketch_ignore(sketch, "column %zu", column + 1);
        } else if (*cell) {
            return REFUSE(
                failure,
                "\"%s\" is no weight or delay. Quote a name that holds a space, begin a title with #, or add the header source,target,…",
                cell);
        }
    }
    return true;
}

static bool check_row(const struct rows *rows, const struct header *header, struct failure *failure)
{
    const char *first = rows->cells[0];

    if (rows->has_open_quote)
        return REFUSE(failure, "a quote is not closed; a cell must stay on one line");
    if (rows->count > MOST_COLUMNS)
        return REFUSE(failure, "a row has more than %d columns", MOST_COLUMNS);
    if (header->line && rows->count < 2)
        return refuse_lone_end(rows, failure);
    if (header->line && rows->count > header->count)
        return REFUSE(failure,
                      "this row has %zu cells, and the header %zu; quote a cell that holds the separator",
                      rows->count, header->count);
    if (!header->line && !rows->dictionary && *first && strchr("([", *first) && !strpbrk(first, "])"))
        return REFUSE(
            failure, "\"%s\" is a piece of a list or a tuple; write a link as two names, such as a b", first);
    return true;
}

static bool read_row(struct sketch *sketch, const struct rows *rows, const struct header *header,
                     struct failure *failure)
{
    if (rows->count == 1 && !header->line && !sketch->graph.links.count && !rows_are_spaced(rows) &&
        !rows->has_open_quote)
        return true; /* a title */
    if (!check_row(rows, header, failure))
        return false;
    if (header->line)
        note_named(sketch, rows, header);
    else if (!note_unnamed(sketch, rows, failure))
        return false;
    note_dictionary(sketch, rows->dictionary);
    return sketch_end_link(sketch, failure);
}

/* SNAP and KONECT say so in a comment. Most algorithms need links that go both ways, so the user decides. */
static void heed_direction(struct sketch *sketch, const char *line)
{
    const char *words = line + strspn(line, "#% \t");
    bool says_directed = strncasecmp(words, "directed", strlen("directed")) == 0 ||
                         strncmp(words, "asym", strlen("asym")) == 0;

    if (says_directed && !sketch->reading->directed && !sketch->reading->undirected)
        reading_remark(sketch->reading,
                       "its heading calls it directed, but links go both ways without --directed");
}

/* What rows cannot say: the direction, the order of the nodes, and nodes without a link. */
static bool read_comment(struct sketch *sketch, const char *line, struct failure *failure)
{
    static const char node[] = "# asynet node ";

    if (!sketch->graph.links.count)
        heed_direction(sketch, line);
    sketch->graph.directed |= strncmp(line, "# asynet directed", strlen("# asynet directed")) == 0;
    if (strncmp(line, node, strlen(node)) != 0)
        return true;
    sketch_note(sketch, "id", line + strlen(node));
    return sketch_end_node(sketch, failure);
}

bool read_edge_list(struct sketch *sketch, struct rows *rows, struct failure *failure)
{
    struct header header = {0};
    /* Names may be anything if they are quoted, or were listed before. */
    bool has_bare_names = !sketch->nodes.count && !strchr(rows->next.text, '"');
    bool valid = survey(sketch, rows, &header, failure);

    while (valid && rows_next_or_comment(rows)) {
        sketch->line = rows->next.line;
        rows->hash_begins_names = header.line && sketch->line >= header.line && !rows_are_spaced(rows);
        has_bare_names &= !rows->dictionary;
        if (!rows->count)
            valid = read_comment(sketch, rows->line, failure);
        else if (sketch->line > header.line && sketch->line != header.unknown_line)
            valid = read_row(sketch, rows, &header, failure);
    }
    if (valid && !header.line && !header.unknown_line)
        doubt_first_row(sketch);
    arena_free(&header.arena);
    return valid && (header.line || !has_bare_names || check_bare_names(sketch, failure));
}
