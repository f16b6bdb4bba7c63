/* Finds where the values of a matrix lie, by trying each place and asking sheet_fit.c how well it fits. */
#include "topology/formats/tables/matrix/sheet.h"

#include <stdlib.h>
#include <string.h>

/* Spaces cannot mark an empty cell, so an upper triangle is known by its rows, which each lose one. */
static size_t indent_of(const struct sheet *sheet, size_t row)
{
    return sheet->spaced && sheet_row(sheet, row)->count + row == sheet_row(sheet, 0)->count ? row : 0;
}

const struct sheet_row *sheet_row(const struct sheet *sheet, size_t row)
{
    return &sheet->rows.at[sheet->top + row];
}

const struct sheet_row *sheet_row_above(const struct sheet *sheet)
{
    return &sheet->rows.at[sheet->top - 1];
}

const char *sheet_value(const struct sheet *sheet, size_t row, size_t column)
{
    const struct sheet_row *cells = sheet_row(sheet, row);
    size_t indent = indent_of(sheet, row), index = column - indent + sheet->has_row_labels;

    return column >= indent && index < cells->count ? cells->cells[index] : "";
}

const char *sheet_row_label(const struct sheet *sheet, size_t row)
{
    return sheet->has_row_labels ? sheet_row(sheet, row)->cells[0] : NULL;
}

const char *sheet_column_label(const struct sheet *sheet, size_t column)
{
    return sheet->has_column_labels ? sheet_row_above(sheet)->cells[sheet->has_corner + column] : NULL;
}

const char *sheet_corner(const struct sheet *sheet)
{
    return sheet->has_corner ? sheet_row_above(sheet)->cells[0] : "";
}

int sheet_first_line(const struct sheet *sheet)
{
    return (sheet->has_column_labels ? sheet_row_above(sheet) : sheet_row(sheet, 0))->line;
}

bool sheet_row_is_whole(const struct sheet *sheet, size_t row)
{
    int64_t first = (int64_t)sheet_row(sheet, 0)->count, growth = (int64_t)sheet_row(sheet, 1)->count - first;

    if (!sheet->spaced)
        return true;
    return llabs(growth) <= 1 && (int64_t)sheet_row(sheet, row)->count == first + growth * (int64_t)row;
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->rows.at);
    arena_free(&sheet->arena);
}
