#include "engine/trace/edits.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/json.h"
#include "base/numbers.h"

/* Finds an item of the old list by its hash. The table is built only if an item is not where it is expected.
 */
struct finder {
    const item_hashes *items;
    size_t *slots; /* each an index + 1, or 0 */
    size_t slot_count;
};

static size_t *slot_of(const struct finder *finder, uint64_t hash)
{
    size_t slot = hash % finder->slot_count;

    while (finder->slots[slot] && finder->items->at[finder->slots[slot] - 1] != hash)
        slot = (slot + 1) % finder->slot_count;
    return &finder->slots[slot];
}

/* SIZE_MAX if there is none. */
static size_t find(struct finder *finder, uint64_t hash, size_t expected)
{
    const item_hashes *items = finder->items;

    if (expected < items->count && items->at[expected] == hash)
        return expected;
    if (!finder->slots) {
        finder->slot_count = 2 * items->count + 1;
        finder->slots = allocate(finder->slot_count, sizeof *finder->slots);
        for (size_t i = items->count; i > 0; i--)
            *slot_of(finder, items->at[i - 1]) = i;
    }
    return *slot_of(finder, hash) - 1;
}

json_t *edit_of_list(const item_hashes *before, const struct edited_list *now, size_t *cost)
{
    struct finder finder = {before};
    json_t *pieces = json_array(), *added = NULL;

    for (size_t i = 0, end = 0, kept = 0; i < now->hashes.count; ++*cost) {
        size_t begin = kept < before->count ? find(&finder, now->hashes.at[i], end) : SIZE_MAX;

        if (begin == SIZE_MAX) {
            if (!added)
                json_array_append_new(pieces, json_pack("{so}", "add", added = json_array()));
            json_array_append_new(added, now->describe(now->context, i++));
            continue;
        }

        size_t room = (size_t)least((int64_t)(before->count - (kept > begin ? kept : begin)),
                                    (int64_t)(now->hashes.count - i));

        for (end = begin; end - begin < room && before->at[end] == now->hashes.at[i]; end++)
            i++;
        kept += end - begin;
        json_array_append_new(pieces, json_pack("{s[II]}", "keep", (json_int_t)begin, (json_int_t)end));
        added = NULL;
    }
    free(finder.slots);
    return pieces;
}

static int hash_text(const char *text, size_t size, void *hash)
{
    *(uint64_t *)hash = XXH3_64bits_withSeed(text, size, *(uint64_t *)hash);
    return 0;
}

static item_hashes hash_array(const json_t *array)
{
    item_hashes hashes = {0};

    for (size_t i = 0; i < json_array_size(array); i++) {
        uint64_t hash = 0;

        json_dump_callback(json_array_get(array, i), hash_text, &hash, JSON_COMPACT | JSON_ENCODE_ANY);
        PUSH(hashes, hash);
    }
    return hashes;
}

static json_t *share_item(const void *array, size_t index)
{
    return json_incref(json_array_get(array, index));
}

static json_t *edit_of_array(const json_t *before, const json_t *now, size_t *cost)
{
    item_hashes old = hash_array(before);
    struct edited_list list = {hash_array(now), share_item, now};
    json_t *edit = edit_of_list(&old, &list, cost);

    free(old.at);
    free(list.hashes.at);
    return edit;
}

static json_t *edit_of_object(json_t *before, json_t *now, size_t *cost)
{
    json_t *set = json_object(), *unset = json_array(), *value;
    const char *key;

    json_object_foreach (now, key, value)
        if (!json_equal(value, json_object_get(before, key)))
            json_object_set(set, key, value);
    json_object_foreach (before, key, value)
        if (!json_object_get(now, key))
            json_array_append_new(unset, json_string(key));
    *cost += json_object_size(set) + json_array_size(unset);
    return json_pack("{so so}", "set", set, "unset", unset);
}

json_t *edit_of_json(const json_t *before, json_t *now, size_t *cost)
{
    if (json_is_array(before) && json_is_array(now))
        return edit_of_array(before, now, cost);
    return json_is_object(before) && json_is_object(now) ? edit_of_object((json_t *)before, now, cost) : NULL;
}

/* No edit keeps more items than there were, so a damaged trace cannot make a list explode. */
static json_t *edit_array(const json_t *before, const json_t *pieces)
{
    json_t *now = json_array(), *piece;
    size_t i, count = json_array_size(before), kept = 0;

    json_array_foreach (pieces, i, piece) {
        const json_t *range = json_object_get(piece, "keep");
        size_t begin = (size_t)json_integer_value(json_array_get(range, 0)),
               end = (size_t)json_integer_value(json_array_get(range, 1));

        for (size_t index = begin; index < end && index < count && kept++ < count; index++)
            json_array_append(now, json_array_get(before, index));
        json_array_extend(now, json_object_get(piece, "add"));
    }
    return now;
}

static json_t *edit_object(json_t *before, const json_t *edit)
{
    json_t *now = json_copy(before), *key;
    size_t i;

    json_object_update(now, json_object_get(edit, "set"));
    json_array_foreach (json_object_get(edit, "unset"), i, key)
        json_object_del(now, text_of(key));
    return now;
}

void edits_apply(json_t *edits, json_t *state)
{
    const char *name;
    json_t *edit;

    json_object_foreach (edits, name, edit) {
        json_t *before = json_object_get(state, name);

        if (json_is_array(before) && json_is_array(edit))
            json_object_set_new(state, name, edit_array(before, edit));
        else if (json_is_object(before) && json_is_object(edit))
            json_object_set_new(state, name, edit_object(before, edit));
    }
}
