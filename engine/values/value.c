#include "engine/values/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL /* most fields are a few bytes, and a search hashes them by the million */
#include <xxhash.h>

#include "base/numbers.h"
#include "engine/supervisor.h"

enum { DEEPEST_RECORD = 8 };

static int array_length(const struct asynet_field *field, struct extent extent)
{
    return field->shape == ASYNET_EACH_PORT ? extent.ports : extent.nodes;
}

struct items field_items(const struct asynet_field *field, const void *value, struct extent extent)
{
    char *member = (char *)value + field->offset;

    if (field->shape == ASYNET_ONE)
        return (struct items){member, 1};
    if (field->shape == ASYNET_MANY)
        return (struct items){((any_list *)member)->at, ((any_list *)member)->count};
    return (struct items){*(char **)member, array_length(field, extent)};
}

const struct asynet_field *record_find(const struct asynet_record *record, const char *name)
{
    FOR_EACH_FIELD (field, record)
        if (field->name == name || (field->name[0] == name[0] && strcmp(field->name, name) == 0))
            return field;
    return NULL;
}

static const char *field_flaw(const struct asynet_field *field, bool is_state, int depth)
{
    static const size_t sizes[ASYNET_WEIGHT + 1] = {
        [ASYNET_MAYBE] = 8, [ASYNET_BOOL] = 1, [ASYNET_REAL] = 8, [ASYNET_DURATION] = 8,
        [ASYNET_PORT] = 4,  [ASYNET_NODE] = 4, [ASYNET_BYTE] = 1, [ASYNET_WEIGHT] = 8};
    size_t size = field->size;

    if (field->type == ASYNET_STRUCT && (!field->record || field->record->size != size))
        return "needs the .record of its struct";
    if ((sizes[field->type] && sizes[field->type] != size) ||
        ((field->type == ASYNET_INT || field->type == ASYNET_ENUM) && (size > 8 || size & (size - 1))))
        return "has a C type of the wrong size for its asynet type";
    if (field->type == ASYNET_ENUM && !field->labels)
        return "needs .labels";
    if (field->type == ASYNET_BYTE && field->shape != ASYNET_MANY)
        return "holds bytes, and so must be a list";
    if (!is_state && field->type == ASYNET_PORT)
        return "is a port, which means something only in a node's own state";
    if (field->shape == ASYNET_EACH_PORT && (!is_state || depth))
        return "is an array per port, which belongs at the top of a node's state";
    if (field->stable && is_state && depth)
        return "is stable, which only a field at the top of a node's state can be";
    return depth > DEEPEST_RECORD ? "nests more than 8 deep" : NULL;
}

static bool validate_at(const struct asynet_record *record, bool is_state, int depth, struct failure *failure)
{
    FOR_EACH_FIELD (field, record) {
        const char *flaw = field_flaw(field, is_state, depth);

        if (flaw)
            return REFUSE(failure, "the field \"%s\" %s", field->name, flaw);
        if (field->type == ASYNET_STRUCT && !validate_at(field->record, is_state, depth + 1, failure))
            return false;
    }
    return true;
}

bool record_validate(const struct asynet_record *record, bool is_state, struct failure *failure)
{
    return validate_at(record, is_state, 0, failure);
}

bool record_has_gap(const struct asynet_record *record)
{
    size_t declared = 0, count = 0, alignment = 1, narrowest = sizeof(void *);

    FOR_EACH_FIELD (field, record) {
        size_t size = member_size(field), own = size % 8 == 0 ? 8 : size & -size;

        declared += size;
        count++;
        alignment = own > alignment ? own : alignment;
        narrowest = own < narrowest ? own : narrowest;
    }
    return record && record->size > declared + count * (alignment - narrowest);
}

int64_t item_read(const struct asynet_field *field, const void *item)
{
    switch (field->size) {
    case 1:
        return *(const int8_t *)item;
    case 2:
        return *(const int16_t *)item;
    case 4:
        return *(const int32_t *)item;
    default:
        return *(const int64_t *)item;
    }
}

void item_write(const struct asynet_field *field, void *item, int64_t number)
{
    switch (field->size) {
    case 1:
        *(int8_t *)item = (int8_t)(field->type == ASYNET_BOOL ? number != 0 : number);
        break;
    case 2:
        *(int16_t *)item = (int16_t)number;
        break;
    case 4:
        *(int32_t *)item = (int32_t)number;
        break;
    default:
        *(int64_t *)item = number;
    }
}

static void copy_items(const struct asynet_field *field, struct items copy, const char *source,
                       struct extent extent)
{
    size_t size = field->size, bytes = size * (size_t)copy.count;

    if (field->type == ASYNET_STRUCT)
        for (size_t at = 0; at < bytes; at += size)
            value_copy(field->record, copy.at + at, source ? source + at : NULL, extent);
    else if (source)
        memcpy(copy.at, source, bytes);
    else if (field->type == ASYNET_MAYBE)
        for (size_t at = 0; at < bytes; at += size)
            item_write(field, copy.at + at, ASYNET_NONE);
    else if (field->type == ASYNET_WEIGHT)
        for (size_t at = 0; at < bytes; at += size)
            *(double *)(copy.at + at) = INFINITY;
    else
        memset(copy.at, field->type == ASYNET_PORT || field->type == ASYNET_NODE ? -1 : 0, bytes);
}

void value_copy(const struct asynet_record *record, void *copy, const void *source, struct extent extent)
{
    /* In one piece, so that members without a field come along. */
    if (record && source)
        memcpy(copy, source, record->size);
    else if (record)
        memset(copy, 0, record->size);
    FOR_EACH_FIELD (field, record) {
        if (source && field->shape == ASYNET_ONE && field->type != ASYNET_STRUCT)
            continue;

        struct items from = source ? field_items(field, source, extent) : (struct items){0};
        char *member = (char *)copy + field->offset;

        if (field->shape == ASYNET_MANY)
            *(any_list *)member =
                (any_list){from.count ? reallocate(NULL, (size_t)from.count, field->size) : NULL,
                           from.count,
                           {from.count, extent.nodes, field}};
        else if (field->shape != ASYNET_ONE)
            *(void **)member = reallocate(NULL, (size_t)array_length(field, extent), field->size);

        struct items to = field_items(field, copy, extent);

        if (to.count)
            copy_items(field, to, from.at, extent);
    }
}

static void release_items(const struct asynet_field *field, struct items items, struct extent extent)
{
    for (int i = 0; field->type == ASYNET_STRUCT && i < items.count; i++)
        value_release(field->record, items.at + (size_t)i * field->size, extent);
}

void value_release(const struct asynet_record *record, void *value, struct extent extent)
{
    FOR_EACH_FIELD (field, record) {
        if (field->shape == ASYNET_ONE && field->type != ASYNET_STRUCT)
            continue;

        struct items items = field_items(field, value, extent);

        release_items(field, items, extent);
        if (field->shape != ASYNET_ONE)
            free(items.at);
    }
}

void *value_create(const struct asynet_record *record, const void *source, struct extent extent)
{
    void *value = record ? allocate(1, record->size) : NULL;

    value_copy(record, value, source, extent);
    return value;
}

void value_free(const struct asynet_record *record, void *value, struct extent extent)
{
    if (value)
        value_release(record, value, extent);
    free(value);
}

uint64_t item_hash(const struct asynet_field *field, const char *item, struct extent extent, uint64_t hash)
{
    if (field->type == ASYNET_STRUCT)
        return value_hash(field->record, item, extent, hash);
    return XXH3_64bits_withSeed(item, field->type == ASYNET_TEXT ? strnlen(item, field->size) : field->size,
                                hash);
}

uint64_t field_hash(const struct asynet_field *field, const void *value, struct extent extent, uint64_t hash)
{
    struct items items = field_items(field, value, extent);

    if (field->type != ASYNET_STRUCT && field->type != ASYNET_TEXT)
        return XXH3_64bits_withSeed(items.at, field->size * (size_t)items.count, hash);
    for (int i = 0; i < items.count; i++)
        hash = item_hash(field, items.at + (size_t)i * field->size, extent, hash);
    return mix(hash, (uint64_t)items.count);
}

uint64_t value_hash(const struct asynet_record *record, const void *value, struct extent extent,
                    uint64_t hash)
{
    FOR_EACH_FIELD (field, record)
        hash = field_hash(field, value, extent, hash);
    return hash;
}

static const struct asynet_field *list_field(const any_list *list, int index, int last)
{
    if (!list->owner.field)
        fputs("asynet: only a list that is declared in state, settings or memory can change\n", stderr);
    else if (index < 0 || index > last)
        fprintf(stderr, "asynet: the list \"%s\" has no item %d\n", list->owner.field->name, index);
    else
        return list->owner.field;
    abort();
}

void *asynet_insert(void *list, int index, const void *item)
{
    any_list *items = list;
    const struct asynet_field *field = list_field(items, index, items->count);
    _Alignas(max_align_t) char copy[field->size]; /* as `item` may lie in the list, which is about to move */

    supervisor_heed();
    copy_items(field, (struct items){copy, 1}, item, (struct extent){.nodes = items->owner.nodes});
    if (items->count == items->owner.capacity) {
        items->owner.capacity = (int)least(2 * (int64_t)items->count + 2, INT32_MAX);
        items->at = reallocate(items->at, (size_t)items->owner.capacity, field->size);
    }

    char *place = items->at + (size_t)index * field->size;

    memmove(place + field->size, place, (size_t)(items->count++ - index) * field->size);
    return memcpy(place, copy, field->size);
}

void *asynet_append(void *list, const void *item)
{
    return asynet_insert(list, ((any_list *)list)->count, item);
}

void asynet_remove(void *list, int index)
{
    any_list *items = list;
    const struct asynet_field *field = list_field(items, index, items->count - 1);
    char *place = items->at + (size_t)index * field->size;

    release_items(field, (struct items){place, 1}, (struct extent){.nodes = items->owner.nodes});
    memmove(place, place + field->size, (size_t)(--items->count - index) * field->size);
}

void asynet_clear(void *list)
{
    any_list *items = list;

    release_items(list_field(items, 0, 0), (struct items){items->at, items->count},
                  (struct extent){.nodes = items->owner.nodes});
    items->count = 0;
}

void list_resize(any_list *list, int count)
{
    const struct asynet_field *field = list->owner.field;
    struct extent extent = {.nodes = list->owner.nodes};

    if (count > list->owner.capacity)
        list->at = reallocate(list->at, (size_t)(list->owner.capacity = count), field->size);
    if (count > list->count)
        copy_items(field, (struct items){list->at + (size_t)list->count * field->size, count - list->count},
                   NULL, extent);
    else if (count < list->count)
        release_items(field, (struct items){list->at + (size_t)count * field->size, list->count - count},
                      extent);
    list->count = count;
}

bool record_is_flat(const struct asynet_record *record)
{
    FOR_EACH_FIELD (field, record)
        if (field->shape != ASYNET_ONE || (field->type == ASYNET_STRUCT && !record_is_flat(field->record)))
            return false;
    return true;
}
