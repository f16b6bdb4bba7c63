#include "topology/link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "topology/weights.h"

const struct link_option link_options[LINK_SETTINGS] = {
#define LINK_OPTION(id, name, member, quantity, timing, help) \
    {name, QUANTITY_##quantity, TIMING_##timing, offsetof(struct link_model, member)},
#include "topology/link.def"
#undef LINK_OPTION
};

/* How each quantity stands in JSON. */
static const struct quantity {
    const char *suffix; /* of the key */
    double unit;        /* in terms of the member */
    double most;
} quantities[] = {
    [QUANTITY_TIME] = {"_ms", MILLISECOND, (double)LONGEST_DELAY_US / MILLISECOND},
    [QUANTITY_PERCENT] = {"", 1, 1},
    [QUANTITY_RATE] = {"_bps", 1, 1e15},
    [QUANTITY_COUNT] = {"", 1, INT32_MAX},
};

/* Every member of a model is one of these. */
union member {
    int64_t whole;
    double probability;
};

static union member member_of(const struct link_model *model, enum link_setting setting)
{
    return *(const union member *)((const char *)model + link_options[setting].offset);
}

static void set_member(struct link_model *model, enum link_setting setting, union member member)
{
    *(union member *)((char *)model + link_options[setting].offset) = member;
}

static bool parse_quantity(enum link_quantity quantity, const char *text, union member *member,
                           struct failure *failure)
{
    switch (quantity) {
    case QUANTITY_TIME:
        return parse_duration(text, &member->whole, failure) &&
               (member->whole <= LONGEST_DELAY_US ||
                REFUSE(failure, "%s is too long; the most is 2000s", text));
    case QUANTITY_PERCENT:
        return parse_percentage(text, &member->probability, failure);
    case QUANTITY_RATE:
        return parse_rate(text, &member->whole, failure);
    default:
        return parse_integer(text, 0, INT32_MAX, &member->whole, failure);
    }
}

bool link_patch_set(struct link_patch *patch, enum link_setting setting, const char *text,
                    struct failure *failure)
{
    union member member;

    if (!parse_quantity(link_options[setting].quantity, text, &member, failure))
        return false;
    patch->given |= 1U << setting;
    set_member(&patch->model, setting, member);
    return true;
}

void link_patch_apply(const struct link_patch *patch, struct link_model *model)
{
    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++)
        if (patch->given & 1U << setting)
            set_member(model, setting, member_of(&patch->model, setting));
}

double link_model_number(const struct link_model *model, enum link_setting setting)
{
    enum link_quantity quantity = link_options[setting].quantity;
    union member member = member_of(model, setting);

    return quantity == QUANTITY_PERCENT ? member.probability
                                        : (double)member.whole / quantities[quantity].unit;
}

static struct shown json_key(const char *prefix, enum link_setting setting)
{
    struct shown key;

    snprintf(key.text, sizeof key.text, "%s%s%s", prefix, link_options[setting].name,
             quantities[link_options[setting].quantity].suffix);
    return key;
}

void link_model_describe(const struct link_model *model, const char *prefix, json_t *object)
{
    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++)
        if (setting != LINK_DELAY && link_model_number(model, setting) > 0)
            json_object_set_new(object, json_key(prefix, setting).text,
                                json_real(link_model_number(model, setting)));
}

bool link_model_read(struct link_model *model, const char *prefix, const json_t *object)
{
    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++) {
        enum link_quantity quantity = link_options[setting].quantity;
        double number = number_at(object, json_key(prefix, setting).text);

        if (number < 0 || number > quantities[quantity].most)
            return false;
        set_member(model, setting,
                   quantity == QUANTITY_PERCENT
                       ? (union member){.probability = number}
                       : (union member){llround(number * quantities[quantity].unit)});
    }
    return true;
}

struct shown link_model_spell(const struct link_model *model, enum link_setting setting)
{
    enum link_quantity quantity = link_options[setting].quantity;
    double number = link_model_number(model, setting);
    struct shown shown;

    if (quantity == QUANTITY_TIME)
        return spell_duration(member_of(model, setting).whole);
    if (quantity == QUANTITY_PERCENT)
        snprintf(shown.text, sizeof shown.text, "%.12g%%", 100 * number);
    else if (quantity == QUANTITY_RATE)
        snprintf(shown.text, sizeof shown.text, "%.15gmbit", number / 1e6);
    else
        snprintf(shown.text, sizeof shown.text, "%.0f", number);
    return shown;
}

bool link_model_has(const struct link_model *model, enum link_setting setting)
{
    return link_model_number(model, setting) != 0;
}

unsigned link_model_timing(const struct link_model *model)
{
    unsigned timing = TIMING_STEADY;

    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++)
        if (link_options[setting].timing && link_model_has(model, setting))
            timing |= link_options[setting].timing;
    return timing;
}

int64_t link_model_spread_us(const struct link_model *model)
{
    int64_t spread_us = 0;

    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++)
        if (link_options[setting].timing == TIMING_SPREADS)
            spread_us += member_of(model, setting).whole;
    return spread_us;
}

bool link_model_equal(const struct link_model *a, const struct link_model *b)
{
    bool equal = true;

#define LINK_OPTION(id, name, member, ...) equal &= a->member == b->member;
#include "topology/link.def"
#undef LINK_OPTION
    return equal;
}

bool link_model_is_clean(const struct link_model *model)
{
    return link_model_equal(model, &(struct link_model){.delay_us = model->delay_us});
}

static bool refuse_setting(const char *name, struct failure *failure)
{
    struct arena arena = {0};
    const char *known = "";

    for (enum link_setting setting = 0; setting < LINK_SETTINGS; setting++)
        known = arena_format(&arena, "%s%s%s=", known, setting ? ", " : "", link_options[setting].name);
    failure_set(failure, STATUS_BAD_INPUT, "\"%s\" is no setting; write %s, weight= or oneway", name, known);
    arena_free(&arena);
    return false;
}

static bool parse_setting(struct link_change *change, double *weight, char *text, struct failure *failure)
{
    const char *name = text_split(&text, "=");

    if (!text && strcasecmp(name, "oneway") == 0) {
        change->oneway = true;
        return true;
    }
    if (text && strcasecmp(name, "weight") == 0)
        return weight_parse(text_trim(text), weight, failure);
    for (int setting = 0; text && setting < LINK_SETTINGS; setting++)
        if (strcasecmp(name, link_options[setting].name) == 0)
            return link_patch_set(&change->patch, (enum link_setting)setting, text_trim(text), failure);
    return refuse_setting(name, failure);
}

bool link_option_parse(struct link_change *change, double *weight, const struct topology *topology,
                       const char *text, struct failure *failure)
{
    char *copy = format_text("%s", text), *rest = copy;

    *change = (struct link_change){0};
    *weight = NAN;

    bool valid = topology_parse_arc(topology, text_split(&rest, ":"), &change->arc, failure);

    for (char *setting; valid && (setting = text_split(&rest, ","));)
        valid = parse_setting(change, weight, setting, failure);
    free(copy);
    if (valid && !isnan(*weight) && change->oneway && !topology->directed)
        return REFUSE(failure, "a weight is the same both ways, unless the graph is directed");
    return valid && (change->patch.given || !isnan(*weight) ||
                     REFUSE(failure, "say what to set, as in a-b:delay=200ms,loss=5%%"));
}

bool link_change_parse(struct link_change *change, const struct topology *topology, const char *text,
                       struct failure *failure)
{
    double weight;

    return link_option_parse(change, &weight, topology, text, failure) &&
           (isnan(weight) || REFUSE(failure, "a weight never changes; give it to the run, with --link"));
}

void link_table_init(struct link_table *table, const struct topology *topology)
{
    *table = (struct link_table){.arc_count = topology_arc_count(topology)};
    table->delay_us = allocate((size_t)table->arc_count, sizeof *table->delay_us);
}

void link_table_copy(struct link_table *copy, const struct link_table *table)
{
    *copy = *table;
    copy->delay_us = duplicate(table->delay_us, (size_t)table->arc_count, sizeof *table->delay_us);
    if (table->models)
        copy->models = duplicate(table->models, (size_t)table->arc_count, sizeof *table->models);
}

void link_table_free(struct link_table *table)
{
    free(table->delay_us);
    free(table->models);
    *table = (struct link_table){0};
}

struct link_model link_table_get(const struct link_table *table, int32_t arc)
{
    struct link_model model = table->models ? table->models[arc] : table->common;

    model.delay_us = table->delay_us[arc];
    return model;
}

bool link_table_is_symmetric(const struct link_table *table, const struct topology *topology, int32_t arc)
{
    struct link_model out = link_table_get(table, arc), back = link_table_get(table, topology->reverse[arc]);

    return link_model_equal(&out, &back);
}

void link_table_patch(struct link_table *table, int32_t arc, const struct link_patch *patch)
{
    struct link_model common = table->common;

    link_patch_apply(patch, &common);
    common.delay_us = table->common.delay_us;
    if (patch->given & 1U << LINK_DELAY)
        table->delay_us[arc] = (int32_t)patch->model.delay_us;
    if (!table->models && link_model_equal(&common, &table->common))
        return;
    if (!table->models) {
        table->models = allocate((size_t)table->arc_count, sizeof *table->models);
        for (int32_t other = 0; other < table->arc_count; other++)
            table->models[other] = table->common;
    }
    link_patch_apply(patch, &table->models[arc]);
}

void link_table_patch_all(struct link_table *table, const struct link_patch *patch)
{
    link_patch_apply(patch, &table->common);
    for (int32_t arc = 0; table->models && arc < table->arc_count; arc++)
        link_patch_apply(patch, &table->models[arc]);
    for (int32_t arc = 0; patch->given & 1U << LINK_DELAY && arc < table->arc_count; arc++)
        table->delay_us[arc] = (int32_t)patch->model.delay_us;
}

void link_table_change(struct link_table *table, const struct topology *topology,
                       const struct link_change *change)
{
    link_table_patch(table, change->arc, &change->patch);
    if (!change->oneway)
        link_table_patch(table, topology->reverse[change->arc], &change->patch);
}

void link_table_draw_delays(struct link_table *table, const struct topology *topology, int64_t low_us,
                            int64_t high_us, uint64_t seed)
{
    struct random random = random_stream(seed, STREAM_DELAYS, 0);

    for (int32_t arc = 0; arc < table->arc_count; arc++)
        if (arc < topology->reverse[arc])
            table->delay_us[arc] = table->delay_us[topology->reverse[arc]] =
                (int32_t)(low_us + random_below(&random, high_us - low_us + 1));
}
