#include "engine/values/document.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"

struct asynet_field document_field(const struct asynet_record *members, size_t offset)
{
    return (struct asynet_field){"$", offset, 1, ASYNET_MANY, ASYNET_BYTE, .record = members};
}

const struct asynet_field *record_document(const struct asynet_record *record)
{
    FOR_EACH_FIELD (field, record)
        if (field_is_document(field))
            return field;
    return NULL;
}

char *document_spell(const json_t *object)
{
    char *text = json_dumps(object, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);

    if (!text)
        out_of_memory();
    return text;
}

struct items document_text(const struct asynet_field *field, const void *value)
{
    struct items text = field_items(field, value, (struct extent){0});

    return text.count ? text : (struct items){"{}", 2};
}

void document_write(const struct asynet_field *field, void *value, const char *text, size_t size)
{
    any_list *bytes = (any_list *)((char *)value + field->offset);

    list_resize(bytes, (int)size);
    memcpy(bytes->at, text, size);
}

static json_t *read_document(const struct asynet_field *field, const void *value)
{
    struct items text = document_text(field, value);

    return json_loadb(text.at, (size_t)text.count, 0, NULL);
}

/* Takes the reference. */
static void write_document(const struct asynet_field *field, void *value, json_t *document)
{
    char *text = document_spell(document);

    document_write(field, value, text, strlen(text));
    free(text);
    json_decref(document);
}

void document_copy_stable(const struct asynet_field *field, void *value, const void *source)
{
    json_t *document = read_document(field, source), *kept = json_object();

    FOR_EACH_FIELD (known, field->record)
        if (known->stable && json_object_get(document, known->name))
            json_object_set(kept, known->name, json_object_get(document, known->name));
    write_document(field, value, kept);
    json_decref(document);
}

json_t *document_contents(json_t *member)
{
    while (json_object_get(member, "$") && json_object_get(member, "is"))
        member = json_object_get(member, "is");
    return member;
}

/* It works in place, and gives a borrowed reference. */
static json_t *strip_tags(json_t *json)
{
    const char *key;
    size_t i;
    json_t *item;

    json = document_contents(json);
    json_array_foreach (json, i, item)
        json_array_set(json, i, strip_tags(item));
    json_object_foreach (json, key, item)
        json_object_iter_set(json, json_object_key_to_iter(key), strip_tags(item));
    return json;
}

json_t *document_show(const struct asynet_field *field, const void *value)
{
    json_t *document = read_document(field, value), *members = strip_tags(document), *shown = json_object();

    FOR_EACH_FIELD (known, field->record) {
        json_t *member = json_object_get(members, known->name);
        int label = known->labels ? text_find(text_of(member), known->labels) : -1;

        if (member)
            json_object_set_new(shown, known->name,
                                label < 0 ? json_incref(member) : json_string(known->labels[label]));
    }
    json_object_update_missing(shown, members);
    json_decref(document);
    return shown;
}

/* A new reference. A list or an object is changed in place. */
static json_t *forged(json_t *json, int64_t (*lie)(void *context), void *context)
{
    json_t *contents = document_contents(json), *item;
    const char *key;
    size_t i;

    if (json_is_integer(json))
        return json_integer(lie(context));
    if (json_is_boolean(json))
        return json_boolean(lie(context));
    json_array_foreach (contents, i, item)
        json_array_set_new(contents, i, forged(item, lie, context));
    json_object_foreach (contents, key, item)
        json_object_iter_set_new(contents, json_object_key_to_iter(key), forged(item, lie, context));
    return json_incref(json);
}

void document_forge(const struct asynet_field *field, void *value, int64_t (*lie)(void *context),
                    void *context)
{
    json_t *document = read_document(field, value);

    FOR_EACH_FIELD (known, field->record) {
        json_t *member = json_object_get(document, known->name);

        if (known->forgeable && member)
            json_object_set_new(document, known->name, forged(member, lie, context));
    }
    write_document(field, value, document);
}
