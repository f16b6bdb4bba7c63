#include "topology/formats/attributes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

enum { WEIGHT = LINK_SETTINGS, NO_SETTING, TIME_UNITS = 4 };

/* "Back delay (ms)" */
struct link_key {
    int setting;
    bool back;
    const char *unit;
};

/* Each unit, and then how else a heading spells it. Those of time come first. */
static const char *const units[][6] = {
    {"ns", "nsec", "nanoseconds"},
    {"us", "µs", "μs", "usec", "microseconds"},
    {"ms", "msec", "millis", "milliseconds"},
    {"s", "sec", "seconds"},
    {"%", "pct", "percent"},
    {"bit", "bps"},
    {"kbit", "kbps"},
    {"mbit", "mbps"},
    {"gbit", "gbps"},
};

static const char *unit_named(const char *word, size_t among)
{
    for (size_t i = 0; i < among; i++)
        if (text_find(word, units[i]) >= 0)
            return units[i][0];
    return NULL;
}

static int setting_named(const char *word)
{
    for (int setting = 0; setting < LINK_SETTINGS; setting++)
        if (strcasecmp(word, link_options[setting].name) == 0)
            return setting;
    if (TEXT_IS_ANY(word, "latency", "linkdelay"))
        return LINK_DELAY;
    if (TEXT_IS_ANY(word, "packetloss", "lossrate"))
        return LINK_LOSS;
    return TEXT_IS_ANY(word, "weight") ? WEIGHT : NO_SETTING;
}

/* The words of "packet_loss", "Packet loss (%)" or "packetLoss", one a call. False after the last. */
static bool next_word(const char **rest, char word[static 32])
{
    static const char separators[] = " _-/()[],:";
    const char *start = *rest + strspn(*rest, separators), *end = start;

    while (!strchr(separators, *end) &&
           !(end > start + 1 && isupper((unsigned char)*end) && islower((unsigned char)end[-1])))
        end++;
    snprintf(word, 32, "%.*s", (int)(end - start), start);
    *rest = end;
    return end > start;
}

static struct link_key parse_key(const char *key)
{
    struct link_key parsed = {.setting = NO_SETTING, .unit = ""};

    for (char word[32]; next_word(&key, word);) {
        const char *unit = unit_named(word, COUNT_OF(units));

        if (parsed.setting == NO_SETTING && setting_named(word) != NO_SETTING)
            parsed.setting = setting_named(word);
        else if (TEXT_IS_ANY(word, "back"))
            parsed.back = true;
        else if (unit)
            parsed.unit = *parsed.unit ? parsed.unit : unit;
        else if (!TEXT_IS_ANY(word, "in", "link", "packet", "rate"))
            return (struct link_key){.setting = NO_SETTING};
    }
    return parsed;
}

bool attribute_is_known(const char *key)
{
    return parse_key(key).setting != NO_SETTING;
}

const char *time_unit_named(const char *word)
{
    return unit_named(word, TIME_UNITS);
}

bool value_is_blank(const char *value)
{
    return TEXT_IS_ANY(value, "", "-", "--", "–", "—", ".", "*", "x", "?", "na", "n/a", "#n/a", "nan", "null",
                       "none");
}

void sketch_ignore(struct sketch *sketch, const char *format, ...)
{
    static const char more[] = " and more";
    char *list = sketch->reading->ignored, item[96];
    size_t length = strlen(list);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    if (strstr(list, item) || strstr(list, more))
        return;
    if (length > sizeof item)
        snprintf(list + length, sizeof more, "%s", more);
    else
        snprintf(list + length, sizeof sketch->reading->ignored - length, "%s%s", length ? ", " : "", item);
}

void attribute_pass_over(struct sketch *sketch, const char *key, const char *owner)
{
    if (parse_key(key).setting < LINK_SETTINGS || strcasestr(key, "bandwidth"))
        sketch_ignore(sketch, "%s \"%.60s\"", owner, key);
}

/* Nobody expects these to shape a link. A label such as 10ms is another matter. */
static bool is_for_looks(const struct attribute *attribute)
{
    static const char *const keys[] = {
        "id",       "key",       "name",      "type",       "directed", "dir",      "color",     "style",
        "penwidth", "arrowhead", "arrowtail", "arrowsize",  "fontname", "fontsize", "fontcolor", "pos",
        "lp",       "headport",  "tailport",  "constraint", "Edge Id",  NULL};

    return text_find(attribute->key, keys) >= 0 ||
           (TEXT_IS_ANY(attribute->key, "label") && !isdigit((unsigned char)*attribute->value));
}

static bool comma_may_mark_thousands(const char *value)
{
    const char *comma = strchr(value, ',');

    return comma && (strchr(value, '.') || (strspn(comma + 1, "0123456789") == 3 && value[0] != '0'));
}

/* Spreadsheets in much of the world write 2.5 as 2,5. */
static bool settle_comma(struct sketch *sketch, char *value, struct failure *failure)
{
    char *comma = strchr(value, ',');

    if (comma_may_mark_thousands(value))
        return REFUSE(failure, "the comma in \"%s\" may mark thousands or a fraction; write 1234 or 1.234",
                      value);
    sketch->has_decimal_commas |= comma != NULL;
    sketch->may_have_thousands |=
        value[0] != '0' && strchr(value, '.') && strspn(strchr(value, '.') + 1, "0123456789") == 3;
    if (comma)
        *comma = '.';
    return !sketch->has_decimal_commas || !sketch->may_have_thousands ||
           REFUSE(
               failure,
               "this file has both 1,5 and 1.500, where the point may mark thousands; write all fractions with a point");
}

static bool set_link(struct sketch *sketch, struct link_patch *patch, struct link_key key, char *value,
                     struct failure *failure)
{
    enum link_quantity quantity = link_options[key.setting].quantity;
    struct failure has_unit;
    double number;

    if (!settle_comma(sketch, value, failure))
        return false;
    if (quantity == QUANTITY_COUNT || !parse_real(value, &number, &has_unit))
        return link_patch_set(patch, (enum link_setting)key.setting, value, failure);
    if (!*key.unit && quantity == QUANTITY_RATE && number != 0)
        return REFUSE(failure, "%s has no unit; write %smbit, or name the attribute rate_mbit", value, value);
    if (!*key.unit && quantity == QUANTITY_RATE)
        return true;
    if (!*key.unit && quantity == QUANTITY_PERCENT && number >= 1)
        return REFUSE(failure, "a bare number is a fraction below 1; write %s%% for a percentage", value);

    bool fraction = !*key.unit && quantity == QUANTITY_PERCENT;

    return link_patch_set(patch, (enum link_setting)key.setting,
                          arena_format(&sketch->arena, "%.9f%s", fraction ? 100 * number : number,
                                       fraction    ? "%"
                                       : *key.unit ? key.unit
                                                   : "ms"),
                          failure);
}

static bool parse_weight(struct sketch *sketch, const char *value, double *weight)
{
    char *number = arena_format(&sketch->arena, "%s", value), *comma = strchr(number, ',');
    struct failure no_number;

    if (comma && !comma_may_mark_thousands(number))
        *comma = '.';
    return parse_real(number, weight, &no_number);
}

/* Most runs need no weights, and then one that is no plain number is no reason to refuse the file. */
static bool set_weight(struct sketch *sketch, struct link_detail *detail, const char *value,
                       struct failure *failure)
{
    if (parse_weight(sketch, value, &detail->weight))
        return true;
    detail->weight = NAN;
    if (sketch->reading->needs_weights && !value_is_blank(value))
        return REFUSE(
            failure, "\"%.60s\" is no plain number; write one such as 7, -2 or 0.5, or give --weight", value);
    if (!sketch->reading->weight_is_delay)
        sketch_ignore(sketch, "weights that are no plain numbers");
    return true;
}

/* A run that needs weights finds them under another name too, as in "Length (km)". The likeliest come first.
 */
static void choose_stand_in(struct sketch *sketch)
{
    static const char *const names[] = {"weight",   "weights", "w",     "cost", "length",
                                        "distance", "dist",    "value", "label"};

    for (size_t name = 0; name < COUNT_OF(names); name++)
        for (size_t i = 0; !*sketch->stand_in && i < sketch->attributes.count; i++) {
            const struct attribute *attribute = &sketch->attributes.at[i];
            const char *rest = attribute->key;
            char word[32];
            double number;

            if (next_word(&rest, word) && strcasecmp(word, names[name]) == 0 &&
                !attribute_is_known(attribute->key) && parse_weight(sketch, attribute->value, &number))
                snprintf(sketch->stand_in, sizeof sketch->stand_in, "%s", attribute->key);
        }
}

/* The file has a real weight after all. */
static void dismiss_stand_in(struct sketch *sketch)
{
    sketch->has_weights = true;
    if (!*sketch->stand_in)
        return;
    sketch_ignore(sketch, "\"%.60s\"", sketch->stand_in);
    *sketch->stand_in = 0;
    for (size_t i = 0; i < sketch->reading->details.count; i++)
        sketch->reading->details.at[i].weight = NAN;
}

bool attributes_read_link(struct sketch *sketch, struct link_detail *detail, struct failure *failure)
{
    if (sketch->reading->needs_weights && !sketch->has_weights)
        choose_stand_in(sketch);
    for (size_t i = sketch->attributes.count; i--;) {
        struct attribute *attribute = &sketch->attributes.at[i];

        if (TEXT_IS_ANY(attribute->key, "source", "target"))
            continue;

        struct link_key key = parse_key(attribute->key);
        bool is_weight = (key.setting == WEIGHT && !key.back) ||
                         (*sketch->stand_in && strcmp(attribute->key, sketch->stand_in) == 0);

        if (key.setting == NO_SETTING && !is_weight && !is_for_looks(attribute))
            sketch_ignore(sketch, "\"%.60s\"", attribute->key);
        if (key.setting == WEIGHT && is_weight)
            dismiss_stand_in(sketch);
        if (is_weight && !set_weight(sketch, detail, attribute->value, failure))
            return WITHIN(failure, "%s", attribute->key);
        if (sketch->reading->weight_is_delay && (key.setting == WEIGHT || key.setting == LINK_DELAY))
            key.setting = key.setting == WEIGHT ? LINK_DELAY : NO_SETTING;
        if (key.setting < LINK_SETTINGS &&
            !set_link(sketch, key.back ? &detail->back : &detail->out, key, attribute->value, failure))
            return WITHIN(failure, "%s", attribute->key);
    }
    return true;
}
