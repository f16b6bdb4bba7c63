#include "engine/node/stable.h"

#include "engine/values/document.h"
#include "engine/values/looks.h"

static const struct asynet_field *find_setting(const struct asynet_algorithm *algorithm)
{
    const struct asynet_field *setting = record_find(algorithm->settings, "stable");

    return setting && setting->type == ASYNET_BOOL && field_is_scalar(setting) ? setting : NULL;
}

bool stable_validate(const struct asynet_algorithm *algorithm, struct failure *failure)
{
    FOR_EACH_FIELD (field, algorithm->state)
        if (field->stable == ASYNET_BY_SETTING && !find_setting(algorithm))
            return REFUSE(failure,
                          "the field \"%s\" is stable by a setting, but no bool setting is called stable",
                          field->name);
    return true;
}

static bool is_stable(const struct setup *setup, const struct asynet_field *field)
{
    if (field->stable != ASYNET_BY_SETTING)
        return field->stable;

    const struct asynet_field *setting = find_setting(setup->algorithm);

    return item_read(setting, (const char *)setup->settings + setting->offset);
}

/* The fields of the state or, if it is a document, the members of that. */
static const struct asynet_record *declared_fields(const struct setup *setup)
{
    const struct asynet_field *document = record_document(setup->algorithm->state);

    return document ? document->record : setup->algorithm->state;
}

bool stable_is_used(const struct setup *setup)
{
    FOR_EACH_FIELD (field, declared_fields(setup))
        if (is_stable(setup, field))
            return true;
    return false;
}

unsigned stable_tolerance(const struct setup *setup)
{
    unsigned tolerates = setup->algorithm->model.tolerates | (setup_repairs(setup) ? ASYNET_CRASHES : 0U);

    return tolerates & ASYNET_RESTARTS_IF_STABLE && stable_is_used(setup) ? tolerates | ASYNET_RESTARTS
                                                                          : tolerates;
}

json_t *stable_names(const struct setup *setup)
{
    json_t *names = json_array();

    FOR_EACH_FIELD (field, declared_fields(setup))
        if (is_stable(setup, field) && !field->hidden)
            json_array_append_new(names, looks_key_of(field));
    return names;
}

static void swap_members(const struct asynet_field *field, char *one, char *other)
{
    for (size_t at = field->offset; at < field->offset + member_size(field); at++) {
        char byte = one[at];

        one[at] = other[at];
        other[at] = byte;
    }
}

void *stable_remains(const struct setup *setup, asynet_id node, const void *state)
{
    const struct asynet_record *record = setup->algorithm->state;
    struct extent extent = setup_extent_at(setup, node);
    void *remains = value_create(record, NULL, extent), *copy = value_create(record, state, extent);

    FOR_EACH_FIELD (field, record)
        if (field_is_document(field))
            document_copy_stable(field, remains, state);
        else if (is_stable(setup, field))
            swap_members(field, remains, copy);
    value_free(record, copy, extent);
    return remains;
}
