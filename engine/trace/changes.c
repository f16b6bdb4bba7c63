#include "engine/trace/changes.h"

#include "base/json.h"
#include "engine/trace/edits.h"
#include "engine/values/document.h"
#include "engine/values/value_json.h"

enum {
    ITEMS_PER_STEP = 64,       /* a field with more is long */
    ITEMS_PER_EDITED_ITEM = 2, /* a list is told whole again once edits have spelled out half as many items */
};

struct told_list {
    item_hashes hashes;
    size_t debt; /* the items in its edits since it was told whole */
};

struct told_field {
    uint64_t hash;
    struct told_list *list; /* once it has been long */
    int32_t steps_unseen;
};

struct telling {
    asynet_id node;
    bool in_full;
    json_t *state, *edits; /* NULL while empty */
};

struct list_in_state {
    const struct asynet_field *field;
    struct items items;
    const struct topology *topology;
    asynet_id node;
};

static json_t *opened(json_t **object)
{
    return *object ? *object : (*object = json_object());
}

static bool is_worth_editing(size_t debt, size_t count)
{
    return count > ITEMS_PER_STEP && debt * ITEMS_PER_EDITED_ITEM < count;
}

static struct told_field *fields_of(const struct changes *changes, asynet_id node)
{
    return &changes->fields[(size_t)node * changes->field_count];
}

static void forget_list(struct told_field *told)
{
    if (told->list)
        free(told->list->hashes.at);
    free(told->list);
    told->list = NULL;
}

static json_t *describe_item(const void *context, size_t index)
{
    const struct list_in_state *list = context;

    return item_to_json(list->field, list->items.at + index * list->field->size, list->topology, list->node);
}

/* Remembers the list as it is now. NULL if it is to be told whole. */
static json_t *edit_list(struct told_field *told, const struct list_in_state *list, struct extent extent,
                         bool in_full)
{
    size_t count = (size_t)list->items.count;
    struct told_list *last = told->list;
    struct edited_list now = {.describe = describe_item, .context = list};
    json_t *edit = NULL;

    if (count <= ITEMS_PER_STEP) {
        forget_list(told);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        PUSH(now.hashes, item_hash(list->field, list->items.at + i * list->field->size, extent, 0));
    if (last && !in_full && is_worth_editing(last->debt, count))
        edit = edit_of_list(&last->hashes, &now, &last->debt);
    if (!last)
        last = told->list = allocate(1, sizeof *last);
    free(last->hashes.at);
    *last = (struct told_list){now.hashes, edit ? last->debt : 0};
    return edit;
}

static void tell_fields(const struct changes *changes, struct telling *telling)
{
    const struct setup *setup = changes->run->world.setup;
    const void *state = asynet_state_of(changes->run, telling->node);
    struct told_field *next = fields_of(changes, telling->node);
    struct extent extent = setup_extent_at(setup, telling->node);

    FOR_EACH_FIELD (field, setup->algorithm->state) {
        struct told_field *told = next++;
        struct items items = field_items(field, state, extent);

        if (field->hidden ||
            (told->hash && !telling->in_full && ++told->steps_unseen <= (items.count - 1) / ITEMS_PER_STEP))
            continue;

        uint64_t hash = field_hash(field, state, extent, 0) | 1;

        told->steps_unseen = 0;
        if (hash == told->hash && !(telling->in_full && told->list && told->list->debt))
            continue;
        told->hash = hash;

        json_t *edit =
            changes->uses_edits && field->shape == ASYNET_MANY && field->type != ASYNET_BYTE
                ? edit_list(told, &(struct list_in_state){field, items, &setup->topology, telling->node},
                            extent, telling->in_full)
                : NULL;

        if (edit)
            field_set_json(opened(&telling->edits), field, edit);
        else
            field_set_json(opened(&telling->state), field,
                           field_to_json(field, state, &setup->topology, telling->node));
    }
}

static void tell_member(const struct changes *changes, struct telling *telling, const char *name,
                        const json_t *before, json_t *now)
{
    json_t *debts = json_array_get(changes->debts, (size_t)telling->node), *edit = NULL;
    size_t debt = (size_t)integer_at(debts, name);

    if (json_equal(before, now) && !(telling->in_full && debt))
        return;
    if (changes->uses_edits && !telling->in_full &&
        is_worth_editing(debt, json_array_size(now) + json_object_size(now)))
        edit = edit_of_json(before, now, &debt);
    if (edit) {
        json_object_set_new(opened(&telling->edits), name, edit);
        json_object_set_new(debts, name, json_integer((json_int_t)debt));
    } else {
        json_object_set(opened(&telling->state), name, now);
        json_object_del(debts, name);
    }
}

/* A member that is gone, as after a restart, is told as null. */
static void tell_members(const struct changes *changes, const struct asynet_field *document,
                         struct telling *telling)
{
    const void *state = asynet_state_of(changes->run, telling->node);
    struct told_field *told = fields_of(changes, telling->node);
    uint64_t hash = field_hash(document, state, (struct extent){0}, 0) | 1;

    if (hash == told->hash &&
        !(telling->in_full && json_object_size(json_array_get(changes->debts, (size_t)telling->node))))
        return;

    json_t *before = json_array_get(changes->documents, (size_t)telling->node),
           *now = document_show(document, state), *member;
    const char *name;

    json_object_foreach (now, name, member)
        tell_member(changes, telling, name, json_object_get(before, name), member);
    json_object_foreach (before, name, member)
        if (!json_object_get(now, name))
            tell_member(changes, telling, name, NULL, json_null());
    json_array_set_new(changes->documents, (size_t)telling->node, now);
    told->hash = hash;
}

static struct telling tell(const struct changes *changes, asynet_id node, bool in_full)
{
    const struct asynet_field *document = record_document(changes->run->world.setup->algorithm->state);
    struct telling telling = {node, in_full};

    if (document)
        tell_members(changes, document, &telling);
    else
        tell_fields(changes, &telling);
    return telling;
}

json_t *changes_take(struct changes *changes, asynet_id node, bool in_full)
{
    struct telling telling = tell(changes, node, in_full);

    return telling.state || telling.edits
               ? json_pack("{so so*}", "state", opened(&telling.state), "edits", telling.edits)
               : NULL;
}

json_t *changes_take_all(struct changes *changes, asynet_id node)
{
    for (size_t i = 0; i < changes->field_count; i++)
        fields_of(changes, node)[i].hash = 0;

    struct telling telling = tell(changes, node, true);

    json_object_update(opened(&telling.state), json_array_get(changes->documents, (size_t)node));
    return telling.state;
}

void changes_init(struct changes *changes, const struct asynet_run *run, bool uses_edits)
{
    const struct setup *setup = run->world.setup;

    *changes = (struct changes){run, uses_edits, (size_t)setup->topology.node_count};
    FOR_EACH_FIELD (field, setup->algorithm->state)
        changes->field_count++;
    changes->fields = allocate(changes->node_count * changes->field_count, sizeof *changes->fields);
    if (!record_document(setup->algorithm->state))
        return;
    changes->documents = json_array();
    changes->debts = json_array();
    for (asynet_id node = 0; node < setup->topology.node_count; node++) {
        json_array_append_new(changes->documents, json_null());
        json_array_append_new(changes->debts, json_object());
    }
}

void changes_free(struct changes *changes)
{
    for (size_t i = 0; i < changes->node_count * changes->field_count; i++)
        forget_list(&changes->fields[i]);
    free(changes->fields);
    json_decref(changes->documents);
    json_decref(changes->debts);
}
