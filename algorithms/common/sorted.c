#include "algorithms/common/sorted.h"

typedef ASYNET_LIST(char) any_list;

static void *item_at(const any_list *list, int index)
{
    return list->at + (size_t)index * list->owner.field->size;
}

/* Binary search: the index of the first item that does not come before this one. */
static int place_of(const any_list *list, const void *item, sorted_order *order)
{
    int low = 0, high = list->count;

    while (low < high) {
        int middle = low + (high - low) / 2;

        if (order(item_at(list, middle), item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const any_list *list, int index, const void *item, sorted_order *order)
{
    return index < list->count && order(item_at(list, index), item) == 0;
}

void *sorted_find(const void *list, const void *item, sorted_order *order)
{
    int index = place_of(list, item, order);

    return is_at(list, index, item, order) ? item_at(list, index) : NULL;
}

bool sorted_add(void *list, const void *item, sorted_order *order)
{
    int index = place_of(list, item, order);

    if (is_at(list, index, item, order))
        return false;
    asynet_insert(list, index, item);
    return true;
}

int sorted_by_value(const void *one, const void *other)
{
    return compare_numbers(*(const int64_t *)one, *(const int64_t *)other);
}
