#include "topology/link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"

const char *const link_setting_names[LINK_SETTINGS] = {"delay",   "jitter",  "loss", "duplicate",
                                                       "reorder", "corrupt", "rate"};

static const size_t offsets[LINK_SETTINGS] = {
    offsetof(struct link_model, delay_us), offsetof(struct link_model, jitter_us),
    offsetof(struct link_model, loss),     offsetof(struct link_model, duplicate),
    offsetof(struct link_model, reorder),  offsetof(struct link_model, corrupt),
    offsetof(struct link_model, rate_bps),
};

bool link_patch_set(struct link_patch *patch, enum link_setting setting, const char *text,
                    struct failure *failure)
{
    void *value = (char *)&patch->model + offsets[setting];

    patch->given |= 1U << setting;
    if (setting == LINK_RATE)
        return parse_rate(text, value, failure);
    if (setting != LINK_DELAY && setting != LINK_JITTER)
        return parse_percentage(text, value, failure);
    return parse_duration(text, value, failure) &&
           (*(int64_t *)value <= LONGEST_DELAY_US ||
            REFUSE(failure, "%s is too long; the most is 2000s", text));
}

void link_patch_apply(const struct link_patch *patch, struct link_model *model)
{
    for (int setting = 0; setting < LINK_SETTINGS; setting++)
        if (patch->given & 1U << setting)
            memcpy((char *)model + offsets[setting], (const char *)&patch->model + offsets[setting],
                   sizeof(int64_t));
}

static const char *const keys[LINK_SETTINGS] = {"delay_ms", "jitter_ms", "loss",    "duplicate",
                                                "reorder",  "corrupt",   "rate_bps"};

void link_model_describe(const struct link_model *model, const char *prefix, json_t *object)
{
    const double values[] = {(double)model->jitter_us / MILLISECOND,
                             model->loss,
                             model->duplicate,
                             model->reorder,
                             model->corrupt,
                             (double)model->rate_bps};

    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i] > 0) {
            char *key = format_text("%s%s", prefix, keys[LINK_JITTER + i]);

            json_object_set_new(object, key, json_real(values[i]));
            free(key);
        }
}

bool link_model_read(struct link_model *model, const char *prefix, const json_t *object)
{
    double values[LINK_SETTINGS];

    for (int setting = 0; setting < LINK_SETTINGS; setting++) {
        char key[32];

        snprintf(key, sizeof key, "%s%s", prefix, keys[setting]);
        values[setting] = json_number_value(json_object_get(object, key));
        if (values[setting] < 0 ||
            values[setting] > (setting == LINK_RATE    ? 1e15
                               : setting > LINK_JITTER ? 1
                                                       : (double)LONGEST_DELAY_US / MILLISECOND))
            return false;
    }
    *model = (struct link_model){llround(values[LINK_DELAY] * MILLISECOND),
                                 llround(values[LINK_JITTER] * MILLISECOND),
                                 values[LINK_LOSS],
                                 values[LINK_DUPLICATE],
                                 values[LINK_REORDER],
                                 values[LINK_CORRUPT],
                                 llround(values[LINK_RATE])};
    return true;
}

struct shown link_model_spell(const struct link_model *model, enum link_setting setting)
{
    const void *value = (const char *)model + offsets[setting];
    struct shown shown;

    if (setting == LINK_DELAY || setting == LINK_JITTER)
        return spell_duration(*(const int64_t *)value);
    if (setting == LINK_RATE)
        snprintf(shown.text, sizeof shown.text, "%.15gmbit", (double)model->rate_bps / 1e6);
    else
        snprintf(shown.text, sizeof shown.text, "%.12g%%", 100 * *(const double *)value);
    return shown;
}

bool link_model_has(const struct link_model *model, enum link_setting setting)
{
    return *(const int64_t *)((const char *)model + offsets[setting]) != 0;
}

bool link_model_equal(const struct link_model *a, const struct link_model *b)
{
    return a->delay_us == b->delay_us && a->jitter_us == b->jitter_us && a->rate_bps == b->rate_bps &&
           a->loss == b->loss && a->duplicate == b->duplicate && a->reorder == b->reorder &&
           a->corrupt == b->corrupt;
}

bool link_model_is_clean(const struct link_model *model)
{
    return !model->jitter_us && !model->rate_bps &&
           model->loss + model->duplicate + model->reorder + model->corrupt == 0;
}

static bool parse_setting(struct link_change *change, char *text, struct failure *failure)
{
    const char *name = text_split(&text, "=");

    if (!text && strcasecmp(name, "oneway") == 0) {
        change->oneway = true;
        return true;
    }
    for (int setting = 0; text && setting < LINK_SETTINGS; setting++)
        if (strcasecmp(name, link_setting_names[setting]) == 0)
            return link_patch_set(&change->patch, (enum link_setting)setting, text_trim(text), failure);
    return REFUSE(
        failure,
        "\"%s\" is no setting; write delay=, jitter=, loss=, duplicate=, reorder=, corrupt=, rate= or oneway",
        name);
}

bool link_change_parse(struct link_change *change, const struct topology *topology, const char *text,
                       struct failure *failure)
{
    char *copy = format_text("%s", text), *rest = copy;

    *change = (struct link_change){0};

    bool valid = topology_parse_arc(topology, text_split(&rest, ":"), &change->arc, failure);

    for (char *setting; valid && (setting = text_split(&rest, ","));)
        valid = parse_setting(change, setting, failure);
    free(copy);
    return valid &&
           (change->patch.given || REFUSE(failure, "say what to set, as in a-b:delay=200ms,loss=5%%"));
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
