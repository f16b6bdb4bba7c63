/* What a cell of a matrix says. */
#ifndef TOPOLOGY_FORMATS_TABLES_MATRIX_ENTRY_H
#define TOPOLOGY_FORMATS_TABLES_MATRIX_ENTRY_H

#include <stdbool.h>

enum entry {
    ENTRY_BLANK,   /* or a dash, or N/A: nothing is known */
    ENTRY_NO_LINK, /* 0, -1 or infinity */
    ENTRY_ONE,
    ENTRY_NUMBER, /* any other, or a time */
    ENTRY_WORD,
};

enum entry entry_of(const char *cell);
bool entry_is_word(const char *cell);
bool entry_is_link(const char *cell);
double entry_number(const char *cell); /* without its unit */

#endif
