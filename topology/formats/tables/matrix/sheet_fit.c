/* Judges how much the values and labels that were found in a sheet look like a matrix. */
#include <string.h>

#include "topology/formats/tables/matrix/sheet.h"

static bool is_square(const struct sheet *sheet)
{
    return sheet->height == sheet->width;
}

static bool has_whole_rows(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->height; i++)
        if (!sheet_row_is_whole(sheet, i))
            return false;
    return true;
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
    return true;
}

static bool is_nearest_to_itself(const struct sheet *sheet, size_t row)
{
    double own = entry_number(sheet_value(sheet, row, row));

    for (size_t column = 0; column < sheet->width; column++) {
        const char *other = sheet_value(sheet, row, column);

        if (column != row && entry_of(other) != ENTRY_BLANK && !(2 * own < entry_number(other)))
            return false;
    }
    return true;
}

/* A node is not linked to itself, or at least is far nearer to itself than to any other. */
static bool has_quiet_diagonal(const struct sheet *sheet)
{
    bool empty = true, nearest = sheet->width > 2;

    for (size_t i = 0; i < sheet->height && i < sheet->width; i++) {
        empty = empty && !entry_is_link(sheet_value(sheet, i, i));
        nearest = nearest && is_nearest_to_itself(sheet, i);
    }
    return empty || nearest;
}

static bool has_worded_columns(const struct sheet *sheet)
{
    return sheet->has_column_labels && !cell_is_number(sheet_column_label(sheet, 0));
}

static bool has_names(const struct sheet *sheet)
{
    return sheet->has_row_labels || has_worded_columns(sheet);
}

/* Whether each row begins like a link: with two different whole numbers, none above `highest`. */
static bool begins_with_ends(const struct sheet *sheet, int64_t highest)
{
    for (size_t i = 0; i < sheet->height; i++) {
        int64_t from = cell_count(sheet_value(sheet, i, 0)), to = cell_count(sheet_value(sheet, i, 1));

        if (from < 0 || to < 0 || from == to || from > highest || to > highest)
            return false;
    }
    return !has_names(sheet);
}

/* So many links join at most one node more, and people number them from 0 or 1. */
static bool looks_like_links(const struct sheet *sheet)
{
    return begins_with_ends(sheet, (int64_t)sheet->height + 1);
}

static enum fit fit_of_two_columns(const struct sheet *sheet)
{
    if (!is_square(sheet))
        return FIT_NO;
    if (!has_quiet_diagonal(sheet) || !is_symmetric(sheet))
        return FIT_IF_TOLD;
    return has_names(sheet) ? FIT_YES : FIT_MAYBE;
}

/* A matrix that lacks a row or a cell is taken for one all the same, so that the user hears what is amiss. */
static bool is_broken_matrix(const struct sheet *sheet)
{
    if (sheet->width < WIDEST_EDGE_LIST || sheet->height <= 2)
        return false;
    return is_binary(sheet) || (has_quiet_diagonal(sheet) && !looks_like_links(sheet));
}

/* Where no labels match, only the numbers can tell a matrix from an edge list. */
static enum fit fit_of_numbers(const struct sheet *sheet)
{
    if (sheet->width == 2)
        return fit_of_two_columns(sheet);
    if (!is_square(sheet) || !has_whole_rows(sheet))
        return is_broken_matrix(sheet) ? FIT_YES : FIT_NO;

    bool quiet = has_quiet_diagonal(sheet);

    if (is_binary(sheet) || (is_symmetric(sheet) && (quiet || sheet->width >= WIDEST_EDGE_LIST)))
        return FIT_YES;
    if (quiet && !looks_like_links(sheet))
        return FIT_YES;
    if (sheet->width > WIDEST_EDGE_LIST && !begins_with_ends(sheet, INT64_MAX))
        return FIT_YES;
    /* A first link such as 0 1 2 passes for labels by mere chance. */
    return sheet->has_column_labels && !has_names(sheet) ? FIT_IF_TOLD : FIT_MAYBE;
}

struct label_match {
    size_t shared;   /* by a row and a column */
    size_t in_place; /* by row i and column i */
    size_t alike;    /* in place, as "Paris" and "Paris (FR)" are */
    bool repeats;
};

static bool are_alike(const char *a, const char *b)
{
    return strcasestr(a, b) || strcasestr(b, a);
}

static struct label_match match_labels(const struct sheet *sheet)
{
    struct label_match match = {0};
    json_t *columns = json_object(), *rows = json_object();

    for (size_t j = 0; j < sheet->width; j++)
        json_object_set_new_nocheck(columns, sheet_column_label(sheet, j), json_integer((json_int_t)j));
    for (size_t i = 0; i < sheet->height; i++) {
        const char *label = sheet_row_label(sheet, i);
        const json_t *column = json_object_get(columns, label);

        json_object_set_new_nocheck(rows, label, json_null());
        match.shared += column != NULL;
        match.in_place += column && json_integer_value(column) == (json_int_t)i;
        match.alike += i < sheet->width && are_alike(label, sheet_column_label(sheet, i));
    }
    match.repeats = json_object_size(columns) < sheet->width || json_object_size(rows) < sheet->height;
    json_decref(columns);
    json_decref(rows);
    return match;
}

/* Row i and column i are one node if their labels are alike, or if one side abbreviates and the diagonal
 * agrees. */
static bool matches_by_place(const struct sheet *sheet, const struct label_match *match)
{
    return is_square(sheet) &&
           (match->alike == sheet->width || (!match->shared && has_quiet_diagonal(sheet)));
}

/* In ",20,90" above "20,,70", what seems an empty corner is the first of a diagonal of blanks. */
static bool corner_begins_diagonal(const struct sheet *sheet)
{
    return !*sheet_value(sheet, 0, 0) && cell_count(sheet_column_label(sheet, 0)) > 1;
}

static enum fit fit_with_both_labels(struct sheet *sheet)
{
    struct label_match match = match_labels(sheet);
    bool worded = has_worded_columns(sheet);

    sheet->matches_by_label = !matches_by_place(sheet, &match);
    if (sheet->matches_by_label && match.repeats)
        return FIT_NO;
    if (sheet->has_corner && !*sheet_corner(sheet))
        return corner_begins_diagonal(sheet) ? FIT_NO : FIT_YES;
    /* Numbers often recur by chance, so they count only in a square with a corner. */
    if (match.shared >= 2 && (worded || (is_square(sheet) && sheet->has_corner)))
        return FIT_YES;

    bool could_be_labels = is_square(sheet) && (worded || match.in_place == sheet->width);

    return could_be_labels && fit_of_numbers(sheet) == FIT_YES ? FIT_YES : FIT_NO;
}

enum fit sheet_judge(struct sheet *sheet)
{
    if (sheet->has_row_labels && sheet->has_column_labels)
        return fit_with_both_labels(sheet);
    return sheet->width < 2 ? FIT_NO : fit_of_numbers(sheet);
}
