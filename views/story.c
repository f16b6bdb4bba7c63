#include "views/story.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "engine/trace/events.h"
#include "engine/values/value_json.h"

enum { LONGEST_VALUE = 60, LONGEST_SHORT_VALUE = 30 };

static char *tell_fields(json_t *object, bool named)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value) {
        char *written = json_is_string(value) ? format_text("%s", text_of(value))
                                              : json_dumps(value, JSON_STYLE | JSON_ENSURE_ASCII);

        if (*written)
            fprintf(file, "%s%s%s%s", ftell(file) ? ", " : "", named ? key : "", named ? " = " : "",
                    strlen(written) <= LONGEST_VALUE ? written : "…");
        free(written);
    }
    fclose(file);
    return text;
}

/* A body goes in brackets, and its fields by their values alone if they are many. */
static void tell_member(FILE *file, const char *key, json_t *value)
{
    bool is_body = strcmp(key, "body") == 0;

    if (json_is_object(value)) {
        char *fields = tell_fields(value, !is_body || json_object_size(value) < 3);

        fprintf(file, is_body && *fields ? " (%s)" : "%s", fields);
        free(fields);
    } else if (json_is_integer(value)) {
        fprintf(file, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else {
        fputs(text_of(value), file);
    }
}

/* What a trace tells by its edits is too long to show. */
static void tell_edits(FILE *file, json_t *event)
{
    const char *key, *separator = json_object_size(json_object_get(event, "state")) ? ", " : "";
    json_t *edit;

    json_object_foreach (json_object_get(event, "edits"), key, edit) {
        fprintf(file, "%s%s = …", separator, key);
        separator = ", ";
    }
}

bool story_keeps_rounds(const json_t *event)
{
    return TEXT_IS_ANY(text_at(event, "type"), "end-of-round", "sync-ack", "sync-safe", "sync-go");
}

/* The rounds' own traffic, and a datagram's first sending. */
static bool is_routine(enum event_kind kind, const json_t *event)
{
    return story_keeps_rounds(event) || (kind == EVENT_TIMER && text_is(event, "timer", "round")) ||
           (kind == EVENT_DATAGRAM && !flag_at(event, "retransmission"));
}

static char *tell(json_t *event)
{
    enum event_kind kind = event_kind_of(event);

    if (kind == EVENT_KINDS || !event_types[kind].words || is_routine(kind, event))
        return NULL;

    char *text, *pattern = format_text("%s", event_types[kind].words), *rest = pattern;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    while (rest) {
        fputs(strsep(&rest, "{"), file);

        const char *key = strsep(&rest, "}");

        if (key)
            tell_member(file, key, json_object_get(event, key));
    }
    tell_edits(file, event);
    fclose(file);
    free(pattern);
    return text;
}

static json_t *scaled(const json_t *number, double divisor)
{
    return json_real(round(json_number_value(number) / divisor * 1e6) / 1e6);
}

/* Divides the numbers within `json` that have a scale. A list's items have that of their field. */
static void apply_scales(json_t *json, const json_t *scales, double divisor)
{
    const char *key;
    size_t i;
    json_t *value;

    json_object_foreach (json, key, value)
        if (json_is_integer(value) && number_at(scales, key) > 0)
            json_object_set_new(json, key, scaled(value, number_at(scales, key)));
        else
            apply_scales(value, scales, number_at(scales, key));
    json_array_foreach (json, i, value)
        if (json_is_integer(value) && divisor > 0)
            json_array_set_new(json, i, scaled(value, divisor));
        else
            apply_scales(value, scales, 0);
}

char *story_tell(json_t *event, const json_t *scales)
{
    if (!json_object_size(scales))
        return tell(event);

    json_t *copy = json_deep_copy(event);

    apply_scales(json_object_get(copy, "body"), scales, 0);
    apply_scales(json_object_get(copy, "state"), scales, 0);

    char *text = tell(copy);

    json_decref(copy);
    return text;
}

/* With no names and no quotes: (3, [a,b], -). */
static void write_value(FILE *file, json_t *json)
{
    const char *key, *separator = "";
    size_t i;
    json_t *value;

    if (json_is_object(json)) {
        fputc('(', file);
        json_object_foreach (json, key, value)
            if (!json_is_string(value) || *text_of(value)) {
                fputs(separator, file);
                write_value(file, value);
                separator = ", ";
            }
        fputc(')', file);
    } else if (json_is_array(json)) {
        fputc('[', file);
        json_array_foreach (json, i, value) {
            fputs(i ? "," : "", file);
            write_value(file, value);
        }
        fputc(']', file);
    } else if (json_is_string(json)) {
        fputs(json_string_length(json) <= LONGEST_SHORT_VALUE ? text_of(json) : "…", file);
    } else if (json_is_null(json)) {
        fputc('-', file);
    } else {
        json_dumpf(json, file, JSON_STYLE);
    }
}

/* Takes the fields. */
static char *as_call(const json_t *event, json_t *fields)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    fputs(text_at(event, "type"), file);
    if (json_object_size(fields))
        write_value(file, fields);
    fclose(file);
    json_decref(fields);
    return text;
}

char *story_values(json_t *event, const json_t *scales)
{
    json_t *body = json_deep_copy(json_object_get(event, "body"));

    apply_scales(body, scales, 0);
    return as_call(event, body);
}

/* The same shape, with each value's name in its place. */
static json_t *names_of(json_t *fields)
{
    json_t *names = json_object(), *value;
    const char *key;

    json_object_foreach (fields, key, value)
        json_object_set_new(names, key, json_is_object(value) ? names_of(value) : json_string(key));
    return names;
}

char *story_pattern(json_t *event)
{
    return as_call(event, names_of(json_object_get(event, "body")));
}
