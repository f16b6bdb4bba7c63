#include "engine/node/walk.h"

#include "engine/node/program.h"
#include "engine/supervisor.h"
#include "engine/values/gaps.h"

char *walk_stack_grow(struct walk_stack *stack, size_t used, size_t more)
{
    stack->capacity = 2 * (used + more);
    stack->bytes = reallocate(stack->bytes, stack->capacity, 1);
    return stack->bytes + used;
}

static bool may_hide_members(const struct setup *setup, const struct asynet_record *record)
{
    return runs_users_c(setup) && !is_built_in(record);
}

static void copy_fields(struct walk *walk, const struct asynet_record *record, void *value,
                        struct extent extent)
{
    FOR_EACH_FIELD (field, record) {
        if (field->shape == ASYNET_MANY) {
            any_list *list = (any_list *)((char *)value + field->offset);
            int count = (int)walk_count(walk, (size_t)list->count);

            if (list->count != count)
                list_resize(list, count);
        }

        struct items items = field_items(field, value, extent);
        bool is_flat = field->type != ASYNET_STRUCT || record_is_flat(field->record);

        if (is_flat)
            walk_copy(walk, items.at, field->size * (size_t)items.count);
        for (int i = 0; !is_flat && i < items.count; i++)
            copy_fields(walk, field->record, items.at + (size_t)i * field->size, extent);
    }
}

static void copy_gap(void *walk, char *bytes, size_t size)
{
    walk_copy(walk, bytes, size);
}

uint64_t hash_whole_value(const struct setup *setup, const struct asynet_record *record, const void *value,
                          struct extent extent, uint64_t hash)
{
    hash = value_hash(record, value, extent, hash);
    return may_hide_members(setup, record) ? gaps_hash(record, value, extent, hash) : hash;
}

void walk_value(struct walk *walk, const struct asynet_record *record, void *value, struct extent extent)
{
    if (walk->mode == WALK_HASH)
        walk->hash = hash_whole_value(walk->setup, record, value, extent, walk->hash);
    if (!walk_copies(walk))
        return;

    struct walk own = *walk;

    copy_fields(&own, record, value, extent);
    if (may_hide_members(walk->setup, record))
        gaps_visit(record, value, extent, copy_gap, &own);
    walk_catch_up(walk, &own);
}
