#include "engine/values/gaps.h"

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

static void visit_tail(const struct asynet_field *field, char *text, gap_visitor *visit, void *context)
{
    size_t used = strnlen(text, field->size) + 1;

    if (used < field->size)
        visit(context, text + used, field->size - used);
}

static void visit_value(const struct asynet_record *record, const void *value, struct extent extent,
                        bool tails, gap_visitor *visit, void *context)
{
    for (size_t offset = 0; record && offset < record->size;) {
        const struct asynet_field *next = next_field(record, offset);
        size_t end = next ? next->offset : record->size;

        if (end > offset)
            visit(context, (char *)value + offset, end - offset);
        offset = next ? end + member_size(next) : end;
    }
    FOR_EACH_FIELD (field, record) {
        struct items items = field_items(field, value, extent);

        for (int i = 0; field->type == ASYNET_STRUCT && i < items.count; i++)
            visit_value(field->record, items.at + (size_t)i * field->size, extent, tails, visit, context);
        for (int i = 0; field->type == ASYNET_TEXT && tails && i < items.count; i++)
            visit_tail(field, items.at + (size_t)i * field->size, visit, context);
    }
}

void gaps_visit(const struct asynet_record *record, const void *value, struct extent extent,
                gap_visitor *visit, void *context)
{
    visit_value(record, value, extent, false, visit, context);
}

static void hash_gap(void *hash, char *bytes, size_t size)
{
    *(uint64_t *)hash = XXH3_64bits_withSeed(bytes, size, *(uint64_t *)hash);
}

uint64_t gaps_hash(const struct asynet_record *record, const void *value, struct extent extent, uint64_t hash)
{
    visit_value(record, value, extent, true, hash_gap, &hash);
    return hash;
}
