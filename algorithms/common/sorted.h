/* An ASYNET_LIST that is kept in ascending order, with no two items equal: a set, or a map if the order looks
 * at only a part of each item. Like asynet_append, these take the address of a list in state or memory. */
#ifndef ALGORITHMS_COMMON_SORTED_H
#define ALGORITHMS_COMMON_SORTED_H

#include <asynet/fields.h>

/* Compares two items, as for qsort: less than 0 if `one` comes first, and 0 if they are equal. */
typedef int sorted_order(const void *one, const void *other);

/* The list's item that equals this one, or NULL. The pointer lasts until the list next changes. */
void *sorted_find(const void *list, const void *item, sorted_order *order);

/* Puts a copy of the item in its place, unless an equal one is there. Returns whether it was new. */
bool sorted_add(void *list, const void *item, sorted_order *order);

/* The order of a list of int64_t. */
int sorted_by_value(const void *one, const void *other);

/* For writing an order: -1, 0 or 1. */
static inline int compare_numbers(int64_t one, int64_t other)
{
    return (one > other) - (one < other);
}

#endif
