#include "engine/values/looks.h"

#include <asynet/problems.h>

#include "engine/values/value_json.h"

struct customary {
    asynet_port parent;
    enum asynet_status status;
    enum asynet_section section;
    bool informed;
    bool *branches;
    int64_t decision, diameter, max_uid;
    double dist, estimate;
};

/* clang-format off */
static const struct asynet_record customary = ASYNET_RECORD(struct customary,
    ASYNET_PARENT(struct customary),
    ASYNET_BRANCHES(struct customary),
    ASYNET_STATUS(struct customary),
    ASYNET_SECTION(struct customary),
    ASYNET_INFORMED(struct customary),
    ASYNET_DECISION(struct customary),
    ASYNET_FIELD(struct customary, diameter, ASYNET_MAYBE, .look = ASYNET_LOOK_CAPTION),
    ASYNET_DIST(struct customary),
    ASYNET_FIELD(struct customary, estimate, ASYNET_REAL, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct customary, max_uid, ASYNET_MAYBE, .look = ASYNET_LOOK_PROGRESS));
/* clang-format on */

const struct asynet_field *looks_customary_field(const char *name)
{
    return record_find(&customary, name);
}

/* The field that says how this one looks: itself, or its customary namesake. NULL if it does not show. */
static const struct asynet_field *model_of(const struct asynet_field *field)
{
    if (!field->hidden && field->shape == ASYNET_MANY && field->type != ASYNET_BYTE)
        return field;
    if (field->hidden || field->shape != ASYNET_ONE || field->type == ASYNET_STRUCT)
        return NULL;
    if (field->look)
        return field;

    const struct asynet_field *namesake = looks_customary_field(field->name);

    /* An enum always has a label, so it would count as set from the start. */
    return namesake && (field->type != ASYNET_ENUM || namesake->type == ASYNET_ENUM) ? namesake : NULL;
}

const struct asynet_field *looks_parent_field(const struct asynet_record *state)
{
    FOR_EACH_FIELD (field, state) {
        const struct asynet_field *model = model_of(field);

        if (model && model->look & ASYNET_LOOK_PARENT && field->type == ASYNET_PORT && field_is_scalar(field))
            return field;
    }
    return NULL;
}

const struct asynet_field *looks_colour_field(const struct asynet_record *state)
{
    FOR_EACH_FIELD (field, state) {
        const struct asynet_field *model = model_of(field);

        if (model && model->look & ASYNET_LOOK_COLOUR && field_is_scalar(field))
            return field;
    }
    return NULL;
}

const struct asynet_field *looks_branches_field(const struct asynet_record *state)
{
    FOR_EACH_FIELD (field, state) {
        const struct asynet_field *model = field->look ? field : looks_customary_field(field->name);

        if (model && model->look & ASYNET_LOOK_BRANCHES && !field->hidden && field->type == ASYNET_BOOL &&
            field->shape == ASYNET_EACH_PORT)
            return field;
    }
    return NULL;
}

static void describe_labels(const struct asynet_field *field, json_t *description)
{
    json_t *when = json_array();

    for (int i = 1; field->labels[0] && field->labels[i]; i++) {
        json_array_append_new(when, text_to_json(field->labels[i]));
        if (i == field->chosen)
            json_object_set_new(description, "chosen", text_to_json(field->labels[i]));
    }
    json_object_set_new(description, "when", when);
}

json_t *looks_key_of(const struct asynet_field *field)
{
    json_t *state = json_object();

    field_set_json(state, field, json_null());

    json_t *key = json_string(json_object_iter_key(json_object_iter(state)));

    json_decref(state);
    return key;
}

static json_t *describe_field(const struct asynet_field *field)
{
    json_t *description = json_pack("{so}", "field", looks_key_of(field));

    if (field->shape == ASYNET_MANY)
        json_object_set_new(description, "count", json_true());
    else if (field->type == ASYNET_BOOL)
        json_object_set_new(description, "when", json_pack("[b]", true));
    else if (field->type == ASYNET_ENUM)
        describe_labels(field, description);
    return description;
}

static json_t *describe_fields(const struct asynet_record *state, enum asynet_look look)
{
    json_t *descriptions = json_array();

    FOR_EACH_FIELD (field, state) {
        const struct asynet_field *model = model_of(field);

        if (model && model->look & look)
            json_array_append_new(descriptions, describe_field(model));
    }
    return descriptions;
}

json_t *looks_to_json(const struct asynet_record *state)
{
    json_t *parents = describe_fields(state, ASYNET_LOOK_PARENT);
    json_t *looks = json_pack(
        "{sO? so so so}", "parent", json_object_get(json_array_get(parents, 0), "field"), "colour",
        describe_fields(state, ASYNET_LOOK_COLOUR), "caption", describe_fields(state, ASYNET_LOOK_CAPTION),
        "progress", describe_fields(state, ASYNET_LOOK_PROGRESS));

    if (looks_branches_field(state))
        json_object_set_new(looks, "branches", looks_key_of(looks_branches_field(state)));
    json_decref(parents);
    return looks;
}

json_t *looks_by_custom(void)
{
    json_t *looks = looks_to_json(&customary);

    json_object_del(looks, "branches"); /* it would take the place of the parent */
    return looks;
}

static void add_scales(json_t *scales, const struct asynet_record *record, int64_t unit)
{
    FOR_EACH_FIELD (field, record)
        if (field->type == ASYNET_STRUCT)
            add_scales(scales, field->record, unit);
        else if (field->fixed_point)
            field_set_json(scales, field, json_integer(unit));
}

json_t *looks_scales(const struct asynet_algorithm *algorithm, const void *settings)
{
    const struct asynet_field *setting = record_find(algorithm->settings, "unit");
    int64_t unit = setting && field_is_scalar(setting)
                       ? item_read(setting, (const char *)settings + setting->offset)
                       : 0;
    json_t *scales = json_object();

    if (unit <= 0)
        return scales;
    add_scales(scales, algorithm->state, unit);
    for (const struct asynet_message_type *type = algorithm->messages; type && type->name; type++)
        add_scales(scales, type->record, unit);
    for (const struct asynet_note_type *type = algorithm->notes; type && type->name; type++)
        add_scales(scales, type->record, unit);
    return scales;
}
