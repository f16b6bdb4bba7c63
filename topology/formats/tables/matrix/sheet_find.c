/* Tries each place where the values might begin, and keeps the one that fits best. */
/* Finds where the values of a matrix lie, by trying each place and asking sheet_fit.c how well it fits. */
#include "topology/formats/tables/matrix/sheet.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_ROWS = TITLE_ROWS + 4 }; /* for titles, labels and footnotes */

static void keep_row(struct sheet *sheet, const struct rows *rows)
{
    struct sheet_row row = {arena_allocate(&sheet->arena, rows->count, sizeof(char *)), rows->count,
                            .line = rows->next.line};

    for (size_t i = 0; i < rows->count; i++) {
        size_t size = strlen(rows->cells[i]) + 1;

        row.cells[i] = memcpy(arena_allocate(&sheet->arena, size, 1), rows->cells[i], size);
    }
    PUSH(sheet->rows, row);
}

/* False as soon as the rows are seen to be links. */
static bool load(struct sheet *sheet, struct rows *rows)
{
    for (size_t widest = 0; rows_next(rows);) {
        keep_row(sheet, rows);
        widest = widest > rows->count ? widest : rows->count;

        bool is_far_too_tall = sheet->rows.count > 4 * widest + SPARE_ROWS;
        bool heads_links =
            sheet->rows.count <= TITLE_ROWS && rows->count == 3 && row_names_link_columns(rows);

        if (is_far_too_tall || heads_links || rows->dictionary)
            return false;
    }
    return true;
}

/* The empty columns on the left. */
static void drop_margin(struct sheet *sheet)
{
    size_t margin = SIZE_MAX;

    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct sheet_row *row = &sheet->rows.at[i];
        size_t empty = 0;

        while (!*row->cells[empty])
            empty++;
        if (row->count > 1 && empty < margin)
            margin = empty;
    }
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct sheet_row *row = &sheet->rows.at[i];

        if (row->count > margin) {
            row->cells += margin;
            row->count -= margin;
        }
    }
}

static void count_entries(struct sheet_row *row)
{
    for (size_t column = 1; column < row->count; column++) {
        enum entry entry = entry_of(row->cells[column]);

        row->words += entry == ENTRY_WORD;
        row->numbers += entry != ENTRY_WORD && entry != ENTRY_BLANK;
    }
}

/* "Source: our own pings", unlike a label with nothing but blanks after it. */
static bool is_footnote(const struct sheet_row *row)
{
    return !row->numbers && entry_is_word(row->cells[0]) && (row->words || strpbrk(row->cells[0], " :"));
}

/* Words, or the number of nodes: once, or once for the rows and once for the columns. */
static bool is_title(const struct sheet *sheet, size_t index)
{
    const struct sheet_row *row = &sheet->rows.at[index];
    int64_t below = (int64_t)(sheet->rows.count - index - 1), count = cell_count(row->cells[0]);

    if (row->count <= 2 && count > 2 && count == cell_count(row->cells[row->count - 1]))
        return below == count || below == count + 1;
    return entry_is_word(row->cells[0]) && (row->count == 1 || row->words);
}

/* A stray word may be a slip, unless the table is narrow and bare enough to be an edge list. */
static bool holds_values(const struct sheet *sheet, const struct sheet_row *row)
{
    bool forgives_words = sheet->width >= WIDEST_EDGE_LIST || sheet->has_column_labels;

    return !row->words || (forgives_words && 2 * (row->words + 1) <= row->count);
}

/* Sets the width. False if the rows hold no values, or do not begin as `has_row_labels` says. */
static bool measure_values(struct sheet *sheet)
{
    size_t worded_rows = 0, numbers = 0;

    for (size_t i = 0; i < sheet->height; i++) {
        const struct sheet_row *row = sheet_row(sheet, i);

        if (row->count - sheet->has_row_labels > sheet->width)
            sheet->width = row->count - sheet->has_row_labels;
        worded_rows += entry_is_word(row->cells[0]);
        numbers += row->numbers;
    }
    for (size_t i = 0; i < sheet->height; i++)
        if (!holds_values(sheet, sheet_row(sheet, i)))
            return false;
    if (sheet->height < 2 || !numbers)
        return false;
    if (!sheet->has_row_labels)
        return !worded_rows;
    /* Numbers pass for the rows' labels only if there are labels above to match them. */
    return sheet->has_column_labels || 2 * worded_rows > sheet->height;
}

/* With labels on both sides, those above tell the width, as whole columns may be blank. */
static bool place_corner(struct sheet *sheet)
{
    const struct sheet_row *above = sheet_row_above(sheet);

    sheet->has_corner =
        above->count > sheet->width && strcmp(above->cells[0], sheet_row_label(sheet, 0)) != 0;
    if (above->count - sheet->has_corner < sheet->width || cell_is_number(sheet_corner(sheet)))
        return false;
    sheet->width = above->count - sheet->has_corner;
    return true;
}

/* One for each row of values: words, or the numbers from 0 or from 1. */
static bool has_labels_above(const struct sheet *sheet)
{
    const struct sheet_row *above = sheet_row_above(sheet);
    int64_t first = cell_count(above->cells[0]);
    bool words = true, counting = first == 0 || first == 1;

    for (size_t i = 0; i < above->count; i++) {
        words &= *above->cells[i] && !cell_is_number(above->cells[i]);
        counting &= cell_count(above->cells[i]) == first + (int64_t)i;
    }
    return (words || counting) && above->count == sheet->height && sheet->width <= sheet->height;
}

/* It is a column short of a square. */
static bool is_lower_triangle_without_diagonal(const struct sheet *sheet)
{
    bool first_row_is_short = sheet_row(sheet, 0)->count < sheet->width + sheet->has_row_labels;

    return sheet->width + 1 == sheet->height && first_row_is_short &&
           entry_of(sheet_value(sheet, 0, 0)) == ENTRY_BLANK;
}

/* False if values cannot lie below so many titles, with the labels that the sheet is said to have. */
static bool place_values(struct sheet *sheet, size_t titles)
{
    sheet->top = titles + sheet->has_column_labels;
    sheet->height = sheet->rows.count - sheet->top;
    if (!measure_values(sheet))
        return false;
    if (sheet->has_row_labels && sheet->has_column_labels)
        return place_corner(sheet);
    if (sheet->has_column_labels && !has_labels_above(sheet))
        return false;
    sheet->width += is_lower_triangle_without_diagonal(sheet);
    return true;
}

/* With as many rows of title as it takes. Labels on both sides are the best evidence, so they go first. */
static enum fit search(struct sheet *sheet)
{
    static const struct {
        bool beside, above;
    } labels[] = {{true, true}, {false, true}, {true, false}, {false, false}};
    const struct sheet unplaced = *sheet;
    enum fit best = FIT_NO;

    for (size_t titles = 0; titles <= TITLE_ROWS && titles + 2 <= sheet->rows.count; titles++) {
        for (size_t i = 0; i < COUNT_OF(labels); i++) {
            struct sheet trial = unplaced;

            trial.has_row_labels = labels[i].beside;
            trial.has_column_labels = labels[i].above;

            enum fit fit = place_values(&trial, titles) ? sheet_judge(&trial) : FIT_NO;

            if (fit > best) {
                *sheet = trial;
                best = fit;
            }
        }
        if (best == FIT_YES || !is_title(sheet, titles))
            break;
    }
    return best;
}

enum fit sheet_find(struct sheet *sheet, struct rows *rows)
{
    struct position start = rows->next;
    bool loaded = load(sheet, rows);

    rows->next = start;
    if (!loaded)
        return FIT_NO;
    sheet->spaced = rows_are_spaced(rows);
    drop_margin(sheet);
    for (size_t i = 0; i < sheet->rows.count; i++)
        count_entries(&sheet->rows.at[i]);
    while (sheet->rows.count && is_footnote(&sheet->rows.at[sheet->rows.count - 1]))
        sheet->rows.count--;
    return search(sheet);
}
