/* Any two cells make a link, so a heading or a stray separator in a list without a header would pass for
 * names. These are the signs that give them away. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/tables/tables.h"

#define SEPARATORS " ,;:-"

/* The length of "Router " in "Router A" and "Router B", or of "id" in "id1" and "id2"; or 0. */
static size_t stem_of_twins(const char *first, const char *second)
{
    size_t length = strlen(first);

    if (length < 3 || strlen(second) != length || strncmp(first, second, length - 1) != 0)
        return 0;

    char last = first[length - 1];

    return isalpha((unsigned char)*first) && strchr("1aA", last) && second[length - 1] == last + 1
               ? length - 1
               : 0;
}

static bool are_words_for_ends(const char *first, const char *second)
{
    return TEXT_IS_ANY(first, "sender", "node", "vertex", "parent", "child", "start", "tail", "head") &&
           TEXT_IS_ANY(second, "receiver", "neighbor", "neighbour", "peer", "child", "parent", "end", "head",
                       "tail");
}

static bool is_word(const char *cell)
{
    return isalpha((unsigned char)*cell) && !strchr(cell, '=');
}

/* As in "u v w" above "1 2 5". */
static bool heads_numbers(const struct rows *first, const struct rows *second)
{
    const char *below = rows_cell(second, 2);

    for (size_t column = 0; column < first->count; column++)
        if (!is_word(first->cells[column]))
            return false;
    return first->count == second->count && (cell_is_number(below) || cell_is_time(below));
}

/* Whether the current row or a later one has either name for an end, or another with their stem. */
static bool names_recur(const struct rows *first, struct rows *rest, size_t stem)
{
    do {
        for (size_t end = 0; end < 2; end++) {
            const char *name = rows_cell(rest, end);

            if (strcmp(name, first->cells[0]) == 0 || strcmp(name, first->cells[1]) == 0 ||
                (stem && strncmp(name, first->cells[0], stem) == 0))
                return true;
        }
    } while (rows_next(rest));
    return false;
}

static bool is_heading(const struct rows *first, struct rows *rest)
{
    size_t stem = stem_of_twins(first->cells[0], first->cells[1]);

    if (first->count > 2)
        return heads_numbers(first, rest) && !names_recur(first, rest, 0);
    return (stem || are_words_for_ends(first->cells[0], first->cells[1])) && !names_recur(first, rest, stem);
}

int find_unknown_heading(struct sketch *sketch, const struct rows *rows)
{
    struct rows first = {rows->next, rows->separators};
    bool could_be = rows_next(&first) && first.count >= 2 && !first.dictionary;
    struct rows rest = {first.next, rows->separators};
    int line = could_be && rows_next(&rest) && is_heading(&first, &rest) ? first.next.line : 0;

    if (line)
        reading_remark(sketch->reading, "took the first row, \"%s\" and \"%s\", for a heading",
                       first.cells[0], first.cells[1]);
    rows_free(&first);
    rows_free(&rest);
    return line;
}

void doubt_first_row(struct sketch *sketch)
{
    const struct topology *graph = &sketch->graph;

    for (size_t i = 1; i < graph->links.count; i++)
        if (graph->links.at[i].a < 2 || graph->links.at[i].b < 2)
            return;
    if (graph->links.count > 1 && graph->links.at[0].b == 1 && !cell_is_number(graph->names.at[0]))
        reading_remark(
            sketch->reading,
            "took the first row, \"%s\" and \"%s\", for a link; if it is a heading, name the columns source and target",
            graph->names.at[0], graph->names.at[1]);
}

/* "b,", "b:", "a->" or "2 5"; but an IPv6 address may end in two colons. */
static bool has_stray_separator(const char *name)
{
    char last = name[strlen(name) - 1];
    bool is_two_numbers = strchr(name, ' ') && !name[strspn(name, "0123456789. ")];

    return last == ',' || last == ';' || (last == ':' && !strstr(name, "::")) || strstr(name, "->") ||
           is_two_numbers;
}

/* As with "a-b" and "b-c", or "b" and "b 5": the one ends with the piece that the other begins with. */
static bool overlap(const char *first, const char *second)
{
    const char *piece = first + strlen(first);
    size_t length = strcspn(second, SEPARATORS);

    while (piece > first && !strchr(SEPARATORS, piece[-1]))
        piece--;
    return length && strlen(piece) == length && strncmp(piece, second, length) == 0;
}

/* Rows that were cut at the wrong separator give links that never meet, while pieces of their names do.
 * Returns such a node among those of the first two links, or -1. */
static int32_t find_miscut_name(const struct topology *graph)
{
    int32_t examined = graph->node_count < 4 ? graph->node_count : 4;

    if ((size_t)graph->node_count != 2 * graph->links.count)
        return -1;
    for (int32_t a = 0; a < examined; a++)
        for (int32_t b = 0; b < examined; b++) {
            bool a_is_whole = !strpbrk(graph->names.at[a], SEPARATORS);
            bool b_is_whole = !strpbrk(graph->names.at[b], SEPARATORS);
            bool like_eu_and_eu_west = a / 2 == b / 2 && (a_is_whole || b_is_whole);

            if (a != b && !like_eu_and_eu_west && overlap(graph->names.at[a], graph->names.at[b]))
                return a_is_whole ? b : a;
        }
    return -1;
}

bool check_bare_names(struct sketch *sketch, struct failure *failure)
{
    const struct topology *graph = &sketch->graph;
    int32_t odd = find_miscut_name(graph);

    for (int32_t node = 0; odd < 0 && node < graph->node_count; node++)
        if (!sketch->nodes.at[node].declared && has_stray_separator(graph->names.at[node]))
            odd = node;
    if (odd < 0)
        return true;
    sketch->line = sketch->nodes.at[odd].line;
    return REFUSE(
        failure,
        "\"%s\" seems to hold a separator. Write one link on each row, with one kind of separator, as in a b 5; if it is a name, put it in double quotes",
        graph->names.at[odd]);
}
