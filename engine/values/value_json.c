#include "engine/values/value_json.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/values/document.h"

enum { BYTES_SHOWN = 16 };

/* Writes a real of 17 digits over itself, with fewer if they say the same. Returns its length. */
static size_t shorten_real(char *text, size_t length)
{
    json_t *real = json_real(strtod(text, NULL));

    for (size_t digits = 15; digits < 17; digits++) {
        char shorter[32] = "";
        size_t size =
            json_dumpb(real, shorter, sizeof shorter - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));

        if (size <= length && strtod(shorter, NULL) == json_real_value(real)) {
            memcpy(text, shorter, length = size);
            break;
        }
    }
    json_decref(real);
    return length;
}

static size_t token_length(const char *text)
{
    size_t length = 1;

    if (*text != '"')
        return isdigit((unsigned char)*text) ? strspn(text, "0123456789.e+-") : 1;
    while (text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* jansson has one precision for all reals, and with 17 digits it writes 0.1 as 0.10000000000000001. */
char *json_spell_exactly(const json_t *json, size_t flags)
{
    char *text =
        json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(17) | (flags & ~JSON_EXACT));
    char *to = text;

    if (!text)
        out_of_memory();
    for (char *from = text; *from;) {
        size_t length = token_length(from);
        size_t kept = *from != '"' && memchr(from, '.', length) ? shorten_real(from, length) : length;

        memmove(to, from, kept);
        to += kept;
        from += length;
    }
    *to = '\0';
    return text;
}

size_t json_flags_for(const struct asynet_record *state)
{
    return record_document(state) ? JSON_EXACT : 0;
}

void json_write_new(json_t *json, const char *before, size_t flags, FILE *file)
{
    fputs(before, file);
    if (flags & JSON_EXACT) {
        char *text = json_spell_exactly(json, flags);

        fputs(text, file);
        free(text);
    } else {
        json_dumpf(json, file, JSON_STYLE | flags);
    }
    json_decref(json);
}

json_t *node_to_json(const struct topology *topology, asynet_id node)
{
    return node < 0 || node >= topology->node_count ? json_null()
                                                    : json_string_nocheck(NAME_OF(topology, node));
}

json_t *milliseconds_to_json(int64_t duration_us)
{
    if (duration_us == ASYNET_NONE)
        return json_null();
    return duration_us % MILLISECOND ? json_real((double)duration_us / MILLISECOND)
                                     : json_integer(duration_us / MILLISECOND);
}

json_t *weight_to_json(double weight)
{
    if (!isfinite(weight))
        return json_null();
    return weight == floor(weight) && fabs(weight) < 0x1p53 ? json_integer((json_int_t)weight)
                                                            : json_real(weight);
}

static json_t *bytes_as_text(const char *text, size_t size)
{
    json_t *json = json_stringn(text, size);

    if (!json) {
        char *plain = duplicate(text, size, 1);

        for (size_t i = 0; i < size; i++)
            if (plain[i] & 0x80)
                plain[i] = '?';
        json = json_stringn(plain, size);
        free(plain);
    }
    return json;
}

json_t *text_to_json(const char *text)
{
    return bytes_as_text(text, strlen(text));
}

static asynet_id neighbour(const struct topology *topology, asynet_id node, int64_t port)
{
    return port < 0 || port >= topology_degree(topology, node)
               ? ASYNET_NO_NODE
               : topology->head[topology->first_arc[node] + port];
}

static json_t *label_to_json(const char *const *labels, int64_t number)
{
    for (int64_t i = 0; labels[i]; i++)
        if (i == number)
            return text_to_json(labels[i]);
    return json_integer(number);
}

json_t *item_to_json(const struct asynet_field *field, const char *item, const struct topology *topology,
                     asynet_id node)
{
    switch (field->type) {
    case ASYNET_STRUCT:
        return value_to_json(field->record, item, topology, node);
    case ASYNET_TEXT:
        return bytes_as_text(item, strnlen(item, field->size));
    case ASYNET_REAL:
        return isfinite(*(const double *)item) ? json_real(*(const double *)item) : json_null();
    case ASYNET_WEIGHT:
        return weight_to_json(*(const double *)item);
    case ASYNET_BOOL:
        return json_boolean(*item);
    case ASYNET_ENUM:
        return label_to_json(field->labels, item_read(field, item));
    case ASYNET_DURATION:
        return milliseconds_to_json(item_read(field, item));
    case ASYNET_PORT:
        return node_to_json(topology, neighbour(topology, node, item_read(field, item)));
    case ASYNET_NODE:
        return node_to_json(topology, (asynet_id)item_read(field, item));
    default:
        return item_read(field, item) == ASYNET_NONE ? json_null() : json_integer(item_read(field, item));
    }
}

static json_t *bytes_to_json(struct items bytes)
{
    char hex[2 * BYTES_SHOWN + 1] = "";

    for (size_t i = 0; i < (size_t)least(bytes.count, BYTES_SHOWN); i++)
        snprintf(hex + 2 * i, 3, "%02x", (unsigned char)bytes.at[i]);
    return json_pack("{si ss}", "bytes", bytes.count, "head", hex);
}

json_t *field_to_json(const struct asynet_field *field, const void *value, const struct topology *topology,
                      asynet_id node)
{
    struct extent extent = {node < 0 ? 0 : topology_degree(topology, node), topology->node_count};
    struct items items = field_items(field, value, extent);
    bool per_port = field->shape == ASYNET_EACH_PORT;
    bool is_set = field->type == ASYNET_BOOL && field->shape != ASYNET_MANY;

    if (field->shape == ASYNET_ONE)
        return item_to_json(field, items.at, topology, node);
    if (field->type == ASYNET_BYTE)
        return bytes_to_json(items);

    json_t *json = per_port && !is_set ? json_object() : json_array();

    for (int i = 0; i < items.count; i++) {
        const char *item = items.at + (size_t)i * field->size;
        asynet_id owner = per_port ? neighbour(topology, node, i) : i;

        if (is_set && *item)
            json_array_append_new(json, node_to_json(topology, owner));
        else if (!is_set && per_port)
            json_object_set_new(json, NAME_OF(topology, owner), item_to_json(field, item, topology, node));
        else if (!is_set)
            json_array_append_new(json, item_to_json(field, item, topology, node));
    }
    return json;
}

void field_set_json(json_t *object, const struct asynet_field *field, json_t *value)
{
    char key[128];
    size_t length = strlen(field->name);

    if (field->type != ASYNET_DURATION) {
        json_object_set_new(object, field->name, value);
        return;
    }
    if (length > 3 && strcmp(field->name + length - 3, "_us") == 0)
        length -= 3;
    snprintf(key, sizeof key, "%.*s_ms", (int)length, field->name);
    json_object_set_new(object, key, value);
}

json_t *value_to_json(const struct asynet_record *record, const void *value, const struct topology *topology,
                      asynet_id node)
{
    const struct asynet_field *document = record_document(record);

    if (document)
        return document_show(document, value);

    json_t *object = json_object();

    FOR_EACH_FIELD (field, record)
        if (!field->hidden)
            field_set_json(object, field, field_to_json(field, value, topology, node));
    return object;
}
