#include "topology/formats/tables/rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static bool consists_of(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

bool cell_is_number(const char *cell)
{
    return consists_of(cell, "0123456789.,eE+-") && strpbrk(cell, "0123456789") && !strchr("eE,", *cell);
}

bool cell_is_time(const char *cell)
{
    const char *unit = cell + strspn(cell, "0123456789.,");

    return unit > cell &&
           TEXT_IS_ANY(unit + strspn(unit, " \xc2\xa0"), "ns", "us", "µs", "usec", "ms", "msec", "s", "sec");
}

int64_t cell_count(const char *cell)
{
    return *cell && consists_of(cell, "0123456789") && strlen(cell) < 16 ? strtoll(cell, NULL, 10) : -1;
}

const char *rows_cell(const struct rows *rows, size_t column)
{
    return column < rows->count ? rows->cells[column] : "";
}

bool rows_are_spaced(const struct rows *rows)
{
    return *rows->separators == ' ';
}

static void take_line(struct rows *rows)
{
    const char *text = rows->source = rows->next.text;
    size_t length = strcspn(text, "\r\n");

    if (length >= rows->line_capacity)
        rows->line = reallocate(rows->line, rows->line_capacity = 2 * length + 64, 1);
    memcpy(rows->line, text, length);
    rows->line[length] = '\0';
    rows->next.text += length + (text[length] != '\0') + (text[length] == '\r' && text[length + 1] == '\n');
    rows->next.line++;
}

static bool is_comment(const struct rows *rows)
{
    const char *line = rows->line;

    if (rows->hash_begins_names && *line == '#' && isalnum((unsigned char)line[1]) &&
        strpbrk(line, rows->separators))
        return false;
    return consists_of(line, " \t,;|\"[]{}") || strchr("#%", line[strspn(line, SPACES)]) ||
           strncasecmp(line, "sep=", 4) == 0 || strncmp(line, "```", 3) == 0 ||
           (consists_of(line, " \t|+:=-") && strstr(line, "---"));
}

/* Python prints a row of numbers as [0, 1], or (0, 1), and the first of a list as [[0, 1], and C has braces.
 */
static void erase_brackets(char *line)
{
    char *opening = line + strspn(line, SPACES);

    if (!strchr("[({", *opening))
        return;

    char *closing = line + strcspn(line, "])}");

    if (!*closing || !consists_of(closing, "])},; \t") ||
        !consists_of(line, "[](){}0123456789.,;eE+- \tinfa"))
        return;
    *closing = '\0';
    memset(opening, ' ', strspn(opening, "[({ "));
}

/* In "a b," and "a b;" the mark ends the row, and is no part of the name. */
static void erase_final_mark(char *line)
{
    char *end = line + strlen(line);

    while (end > line && strchr(",; \t", end[-1]))
        *--end = '\0';
}

/* A spreadsheet needs an apostrophe before a name that looks like a formula, and Markdown has **bold**. */
static char *undecorate(char *cell, const char *separators)
{
    size_t length = strlen(cell);

    if (*separators == '|' && length > 4 && strncmp(cell, "**", 2) == 0 &&
        strcmp(cell + length - 2, "**") == 0) {
        cell[length - 2] = '\0';
        return cell + 2;
    }
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1]));
}

static void split(struct rows *rows)
{
    char *rest = rows->line;
    /* Among rows with tabs, one of numbers may have spaces. */
    bool untabbed = *rows->separators == '\t' && consists_of(rest, "0123456789. ");
    bool spaced = rows_are_spaced(rows) || untabbed;
    const char *separators = untabbed ? SPACES : rows->separators;

    for (const char *quote = rest; (quote = strchr(quote, '"')); quote++)
        rows->has_open_quote = !rows->has_open_quote;
    erase_brackets(rest);
    if (spaced)
        erase_final_mark(rest);

    char *brace = strrchr(rest, '}');

    while (rest) {
        rest += spaced ? strspn(rest, separators) : 0;
        if (rows->count >= 2 && *rest == '{' && brace > rest) {
            *brace = '\0';
            rows->dictionary = rest + 1;
            break;
        }
        if (spaced && rows->count >= 2 && *rest == '#')
            break;

        char *cell = text_unquote(text_split(&rest, separators));

        if (rows->count == rows->capacity)
            rows->cells = reallocate(rows->cells, rows->capacity = 2 * rows->capacity + 8, sizeof cell);
        rows->cells[rows->count++] = spaced ? cell : undecorate(cell, separators);
    }
    while (rows->count && !*rows->cells[rows->count - 1])
        rows->count--;
}

bool rows_next_or_comment(struct rows *rows)
{
    rows->count = 0;
    rows->dictionary = NULL;
    rows->has_open_quote = false;
    if (!*rows->next.text || rows->next.text == rows->end)
        return false;
    take_line(rows);
    if (!is_comment(rows))
        split(rows);
    return true;
}

bool rows_next(struct rows *rows)
{
    while (rows_next_or_comment(rows))
        if (rows->count)
            return true;
    return false;
}

bool rows_are_at_end(const struct rows *rows)
{
    struct rows rest = {rows->next, rows->separators};
    bool more = rows_next(&rest);

    rows_free(&rest);
    return !more;
}

static bool are_alike(const struct rows *a, const struct rows *b)
{
    return a->count == b->count && (cell_count(rows_cell(a, 1)) < 0) == (cell_count(rows_cell(b, 1)) < 0) &&
           cell_is_number(rows_cell(a, 1)) == cell_is_number(rows_cell(b, 1));
}

bool rows_are_long_and_even(const struct rows *rows)
{
    enum { LONG_BYTES = 4 << 20, TAIL_BYTES = 4096 };
    size_t length = strlen(rows->next.text);

    if (length < LONG_BYTES)
        return false;

    struct rows head = {rows->next, rows->separators};
    struct rows tail = {{rows->next.text + length - TAIL_BYTES}, rows->separators};
    bool even = rows_next(&head) && head.count <= 3 && rows_next_or_comment(&tail); /* half a row */

    while (even && rows_next(&tail))
        even = are_alike(&head, &tail);
    rows_free(&head);
    rows_free(&tail);
    return even;
}

void rows_free(struct rows *rows)
{
    free(rows->cells);
    free(rows->line);
}
