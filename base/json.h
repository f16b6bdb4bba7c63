/* Members of JSON objects. One that is missing, or of another type, reads as "", 0 or false. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline const char *text_of(const json_t *json)
{
    const char *text = json_string_value(json);

    return text ? text : "";
}

static inline const char *text_at(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

static inline bool text_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_at(object, key), text) == 0;
}

static inline int64_t integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline int64_t microseconds_at(const json_t *object, const char *key_in_ms)
{
    return llround(1000 * number_at(object, key_in_ms));
}

static inline bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

#endif
