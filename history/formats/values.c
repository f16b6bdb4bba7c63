#include "history/formats/values.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "base/json.h"

#define DIGITS "0123456789"

enum { DIGITS_THAT_FIT = 18 }; /* in 64 bits */

static const char *spell_float(double number, struct arena *arena)
{
    const char *text = "0.0";

    if (isinf(number))
        return number < 0 ? "##-Inf" : "##Inf";
    for (int digits = DBL_DIG; strtod(text, NULL) != number; digits++)
        text = arena_format(arena, "%.*g", digits, number);
    return strpbrk(text, ".e") ? text : arena_format(arena, "%s.0", text);
}

/* An exact decimal, as 1.50M, may have more digits than a double. So it is the text that loses its zeros. */
static const char *spell_decimal(const char *sign, const char *number, struct arena *arena)
{
    int whole = (int)strspn(number, DIGITS);
    const char *fraction = number + whole + (number[whole] == '.');
    int places = (int)strspn(fraction, DIGITS);
    double power = (fraction[places] == 'M' ? 0 : strtod(fraction + places + 1, NULL)) - places;
    const char *digits = arena_format(arena, "%.*s%.*s", whole, number, places, fraction);

    digits += strspn(digits, "0");

    int length = (int)strlen(digits);

    if (!length)
        return "0M";
    while (digits[length - 1] == '0') {
        length--;
        power++;
    }
    if (power > 0 || -power >= length)
        return arena_format(arena, "%s%.*sE%.0fM", sign, length, digits, power);
    places = (int)-power;
    return arena_format(arena, "%s%.*s%s%.*sM", sign, length - places, digits, places ? "." : "", places,
                        digits + length - places);
}

static const char *spell_ratio(long long above, long long below, struct arena *arena)
{
    long long divisor = below;

    for (long long rest = llabs(above) % divisor; rest;) {
        long long next = divisor % rest;

        divisor = rest;
        rest = next;
    }
    return below == divisor ? arena_format(arena, "%lld", above / divisor)
                            : arena_format(arena, "%lld/%lld", above / divisor, below / divisor);
}

static bool is_denominator(const char *text)
{
    return *text && *text != '0' && !text[strspn(text, DIGITS)] && strlen(text) <= DIGITS_THAT_FIT;
}

/* 0x10 or 2r10000, as Clojure reads them. NULL for any other word, and for a number beyond 64 bits. */
static const char *spell_in_base_ten(const char *sign, const char *number, struct arena *arena)
{
    char *end;
    long base = strtol(number, &end, 10);
    bool hexadecimal = strncasecmp(number, "0x", 2) == 0;

    if (!(hexadecimal || (tolower((unsigned char)*end) == 'r' && base >= 2 && base <= 36)) ||
        !isalnum((unsigned char)end[1]))
        return NULL;
    errno = 0;

    unsigned long long value = hexadecimal ? strtoull(number, &end, 16) : strtoull(end + 1, &end, (int)base);

    if (errno || (*end && !(hexadecimal && strcmp(end, "N") == 0)))
        return NULL;
    return arena_format(arena, "%s%llu", value ? sign : "", value);
}

/* As in Clojure, 1, 1.0 and 1M are three values. */
static const char *spell_word(const char *word, struct arena *arena)
{
    const char *sign = *word == '-' ? "-" : "", *number = word + (*word == '-' || *word == '+');
    int whole = (int)strspn(number, DIGITS);
    const char *rest = number + whole;

    if (!whole || (number == word && !*rest))
        return word;
    if (!*rest || strcmp(rest, "N") == 0)
        return arena_format(arena, "%s%.*s", *number == '0' && whole == 1 ? "" : sign, whole, number);
    if (*rest == '/' && whole <= DIGITS_THAT_FIT && is_denominator(rest + 1))
        return spell_ratio(strtoll(word, NULL, 10), strtoll(rest + 1, NULL, 10), arena);
    if (!strchr(".eEM", *rest)) {
        const char *decimal = spell_in_base_ten(sign, number, arena);

        return decimal ? decimal : word;
    }

    char *end;
    double real = strtod(word, &end);

    return !*end                   ? spell_float(real, arena)
           : strcmp(end, "M") == 0 ? spell_decimal(sign, number, arena)
                                   : word;
}

static const char *spell_string(const char *text, struct arena *arena)
{
    static const char special[] = "\"\\\n\t\r", letters[] = "\"\\ntr";
    char *spelled = arena_allocate(arena, 2 * strlen(text) + 3, 1), *end = spelled;

    for (*end++ = '"'; *text; text++) {
        const char *escaped = strchr(special, *text);

        if (escaped)
            *end++ = '\\';
        *end++ = *(escaped ? &letters[escaped - special] : text);
    }
    *end = '"';
    return spelled;
}

/* The same moment in UTC, if the text is a whole one of RFC 3339. */
static const char *instant_in_utc(const char *text, struct arena *arena)
{
    struct tm time = {0}, zone = {0};
    const char *fraction = strptime(text, "%Y-%m-%dT%H:%M:%S", &time);
    int length = fraction && *fraction == '.' ? 1 + (int)strspn(fraction + 1, DIGITS) : 0;
    const char *end = fraction ? strptime(fraction + length, "%z", &zone) : NULL;
    char seconds[64];

    if (!end || *end)
        return text;
    while (length && strchr("0.", fraction[length - 1]))
        length--;
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S",
             gmtime_r(&(time_t){timegm(&time) - zone.tm_gmtoff}, &time));
    return arena_format(arena, "%s%.*sZ", seconds, length, fraction);
}

static const char *lower_case(const char *text, struct arena *arena)
{
    char *lower = arena_format(arena, "%s", text);

    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

static const char *spell_tagged(const char *tag, struct edn value, struct arena *arena)
{
    if (value.kind == EDN_STRING && strcmp(tag, "#inst") == 0)
        value.text = instant_in_utc(value.text, arena);
    if (value.kind == EDN_STRING && strcmp(tag, "#uuid") == 0)
        value.text = lower_case(value.text, arena);
    return arena_format(arena, "%s %s", tag, value_spelling(&value, arena));
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *spell_collection(const struct edn *value, struct arena *arena)
{
    const char **entries = arena_allocate(arena, (size_t)value->count + 1, sizeof *entries);
    size_t count = 0, size = sizeof "#{}";

    for (const struct edn *item = value->first; item; item = item->next) {
        const char *entry = value_spelling(item, arena);

        if (value->kind == EDN_MAP && item->next) {
            item = item->next;
            entry = arena_format(arena, "%s %s", entry, value_spelling(item, arena));
        }
        size += strlen(entry) + strlen(", ");
        entries[count++] = entry;
    }
    if (value->kind != EDN_SEQUENCE)
        qsort(entries, count, sizeof *entries, compare_texts);

    char *spelled = arena_allocate(arena, size, 1);
    char *end = stpcpy(spelled, value->kind == EDN_SEQUENCE ? "[" : value->kind == EDN_MAP ? "{" : "#{");

    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, !i ? "" : value->kind == EDN_MAP ? ", " : " "), entries[i]);
    *end = value->kind == EDN_SEQUENCE ? ']' : '}';
    return spelled;
}

const char *value_spelling(const struct edn *value, struct arena *arena)
{
    switch (value->kind) {
    case EDN_NIL:
        return "nil";
    case EDN_STRING:
        return spell_string(value->text, arena);
    case EDN_WORD:
        return spell_word(value->text, arena);
    case EDN_TAGGED:
        return spell_tagged(value->text, *value->first, arena);
    default:
        return spell_collection(value, arena);
    }
}

static struct edn *new_value(enum edn_kind kind, const char *text, struct arena *arena)
{
    struct edn *value = arena_allocate(arena, 1, sizeof *value);
    size_t size = text ? strlen(text) + 1 : 0;

    *value = (struct edn){kind, text ? memcpy(arena_allocate(arena, size, 1), text, size) : NULL};
    return value;
}

/* Histories are mostly integers, and printf() is slow. */
static const char *spell_integer(long long number, struct arena *arena)
{
    enum { LONGEST = sizeof "-9223372036854775808" };
    char *at = (char *)arena_allocate(arena, LONGEST, 1) + LONGEST - 1;

    for (long long rest = number; rest || !*at; rest /= 10)
        *--at = (char)('0' + llabs(rest % 10));
    if (number < 0)
        *--at = '-';
    return at;
}

static const char *word_of_json(const json_t *json, struct arena *arena)
{
    double real = json_real_value(json);

    if (json_is_boolean(json))
        return json_is_true(json) ? "true" : "false";
    if (json_is_integer(json))
        return spell_integer(json_integer_value(json), arena);
    return real == floor(real) ? arena_format(arena, "%.0f", real) : spell_float(real, arena);
}

static struct edn *from_json(const json_t *json, int depth, struct arena *arena)
{
    if (depth > EDN_NESTING_LIMIT)
        return NULL;
    if (json_is_null(json) || json_is_string(json))
        return new_value(json_is_null(json) ? EDN_NIL : EDN_STRING, json_string_value(json), arena);
    if (!json_is_array(json) && !json_is_object(json))
        return new_value(EDN_WORD, word_of_json(json, arena), arena);

    struct edn *value = new_value(json_is_array(json) ? EDN_SEQUENCE : EDN_MAP, NULL, arena);
    struct edn **last = &value->first;
    const char *key;
    json_t *item;
    size_t i;

    value->count = (int)(json_array_size(json) + 2 * json_object_size(json));
    json_array_foreach (json, i, item) {
        if (!(*last = from_json(item, depth + 1, arena)))
            return NULL;
        last = &(*last)->next;
    }
    json_object_foreach ((json_t *)json, key, item) {
        *last = new_value(EDN_STRING, key, arena);
        if (!((*last)->next = from_json(item, depth + 1, arena)))
            return NULL;
        last = &(*last)->next->next;
    }
    return value;
}

struct edn *value_from_json(const json_t *json, struct arena *arena)
{
    return from_json(json, 0, arena);
}
