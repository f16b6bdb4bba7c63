#include "runtime/gaps.h"

#include <string.h>
#include <xxhash.h>

/* Of the fields that end after this offset, the one that begins first; or NULL. A table has any order. */
static const struct asynet_field *next_field(const struct asynet_record *record, size_t offset)
{
    const struct asynet_field *next = NULL;

    FOR_EACH_FIELD (field, record)
        if (field->offset + member_size(field) > offset && (!next || field->offset < next->offset))
            next = field;
    return next;
}

static void visit_items(const struct asynet_field *field, struct items items, struct extent extent,
                        gap_visitor *visit, void *context)
{
    for (int i = 0; i < items.count; i++) {
        char *item = items.at + (size_t)i * field->size;
        size_t used = field->type == ASYNET_TEXT ? strnlen(item, field->size) + 1 : 0;

        if (field->type == ASYNET_STRUCT)
            gaps_visit(field->record, item, extent, visit, context);
        else if (used < field->size)
            visit(context, item + used, field->size - used);
    }
}

void gaps_visit(const struct asynet_record *record, const void *value, struct extent extent,
                gap_visitor *visit, void *context)
{
    for (size_t offset = 0; record && offset < record->size;) {
        const struct asynet_field *next = next_field(record, offset);
        size_t end = next ? next->offset : record->size;

        if (end > offset)
            visit(context, (char *)value + offset, end - offset);
        offset = next ? end + member_size(next) : end;
    }
    FOR_EACH_FIELD (field, record)
        if (field->type == ASYNET_STRUCT || field->type == ASYNET_TEXT)
            visit_items(field, field_items(field, value, extent), extent, visit, context);
}

static void hash_gap(void *hash, char *bytes, size_t size)
{
    *(uint64_t *)hash = XXH3_64bits_withSeed(bytes, size, *(uint64_t *)hash);
}

uint64_t gaps_hash(const struct asynet_record *record, const void *value, struct extent extent, uint64_t hash)
{
    gaps_visit(record, value, extent, hash_gap, &hash);
    return hash;
}
