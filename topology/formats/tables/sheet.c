#include "topology/formats/tables/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

enum {
    SPARE_ROWS = TITLE_ROWS + 4, /* for titles, labels and footnotes */
    WIDEST_EDGE_LIST = 4,        /* of bare numbers: two ends, a weight and a time */
};

static double number_in(const char *cell)
{
    char copy[32];

    snprintf(copy, sizeof copy, "%s", cell);
    if (strchr(copy, ','))
        *strchr(copy, ',') = '.';
    return strtod(copy, NULL);
}

enum entry entry_of(const char *cell)
{
    if (cell[0] == '0' && !cell[1])
        return ENTRY_NO_LINK;
    if (cell_is_number(cell) || cell_is_time(cell)) {
        double number = number_in(cell);

        return number == 0 || number == -1           ? ENTRY_NO_LINK
               : number == 1 && cell_is_number(cell) ? ENTRY_ONE
                                                     : ENTRY_NUMBER;
    }
    if (TEXT_IS_ANY(cell, "", "-", "--", "–", "—", ".", "*", "x", "?", "na", "n/a", "#n/a", "nan", "null",
                    "none"))
        return ENTRY_BLANK;
    return TEXT_IS_ANY(cell, "inf", "infinity", "∞", "false") ? ENTRY_NO_LINK
           : TEXT_IS_ANY(cell, "true")                        ? ENTRY_ONE
                                                              : ENTRY_WORD;
}

static bool is_word(const char *cell)
{
    return entry_of(cell) == ENTRY_WORD;
}

/* Reading ends early where the rows far outnumber the columns. */
static bool load(struct sheet *sheet, struct rows *rows)
{
    size_t widest = 0;

    while (rows_next(rows)) {
        struct sheet_row row = {arena_allocate(&sheet->arena, rows->count, sizeof(char *)), rows->count,
                                .line = rows->next.line};

        for (size_t i = 0; i < rows->count; i++)
            row.cells[i] =
                strcpy(arena_allocate(&sheet->arena, strlen(rows->cells[i]) + 1, 1), rows->cells[i]);
        PUSH(sheet->rows, row);
        widest = widest > rows->count ? widest : rows->count;
        if (sheet->rows.count > 4 * widest + SPARE_ROWS || rows->dictionary ||
            (sheet->rows.count <= TITLE_ROWS && row_names_link_columns(rows) && rows->count == 3))
            return false;
    }
    return true;
}

/* Drops the empty columns on the left and the footnotes, and counts the values. */
static void trim(struct sheet *sheet)
{
    size_t margin = SIZE_MAX;

    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct sheet_row *row = &sheet->rows.at[i];
        size_t empty = 0;

        while (!*row->cells[empty])
            empty++;
        margin = row->count > 1 && empty < margin ? empty : margin;
    }
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct sheet_row *row = &sheet->rows.at[i];

        if (row->count > margin) {
            row->cells += margin;
            row->count -= margin;
        }
        for (size_t column = 1; column < row->count; column++) {
            enum entry entry = entry_of(row->cells[column]);

            row->values += entry != ENTRY_WORD;
            row->numbers += entry != ENTRY_WORD && entry != ENTRY_BLANK;
        }
    }
    while (sheet->rows.count) {
        const struct sheet_row *last = &sheet->rows.at[sheet->rows.count - 1];

        if (last->numbers || !is_word(last->cells[0]) ||
            (last->values == last->count - 1 && !strpbrk(last->cells[0], " :")))
            break;
        sheet->rows.count--;
    }
}

/* Spaces cannot mark an empty cell, so an upper triangle is known by its rows, which each lose one. */
static size_t indent_of(const struct sheet *sheet, size_t row)
{
    const struct sheet_row *first = &sheet->rows.at[sheet->top];

    return sheet->spaced && first[row].count + row == first->count ? row : 0;
}

const char *sheet_value(const struct sheet *sheet, size_t row, size_t column)
{
    const struct sheet_row *cells = &sheet->rows.at[sheet->top + row];
    size_t indent = indent_of(sheet, row), index = column - indent + sheet->has_row_labels;

    return column >= indent && index < cells->count ? cells->cells[index] : "";
}

const char *sheet_row_label(const struct sheet *sheet, size_t row)
{
    return sheet->has_row_labels ? sheet->rows.at[sheet->top + row].cells[0] : NULL;
}

const char *sheet_column_label(const struct sheet *sheet, size_t column)
{
    return sheet->has_column_labels ? sheet->rows.at[sheet->top - 1].cells[sheet->first_column_label + column]
                                    : NULL;
}

/* A node is not linked to itself, or at least is nearer to itself than to any other. */
static bool has_quiet_diagonal(const struct sheet *sheet)
{
    bool empty = true, nearest = sheet->width > 2;

    for (size_t i = 0; i < sheet->height && i < sheet->width; i++) {
        const char *own = sheet_value(sheet, i, i);

        empty &= entry_of(own) <= ENTRY_NO_LINK;
        for (size_t j = 0; nearest && j < sheet->width; j++)
            nearest = i == j || entry_of(sheet_value(sheet, i, j)) == ENTRY_BLANK ||
                      number_in(own) * 2 < number_in(sheet_value(sheet, i, j));
    }
    return empty || nearest;
}

static bool is_binary(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->height; i++)
        for (size_t j = 0; j < sheet->width; j++)
            if (entry_of(sheet_value(sheet, i, j)) > ENTRY_ONE)
                return false;
    return true;
}

static bool is_symmetric(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->height; i++)
        for (size_t j = 0; j < i; j++)
            if (strcmp(sheet_value(sheet, i, j), sheet_value(sheet, j, i)) != 0)
                return false;
    return sheet->height == sheet->width;
}

bool sheet_row_is_whole(const struct sheet *sheet, size_t row)
{
    const struct sheet_row *rows = &sheet->rows.at[sheet->top];
    int64_t growth = (int64_t)rows[1].count - (int64_t)rows[0].count;

    return !sheet->spaced ||
           (llabs(growth) <= 1 && (int64_t)rows[row].count == (int64_t)rows[0].count + growth * (int64_t)row);
}

static bool has_whole_rows(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->height; i++)
        if (!sheet_row_is_whole(sheet, i))
            return false;
    return true;
}

/* Where no labels match, only the numbers can tell a matrix from an edge list. */
static enum fit fit_of_numbers(const struct sheet *sheet)
{
    bool square = sheet->height == sheet->width;

    if (sheet->width == 2)
        return !square ? FIT_NO : has_quiet_diagonal(sheet) && is_symmetric(sheet) ? FIT_YES : FIT_MAYBE;
    if (!square || !has_whole_rows(sheet))
        return sheet->width >= WIDEST_EDGE_LIST && sheet->height > 2 &&
                       (has_quiet_diagonal(sheet) || is_binary(sheet))
                   ? FIT_YES
                   : FIT_NO;
    return sheet->width > WIDEST_EDGE_LIST || has_quiet_diagonal(sheet) || is_binary(sheet) ||
                   (sheet->width == WIDEST_EDGE_LIST && is_symmetric(sheet))
               ? FIT_YES
               : FIT_MAYBE;
}

struct label_match {
    size_t shared, in_place;
    size_t alike; /* in place, as "Paris" and "Paris (FR)" are */
    bool repeats;
};

static struct label_match match_labels(const struct sheet *sheet)
{
    struct label_match match = {0};
    json_t *columns = json_object(), *rows = json_object();

    for (size_t j = 0; j < sheet->width; j++)
        json_object_set_new_nocheck(columns, sheet_column_label(sheet, j), json_integer((json_int_t)j));
    for (size_t i = 0; i < sheet->height; i++) {
        const json_t *column = json_object_get(columns, sheet_row_label(sheet, i));

        json_object_set_new_nocheck(rows, sheet_row_label(sheet, i), json_null());
        match.alike +=
            i < sheet->width && (strcasestr(sheet_row_label(sheet, i), sheet_column_label(sheet, i)) ||
                                 strcasestr(sheet_column_label(sheet, i), sheet_row_label(sheet, i)));
        match.shared += column != NULL;
        match.in_place += column && json_integer_value(column) == (json_int_t)i;
    }
    match.repeats = json_object_size(columns) < sheet->width || json_object_size(rows) < sheet->height;
    json_decref(columns);
    json_decref(rows);
    return match;
}

static bool has_only_values(const struct sheet *sheet)
{
    for (const struct sheet_row *row = &sheet->rows.at[sheet->top]; row < sheet->rows.at + sheet->rows.count;
         row++)
        if (2 * row->values < row->count - (row->count == 1) ||
            (row->values + 1 < row->count && sheet->width < WIDEST_EDGE_LIST && !sheet->has_column_labels))
            return false;
    return true;
}

static enum fit fit_with_both_labels(struct sheet *sheet)
{
    const struct sheet_row *above = &sheet->rows.at[sheet->top - 1];
    const char *corner = above->cells[0];

    sheet->first_column_label = above->count > sheet->width && strcmp(corner, sheet_row_label(sheet, 0)) != 0;
    if (above->count - sheet->first_column_label < sheet->width ||
        (sheet->first_column_label && cell_is_number(corner)))
        return FIT_NO;
    sheet->width = above->count - sheet->first_column_label;

    struct label_match match = match_labels(sheet);
    bool square = sheet->height == sheet->width, worded = !cell_is_number(sheet_column_label(sheet, 0));

    sheet->matches_by_label =
        !square || (match.alike < sheet->width && (match.shared || !has_quiet_diagonal(sheet)));
    if (!worded && !*corner && !*sheet_value(sheet, 0, 0) && cell_count(sheet_column_label(sheet, 0)) > 1)
        return FIT_NO; /* the corner is the first of a diagonal of blanks */
    if (match.repeats && sheet->matches_by_label)
        return FIT_NO;
    if ((match.shared >= 2 && (worded || (square && sheet->first_column_label))) || !*corner)
        return FIT_YES;
    return square && (worded || match.in_place == sheet->width) && fit_of_numbers(sheet) == FIT_YES ? FIT_YES
                                                                                                    : FIT_NO;
}

/* Words, or the numbers from 0 or from 1. */
static bool are_column_labels(const struct sheet_row *row)
{
    bool words = true, counting = cell_count(row->cells[0]) == 0 || cell_count(row->cells[0]) == 1;

    for (size_t i = 0; i < row->count; i++) {
        words &= *row->cells[i] && !cell_is_number(row->cells[i]);
        counting &= cell_count(row->cells[i]) == cell_count(row->cells[0]) + (int64_t)i;
    }
    return words || counting;
}

static enum fit fit_at(struct sheet *sheet, size_t top, bool has_row_labels, bool has_column_labels)
{
    size_t worded_rows = 0, numbers = 0;

    sheet->top = top;
    sheet->height = sheet->rows.count - top;
    sheet->has_row_labels = has_row_labels;
    sheet->has_column_labels = has_column_labels;
    sheet->width = sheet->first_column_label = 0;
    sheet->matches_by_label = false;
    for (const struct sheet_row *row = &sheet->rows.at[top]; row < sheet->rows.at + sheet->rows.count;
         row++) {
        sheet->width =
            row->count - has_row_labels > sheet->width ? row->count - has_row_labels : sheet->width;
        worded_rows += is_word(row->cells[0]);
        numbers += row->numbers;
    }
    if (sheet->height < 2 || !numbers || !has_only_values(sheet) || (worded_rows && !has_row_labels))
        return FIT_NO;
    if (has_row_labels && has_column_labels)
        return fit_with_both_labels(sheet);
    if (has_row_labels && 2 * worded_rows <= sheet->height)
        return FIT_NO;
    if (has_column_labels && (sheet->rows.at[top - 1].count != sheet->height ||
                              sheet->width > sheet->height || !are_column_labels(&sheet->rows.at[top - 1])))
        return FIT_NO;
    /* A lower triangle without its diagonal is a column short. */
    sheet->width += sheet->width + 1 == sheet->height &&
                    sheet->rows.at[top].count < sheet->width + has_row_labels &&
                    entry_of(sheet_value(sheet, 0, 0)) == ENTRY_BLANK;
    return sheet->width < 2 ? FIT_NO : fit_of_numbers(sheet);
}

/* Words, or the number of nodes. */
static bool is_title(const struct sheet *sheet, size_t index)
{
    const struct sheet_row *row = &sheet->rows.at[index];
    size_t below = sheet->rows.count - index - 1;
    int64_t count = cell_count(row->cells[row->count - 1]);

    if (row->count <= 2 && count > 2 && count == cell_count(row->cells[0]))
        return (size_t)count == below || (size_t)count + 1 == below;
    return is_word(row->cells[0]) && (row->count == 1 || row->values + 1 < row->count);
}

/* With as many rows of title as it takes; labels on both sides are the best evidence. */
static enum fit search(struct sheet *sheet)
{
    enum { ROW_LABELS = 1, COLUMN_LABELS = 2 };
    struct sheet best = *sheet;
    enum fit best_fit = FIT_NO;

    for (size_t titles = 0; titles <= TITLE_ROWS && titles + 2 <= sheet->rows.count; titles++) {
        for (int labels = ROW_LABELS | COLUMN_LABELS; labels >= 0; labels--) {
            enum fit fit = fit_at(sheet, titles + !!(labels & COLUMN_LABELS), labels & ROW_LABELS,
                                  labels & COLUMN_LABELS);

            if (fit > best_fit) {
                best = *sheet;
                best_fit = fit;
            }
        }
        if (best_fit == FIT_YES || !is_title(sheet, titles))
            break;
    }
    *sheet = best;
    return best_fit;
}

enum fit sheet_find(struct sheet *sheet, struct rows *rows)
{
    struct position start = rows->next;
    bool loaded = load(sheet, rows);

    rows->next = start;
    if (!loaded)
        return FIT_NO;
    sheet->spaced = rows_are_spaced(rows);
    trim(sheet);
    return search(sheet);
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->rows.at);
    arena_free(&sheet->arena);
}
