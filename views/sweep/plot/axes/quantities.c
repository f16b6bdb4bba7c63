#include "views/sweep/plot/axes/quantities.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

enum unit { UNIT_NONE, UNIT_TIME, UNIT_PERCENT, UNIT_RATE, UNITS };

static bool read_amount(const char *text, enum unit unit, double *amount)
{
    struct failure ignored;
    int64_t whole;

    if (unit == UNIT_NONE)
        return parse_real(text, amount, &ignored);
    if (unit == UNIT_PERCENT)
        return parse_percentage(text, amount, &ignored);
    if (!(unit == UNIT_TIME ? parse_signed_duration : parse_rate)(text, &whole, &ignored))
        return false;
    *amount = unit == UNIT_RATE && !whole ? INFINITY : (double)whole;
    return true;
}

static bool read_quantity(const char *text, size_t length, enum unit unit, struct quantity *quantity)
{
    char word[64];

    if (length >= sizeof word)
        return false;
    snprintf(word, sizeof word, "%.*s", (int)length, text);

    char *dots = strstr(word, "..");

    if (dots)
        *dots = '\0';
    return read_amount(word, unit, &quantity->low) &&
           read_amount(dots ? dots + 2 : word, unit, &quantity->high);
}

/* The length of what all values begin with, up to the word in which they differ. */
static size_t shared_start(const value_list *values)
{
    const char *first = values->at[0];
    size_t length = strlen(first);

    for (size_t i = 1; i < values->count; i++)
        while (strncmp(first, values->at[i], length) != 0)
            length--;
    while (length && !strchr(" ,:=", first[length - 1]))
        length--;
    return length;
}

/* The quantity begins at `start`, and stops at any of `ends`. */
static bool read_in_unit(const value_list *values, size_t start, const char *ends, enum unit unit,
                         struct quantity *quantities)
{
    const char *shared_end = values->at[0] + start + strcspn(values->at[0] + start, ends);

    for (size_t i = 0; i < values->count; i++) {
        const char *word = values->at[i] + start;
        size_t length = strcspn(word, ends);

        if (strcmp(word + length, shared_end) != 0 || !read_quantity(word, length, unit, &quantities[i]))
            return false;
    }
    return true;
}

bool quantities_read(const value_list *values, struct quantity *quantities)
{
    size_t start = shared_start(values);

    for (enum unit unit = 0; unit < UNITS; unit++)
        if (read_in_unit(values, 0, "", unit, quantities) ||
            read_in_unit(values, start, " ,:", unit, quantities))
            return true;
    return false;
}
