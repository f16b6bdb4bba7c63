#include "net/files/sketch.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { WEIGHT = LINK_SETTINGS, DOUBTFUL, NO_SETTING };

/* "Back delay (ms)" */
struct link_key {
    int setting;
    bool back;
    const char *unit;
};

static int setting_named(const char *word)
{
    for (int setting = 0; setting < LINK_SETTINGS; setting++)
        if (strcasecmp(word, link_setting_names[setting]) == 0)
            return setting;
    return TEXT_IS_ANY(word, "latency") ? LINK_DELAY : TEXT_IS_ANY(word, "weight") ? WEIGHT : NO_SETTING;
}

static const char *unit_named(const char *word)
{
    /* Each unit, and then how else a heading spells it. */
    static const char *const spellings[][5] = {
        {"us", "µs", "usec", "microseconds"},
        {"ms", "msec", "millis", "milliseconds"},
        {"s", "sec", "seconds"},
        {"%", "pct", "percent"},
        {"bit", "bps"},
        {"kbit", "kbps"},
        {"mbit", "mbps"},
        {"gbit", "gbps"},
    };

    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_find(word, spellings[i]) >= 0)
            return spellings[i][0];
    return NULL;
}

static struct link_key parse_key(const char *key)
{
    struct link_key parsed = {.setting = NO_SETTING, .unit = ""};
    char copy[64], *rest = NULL;
    bool foreign = false;

    snprintf(copy, sizeof copy, "%s", key);
    for (const char *word; (word = strtok_r(rest ? NULL : copy, " _-/()[]", &rest));)
        if (parsed.setting == NO_SETTING && setting_named(word) != NO_SETTING)
            parsed.setting = setting_named(word);
        else if (TEXT_IS_ANY(word, "back"))
            parsed.back = true;
        else if (unit_named(word))
            parsed.unit = *parsed.unit ? parsed.unit : unit_named(word);
        else
            foreign |= !TEXT_IS_ANY(word, "in", "link", "packet", "rate");
    if (foreign)
        parsed.setting =
            parsed.setting < LINK_SETTINGS || strcasestr(key, "delay") || strcasestr(key, "latency")
                ? DOUBTFUL
                : NO_SETTING;
    return parsed;
}

bool sketch_knows(const char *key)
{
    return parse_key(key).setting <= WEIGHT;
}

void sketch_note(struct sketch *sketch, const char *key, const char *value)
{
    char *copy = arena_allocate(&sketch->arena, strlen(value) + 1, 1);

    for (char *end = copy; *value; value++) {
        bool no_break_space = strncmp(value, "\xc2\xa0", 2) == 0;

        *end++ = (char)(no_break_space || (unsigned char)*value < ' ' ? ' ' : *value);
        value += no_break_space;
    }
    if (*(copy = text_trim(copy)))
        PUSH(sketch->attributes, (struct attribute){arena_format(&sketch->arena, "%s", key), copy});
}

void sketch_warn(struct sketch *sketch, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!*sketch->reading->warning)
        vsnprintf(sketch->reading->warning, sizeof sketch->reading->warning, format, arguments);
    va_end(arguments);
}

static char *find(const struct sketch *sketch, const char *key, const char *synonym)
{
    for (size_t i = 0; i < sketch->attributes.count; i++)
        if (TEXT_IS_ANY(sketch->attributes.at[i].key, key, synonym))
            return sketch->attributes.at[i].value;
    return NULL;
}

static int32_t mention(struct sketch *sketch, const char *key, const char *of, struct failure *failure)
{
    const char *id = find(sketch, key, NULL);

    if (!id) {
        failure_set(failure, STATUS_BAD_INPUT, "%s has no %s", of, key);
        return -1;
    }

    int32_t node = topology_add_node(&sketch->graph, id, failure);

    if (node == (int32_t)sketch->nodes.count)
        PUSH(sketch->nodes, (struct sketch_node){.place = {NAN, NAN}, .line = sketch->line});
    return node;
}

static bool end(struct sketch *sketch)
{
    sketch->attributes.count = 0;
    arena_reset(&sketch->arena);
    return true;
}

static double degrees(const char *text, double limit)
{
    struct failure unknown;
    double value;

    return text && parse_real(text, &value, &unknown) && fabs(value) <= limit ? value : NAN;
}

bool sketch_end_node(struct sketch *sketch, struct failure *failure)
{
    int32_t index = mention(sketch, "id", "a node", failure);
    const char *label =
        find(sketch, "label", NULL) ? find(sketch, "label", NULL) : find(sketch, "name", NULL);

    if (index < 0)
        return false;

    struct sketch_node *node = &sketch->nodes.at[index];
    json_t *valid = json_string(label ? label : "");

    json_decref(valid);
    if (node->declared)
        return REFUSE(failure, "two nodes have the id \"%s\"", sketch->graph.names.at[index]);
    if (!valid)
        return REFUSE(failure, "a node's label is not UTF-8; save the file as that");
    node->declared = true;
    /* A longer one is a description, and leaves no room for a suffix. */
    node->label = label && strlen(label) <= TOPOLOGY_NAME_LIMIT - 16 ? format_text("%s", label) : NULL;
    node->place = (struct place){degrees(find(sketch, "latitude", "lat"), 90),
                                 degrees(find(sketch, "longitude", "lon"), 360)};
    return end(sketch);
}

/* Spreadsheets in much of the world write 2.5 as 2,5. */
static bool settle_comma(struct sketch *sketch, char *value, struct failure *failure)
{
    char *comma = strchr(value, ',');

    if (comma && (strchr(value, '.') || (strspn(comma + 1, "0123456789") == 3 && value[0] != '0')))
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
    struct failure has_unit;
    double number;

    if (!settle_comma(sketch, value, failure))
        return false;
    if (!parse_real(value, &number, &has_unit))
        return link_patch_set(patch, (enum link_setting)key.setting, value, failure);
    if (!*key.unit && key.setting == LINK_RATE && number != 0)
        return REFUSE(failure, "%s has no unit; write %smbit, or name the attribute rate_mbit", value, value);
    if (!*key.unit && key.setting == LINK_RATE)
        return true;
    if (!*key.unit && key.setting > LINK_JITTER && number >= 1)
        return REFUSE(failure, "a bare number is a fraction below 1; write %s%% for a percentage", value);

    bool fraction = !*key.unit && key.setting > LINK_JITTER;

    return link_patch_set(patch, (enum link_setting)key.setting,
                          arena_format(&sketch->arena, "%.9f%s", fraction ? 100 * number : number,
                                       fraction    ? "%"
                                       : *key.unit ? key.unit
                                                   : "ms"),
                          failure);
}

bool sketch_end_link(struct sketch *sketch, struct failure *failure)
{
    struct link_detail detail = {0};

    if ((detail.link.a = mention(sketch, "source", "a link", failure)) < 0 ||
        (detail.link.b = mention(sketch, "target", "a link", failure)) < 0)
        return false;
    for (size_t i = sketch->attributes.count; i--;) {
        struct attribute *attribute = &sketch->attributes.at[i];
        struct link_key key = parse_key(attribute->key);

        if (key.setting == DOUBTFUL ||
            (key.setting == NO_SETTING && sketch->is_table &&
             !TEXT_IS_ANY(attribute->key, "source", "target", "type", "id", "key", "label", "name", "")))
            sketch_warn(sketch,
                        "ignored \"%.60s\", which is none of delay, latency, jitter, loss, rate and the like",
                        attribute->key);
        sketch->graph.directed |= sketch->is_table && TEXT_IS_ANY(attribute->key, "type") &&
                                  TEXT_IS_ANY(attribute->value, "directed");
        if (sketch->reading->weight_is_delay && (key.setting == WEIGHT || key.setting == LINK_DELAY))
            key.setting = key.setting == WEIGHT ? LINK_DELAY : NO_SETTING;
        if (key.setting < LINK_SETTINGS &&
            !set_link(sketch, key.back ? &detail.back : &detail.out, key, attribute->value, failure))
            return WITHIN(failure, "%s", attribute->key);
    }
    if (sketch->graph.links.count == TOPOLOGY_LINK_LIMIT)
        return REFUSE(failure, "there are more than %s links", show_number(TOPOLOGY_LINK_LIMIT).text);
    PUSH(sketch->graph.links, detail.link);
    if (detail.out.given || detail.back.given)
        PUSH(sketch->reading->details, detail);
    return end(sketch);
}

bool sketch_check_declared(struct sketch *sketch, struct failure *failure)
{
    for (size_t i = 0; i < sketch->nodes.count; i++)
        if (!sketch->nodes.at[i].declared) {
            sketch->line = sketch->nodes.at[i].line;
            return REFUSE(failure, "a link names the node \"%s\", which the file does not declare",
                          sketch->graph.names.at[i]);
        }
    return true;
}

static const char *wanted_name(const struct sketch *sketch, size_t node)
{
    return sketch->nodes.at[node].label ? sketch->nodes.at[node].label : sketch->graph.names.at[node];
}

/* The second Paris is Paris_2, unless another node wants that name. */
static void name_nodes(struct sketch *sketch, struct topology *topology)
{
    struct topology wanted = {0};
    struct failure impossible;
    int *uses = allocate(sketch->nodes.count, sizeof *uses);

    for (size_t node = 0; node < sketch->nodes.count; node++)
        topology_add_node(&wanted, wanted_name(sketch, node), &impossible);
    for (size_t node = 0; node < sketch->nodes.count; node++) {
        const char *stem = wanted_name(sketch, node), *name = stem;
        int *count = &uses[topology_find_node(&wanted, stem)];

        while (++*count > 1 &&
               topology_find_node(&wanted, name = arena_format(&sketch->arena, "%s_%d", stem, *count)) >= 0)
            continue;
        topology_add_node(topology, name, &impossible);
        end(sketch);
    }
    topology_free(&wanted);
    free(uses);
}

void sketch_finish(struct sketch *sketch, struct topology *topology)
{
    struct reading *reading = sketch->reading;

    reading->listed_one_way = sketch->graph.directed || reading->directed;
    topology->directed = reading->listed_one_way && !reading->undirected;
    name_nodes(sketch, topology);
    topology->links = sketch->graph.links;
    sketch->graph.links.at = NULL;
    topology->places = allocate(sketch->nodes.count, sizeof *topology->places);
    for (size_t node = 0; node < sketch->nodes.count; node++) {
        struct place place = sketch->nodes.at[node].place;

        topology->places[node] = isnan(place.latitude + place.longitude) ? (struct place){NAN, NAN} : place;
    }
    topology_finish(topology);
}

void sketch_free(struct sketch *sketch)
{
    for (size_t node = 0; node < sketch->nodes.count; node++)
        free(sketch->nodes.at[node].label);
    topology_free(&sketch->graph);
    arena_free(&sketch->arena);
    free(sketch->nodes.at);
    free(sketch->attributes.at);
}
