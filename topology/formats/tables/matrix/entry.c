#include "topology/formats/tables/matrix/entry.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "topology/formats/attributes.h"
#include "topology/formats/tables/rows.h"

double entry_number(const char *cell)
{
    char copy[32];

    snprintf(copy, sizeof copy, "%s", cell);
    if (strchr(copy, ','))
        *strchr(copy, ',') = '.';
    return strtod(copy, NULL);
}

enum entry entry_of(const char *cell)
{
    /* Most cells of a large matrix are this. */
    if (strcmp(cell, "0") == 0)
        return ENTRY_NO_LINK;
    if (cell_is_number(cell) || cell_is_time(cell)) {
        double number = entry_number(cell);

        if (number == 0 || number == -1)
            return ENTRY_NO_LINK;
        return number == 1 && cell_is_number(cell) ? ENTRY_ONE : ENTRY_NUMBER;
    }
    if (value_is_blank(cell))
        return ENTRY_BLANK;
    if (TEXT_IS_ANY(cell, "inf", "infinity", "∞", "false"))
        return ENTRY_NO_LINK;
    return TEXT_IS_ANY(cell, "true") ? ENTRY_ONE : ENTRY_WORD;
}

bool entry_is_word(const char *cell)
{
    return entry_of(cell) == ENTRY_WORD;
}

bool entry_is_link(const char *cell)
{
    return entry_of(cell) > ENTRY_NO_LINK;
}
