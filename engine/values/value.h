/* Structs that a table of fields describes: making, copying, hashing and freeing them. */
#ifndef ENGINE_VALUES_VALUE_H
#define ENGINE_VALUES_VALUE_H

#include <asynet/fields.h>

#include "base/failure.h"

/* The lengths of arrays per port and per node. */
struct extent {
    int ports, nodes;
};

typedef ASYNET_LIST(char) any_list;

struct items {
    char *at;
    int count;
};

#define FOR_EACH_FIELD(field, record)                                                                       \
    for (const struct asynet_field *(field) = (record) ? (record)->fields : NULL; (field) && (field)->name; \
         (field)++)

/* What the field's member takes up in its struct. */
static inline size_t member_size(const struct asynet_field *field)
{
    return field->shape == ASYNET_ONE    ? field->size
           : field->shape == ASYNET_MANY ? sizeof(any_list)
                                         : sizeof(void *);
}

/* A field's values, whatever its shape. */
struct items field_items(const struct asynet_field *field, const void *value, struct extent extent);
const struct asynet_field *record_find(const struct asynet_record *record, const char *name);
/* Whether the members have the sizes that their types need. Arrays per port and ports are for state only. */
bool record_validate(const struct asynet_record *record, bool is_state, struct failure *failure);
bool record_is_flat(const struct asynet_record *record); /* it has no array and no list */

/* Whether the struct has room for a member that no field declares. One that could be padding goes unseen;
 * gaps.h sees to those. */
bool record_has_gap(const struct asynet_record *record);

static inline bool field_is_double(const struct asynet_field *field)
{
    return field->type == ASYNET_REAL || field->type == ASYNET_WEIGHT;
}

/* Whether item_read() can read the field's one value. */
static inline bool field_is_scalar(const struct asynet_field *field)
{
    return field->shape == ASYNET_ONE && field->type != ASYNET_TEXT && field->type != ASYNET_STRUCT;
}

/* An item of any integer type, booleans, enums, ports and nodes included. */
int64_t item_read(const struct asynet_field *field, const void *item);
void item_write(const struct asynet_field *field, void *item, int64_t number);

/* A NULL record stands for an empty one. A copy is deep, into raw memory; where the source or one of its
 * arrays is NULL, it is fresh. */
void value_copy(const struct asynet_record *record, void *copy, const void *source, struct extent extent);
void value_release(const struct asynet_record *record, void *value, struct extent extent);
void *value_create(const struct asynet_record *record, const void *source, struct extent extent);
void value_free(const struct asynet_record *record, void *value, struct extent extent);

/* Of a list that a field declares. The items that it gains are fresh. */
void list_resize(any_list *list, int count);

uint64_t item_hash(const struct asynet_field *field, const char *item, struct extent extent, uint64_t hash);
uint64_t field_hash(const struct asynet_field *field, const void *value, struct extent extent, uint64_t hash);
uint64_t value_hash(const struct asynet_record *record, const void *value, struct extent extent,
                    uint64_t hash);

#endif
