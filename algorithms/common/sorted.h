/* An ASYNET_LIST that is kept in ascending order, with no two items equal: a set, or a map if the order looks
 * at only a part of each item. Like asynet_append, these take the address of a list in state or memory. They
 * are inline, so that comparing costs no call. */
#ifndef ALGORITHMS_COMMON_SORTED_H
#define ALGORITHMS_COMMON_SORTED_H

#include <asynet/fields.h>

/* Compares two items, as for qsort: less than 0 if `one` comes first, and 0 if they are equal. */
typedef int sorted_order(const void *one, const void *other);

/* For writing an order: -1, 0 or 1. */
static inline int compare_numbers(int64_t one, int64_t other)
{
    return one < other ? -1 : one > other;
}

/* The order of a list of int64_t. */
static inline int sorted_by_value(const void *one, const void *other)
{
    return compare_numbers(*(const int64_t *)one, *(const int64_t *)other);
}

typedef ASYNET_LIST(char) sorted_list;

static inline void *sorted_item(const sorted_list *list, int index)
{
    return list->at + (size_t)index * list->owner.field->size;
}

/* Binary search. Returns whether an equal item is there; `index` is its place, or the place that it would
 * get. */
static inline bool sorted_search(const sorted_list *list, const void *item, sorted_order *order, int *index)
{
    int low = 0, high = list->count;

    while (low < high) {
        int middle = *index = (low + high) / 2, comparison = order(sorted_item(list, middle), item);

        if (comparison == 0)
            return true;
        if (comparison < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return false;
}

/* The list's item that equals this one, or NULL. The pointer lasts until the list next changes. */
static inline void *sorted_find(const void *list, const void *item, sorted_order *order)
{
    int index;

    return sorted_search(list, item, order, &index) ? sorted_item(list, index) : NULL;
}

/* Puts a copy of the item in its place, unless an equal one is there. Returns whether it was new. */
static inline bool sorted_add(void *list, const void *item, sorted_order *order)
{
    int index;

    if (sorted_search(list, item, order, &index))
        return false;
    asynet_insert(list, index, item);
    return true;
}

#endif
