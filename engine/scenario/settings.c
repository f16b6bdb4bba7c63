#include "engine/scenario/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

static const char *const truths[] = {"no", "yes", "false", "true", "off", "on", NULL};

static const char *join(const char *const *words, const char *separator, struct arena *arena)
{
    const char *joined = words[0];

    for (size_t i = 1; words[i]; i++)
        joined = arena_format(arena, "%s%s%s", joined, separator, words[i]);
    return joined;
}

bool parse_choice(const char *text, const char *const *choices, int *index, struct failure *failure)
{
    struct arena arena = {0};

    for (*index = 0; choices[*index]; ++*index)
        if (strcasecmp(text, choices[*index]) == 0)
            return true;
    failure_set(failure, STATUS_BAD_INPUT, "\"%s\" is none of %s", text, join(choices, ", ", &arena));
    arena_free(&arena);
    return false;
}

const char *setting_name(const struct asynet_field *field, struct arena *arena)
{
    char *name = arena_format(arena, "%s", field->name);
    size_t length = strlen(name);

    if (field->type == ASYNET_DURATION && length > 3 && strcmp(name + length - 3, "_us") == 0)
        name[length - 3] = '\0';
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}

const char *setting_values(const struct asynet_field *field, struct arena *arena)
{
    switch (field->type) {
    case ASYNET_BOOL:
        return field->shape == ASYNET_EACH_NODE ? "all|LIST" : "yes|no";
    case ASYNET_ENUM:
        return join(field->labels, "|", arena);
    case ASYNET_DURATION:
        return "DURATION";
    case ASYNET_NODE:
        return "NODE";
    case ASYNET_BYTE:
        return "TEXT|@FILE";
    case ASYNET_TEXT:
        return "TEXT";
    default:
        return field_is_double(field) ? "NUMBER" : "N";
    }
}

static bool parse_nodes(const struct topology *topology, char *text, bool *chosen, struct failure *failure)
{
    bool all = strcasecmp(text, "all") == 0 && topology_find_node(topology, text) < 0;

    memset(chosen, all, (size_t)topology->node_count);
    for (char *name; !all && (name = text_split(&text, ","));) {
        int32_t node;

        if (!topology_parse_node(topology, name, &node, failure))
            return false;
        chosen[node] = true;
    }
    return true;
}

static bool parse_number(const struct asynet_field *field, const char *text, void *member,
                         struct failure *failure)
{
    int64_t high = field->most       ? field->most
                   : field->size < 8 ? (INT64_C(1) << (8 * field->size - 1)) - 1
                                     : INT64_MAX - 1;
    int64_t number;
    int index;

    if (field->type == ASYNET_BOOL || field->type == ASYNET_ENUM) {
        if (!parse_choice(text, field->type == ASYNET_BOOL ? truths : field->labels, &index, failure))
            return false;
        number = field->type == ASYNET_BOOL ? index % 2 : index;
    } else if (field->type == ASYNET_DURATION) {
        if (!parse_duration(text, &number, failure))
            return false;
        if (number < field->least || number > high)
            return REFUSE(failure, "%s is too %s; the limit is %s", text, number > high ? "long" : "short",
                          spell_duration(number > high ? high : field->least).text);
    } else if (!parse_integer(text, field->least, high, &number, failure)) {
        return false;
    }
    item_write(field, member, number);
    return true;
}

static bool parse_value(struct setup *setup, const struct asynet_field *field, const char *value,
                        struct failure *failure)
{
    void *member = (char *)setup->settings + field->offset;
    char *text = arena_format(&setup->arena, "%s", value);

    if (field->type == ASYNET_BYTE) {
        asynet_clear(member);
        for (; *text; text++)
            asynet_append(member, text);
        return true;
    }
    if (field->type == ASYNET_BOOL && field->shape == ASYNET_EACH_NODE)
        return parse_nodes(&setup->topology, text, *(bool **)member, failure);
    if (field->shape != ASYNET_ONE || field->type == ASYNET_STRUCT)
        return REFUSE(failure, "a setting of this type cannot be typed; declare it .hidden");
    if (field->type == ASYNET_NODE)
        return topology_parse_node(&setup->topology, text, member, failure);
    if (field_is_double(field))
        return parse_real(text, member, failure);
    if (field->type == ASYNET_TEXT)
        return (size_t)snprintf(member, field->size, "%s", text) < field->size ||
               REFUSE(failure, "the text is longer than %zu bytes", field->size - 1);
    return parse_number(field, text, member, failure);
}

bool settings_reset(struct setup *setup, struct failure *failure)
{
    FOR_EACH_FIELD (field, setup->algorithm->settings)
        if (field->initial && !parse_value(setup, field, field->initial, failure))
            return WITHIN(failure, "the default of %s", field->name);
    return true;
}

static bool assign_field(struct setup *setup, const struct asynet_field *field, const char *value,
                         file_reader *read_file, struct failure *failure)
{
    if (read_file && field->type == ASYNET_BYTE && value[0] == '@') {
        size_t size;
        char *text = read_file(value + 1, SETTING_FILE_LIMIT, &size, failure);

        if (!text)
            return false;
        value = strlen(text) == size ? arena_format(&setup->arena, "%s", text) : NULL;
        free(text);
        if (!value)
            return REFUSE(failure, "the file is not UTF-8 text; save it as that");
    }
    PUSH(setup->assignments, arena_format(&setup->arena, "%s=%s", setting_name(field, &setup->arena), value));
    return parse_value(setup, field, value, failure);
}

const struct asynet_field *settings_find(const struct asynet_algorithm *algorithm, const char *name,
                                         struct arena *arena)
{
    FOR_EACH_FIELD (field, algorithm->settings)
        if (!field->hidden &&
            (strcasecmp(name, setting_name(field, arena)) == 0 || strcasecmp(name, field->name) == 0))
            return field;
    return NULL;
}

static bool refuse_name(struct setup *setup, const char *name, struct failure *failure)
{
    const char *known = "";

    FOR_EACH_FIELD (field, setup->algorithm->settings)
        if (!field->hidden)
            known = arena_format(&setup->arena, "%s%s%s", known, *known ? ", " : "",
                                 setting_name(field, &setup->arena));
    return REFUSE(failure, "%s has no setting \"%s\"; it has %s", setup->algorithm->name, name,
                  *known ? known : "none");
}

/* The field that NAME=VALUE names, or NULL. */
static const struct asynet_field *split_assignment(struct setup *setup, const char *assignment, char **value,
                                                   struct failure *failure)
{
    *value = arena_format(&setup->arena, "%s", assignment);

    const char *name = text_split(value, "=");
    const struct asynet_field *field = settings_find(setup->algorithm, name, &setup->arena);

    if (!field)
        refuse_name(setup, name, failure);
    else if (!*value)
        failure_set(failure, STATUS_BAD_INPUT, "write %s=%s", setting_name(field, &setup->arena),
                    setting_values(field, &setup->arena));
    return *value ? field : NULL;
}

bool settings_assign(struct setup *setup, const char *assignment, file_reader *read_file,
                     struct failure *failure)
{
    char *value;
    const struct asynet_field *field = split_assignment(setup, assignment, &value, failure);

    return field && assign_field(setup, field, text_trim(value), read_file, failure);
}

bool settings_restore(struct setup *setup, const char *assignment, struct failure *failure)
{
    char *value;
    const struct asynet_field *field = split_assignment(setup, assignment, &value, failure);

    return field && assign_field(setup, field, value, NULL, failure);
}
