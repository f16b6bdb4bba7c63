#include "cli/sweep/tally.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/terminal.h"
#include "runtime/value_json.h"

/* Where each is in a result: up to three members deep. */
static const struct column {
    const char *heading, *path[3];
} columns[] = {
    [MEASURE_NODES] = {"nodes", {"topology", "nodes"}},
    [MEASURE_MESSAGES] = {"messages", {"messages"}},
    [MEASURE_MESSAGE_BOUND] = {"message_bound", {"bounds", "messages", "most"}},
    [MEASURE_ROUNDS] = {"rounds", {"rounds"}},
    [MEASURE_ELAPSED] = {"elapsed_ms", {"elapsed_ms"}},
    [MEASURE_TIME] = {"time_ms", {"bounds", "time", "measured_ms"}},
    [MEASURE_TIME_BOUND] = {"time_bound_ms", {"bounds", "time", "most_ms"}},
    [MEASURE_RETRANSMISSIONS] = {"retransmissions", {"wire", "retransmissions"}},
    {"links", {"topology", "links"}},
    {"overhead_messages", {"overhead_messages"}},
    {"datagrams", {"wire", "datagrams"}},
    {"ok", {"ok"}},
};

static const json_t *find(const json_t *json, const struct column *column)
{
    for (size_t i = 0; i < COUNT_OF(column->path) && column->path[i]; i++)
        json = json_object_get(json, column->path[i]);
    return json;
}

static void observe(struct statistic *statistic, const json_t *json)
{
    double value = json_is_true(json) + json_number_value(json);

    if (!json_is_number(json) && !json_is_boolean(json))
        return;
    statistic->least = statistic->count ? fmin(statistic->least, value) : value;
    statistic->most = statistic->count++ ? fmax(statistic->most, value) : value;
    statistic->sum += value;
}

static void choose_columns(struct tally *tally, json_t *result)
{
    size_t count = 0;
    const char *name;
    json_t *fact;

    tally->first = json_incref(result);
    json_object_foreach (json_object_get(result, "facts"), name, fact)
        if (count < MOST_FACTS && (json_is_number(fact) || json_is_boolean(fact)))
            tally->facts[count++] = name;
}

void tally_add(struct tally *tally, int64_t run, json_t *result)
{
    if (!tally->first)
        choose_columns(tally, result);
    if (!tally->groups.count ||
        grid_group(tally->grid, run) !=
            grid_group(tally->grid, tally->groups.at[tally->groups.count - 1].first_run))
        PUSH(tally->groups, (struct group){run});

    struct group *group = &tally->groups.at[tally->groups.count - 1];

    group->runs++;
    group->passed += flag_at(result, "ok");
    for (int measure = 0; measure < MEASURE_FACT; measure++)
        observe(&group->measures[measure], find(result, &columns[measure]));
    for (int i = 0; i < MOST_FACTS && tally->facts[i]; i++)
        observe(&group->measures[MEASURE_FACT + i],
                json_object_get(json_object_get(result, "facts"), tally->facts[i]));
}

void tally_free(struct tally *tally)
{
    json_decref(tally->first);
    free(tally->groups.at);
}

bool tally_is_share(const struct tally *tally, enum measure measure)
{
    return measure >= MEASURE_FACT && tally->facts[measure - MEASURE_FACT] &&
           json_is_boolean(
               json_object_get(json_object_get(tally->first, "facts"), tally->facts[measure - MEASURE_FACT]));
}

static void write_cell(const json_t *value, struct arena *arena, FILE *file)
{
    putc(',', file);
    if (json_is_string(value))
        fputs(text_cell(arena, text_of(value)), file);
    else if (json_is_number(value) || json_is_boolean(value))
        json_dumpf(value, file, JSON_STYLE);
}

static void write_csv_line(const struct tally *tally, int64_t run, const json_t *result, struct arena *arena,
                           FILE *file)
{
    const char *name, *violated = "";
    json_t *item;
    size_t i;

    for (i = 0; i < tally->grid->variables.count; i++)
        fprintf(
            file, "%s,",
            text_cell(arena, result ? grid_value(tally->grid, run, i) : tally->grid->variables.at[i].name));
    if (result)
        json_dumpf(json_object_get(result, "seed"), file, JSON_STYLE);
    else
        fputs("seed", file);
    for (i = 0; i < COUNT_OF(columns); i++)
        if (result)
            write_cell(find(result, &columns[i]), arena, file);
        else
            fprintf(file, ",%s", columns[i].heading);
    json_object_foreach (json_object_get(tally->first, "facts"), name, item)
        if (result && !json_is_array(item))
            write_cell(json_object_get(json_object_get(result, "facts"), name), arena, file);
        else if (!json_is_array(item))
            fprintf(file, ",%s", text_cell(arena, name));
    json_array_foreach (json_object_get(result, "properties"), i, item)
        if (text_is(item, "verdict", "violated"))
            violated = arena_format(arena, "%s%s%s", violated, *violated ? " " : "", text_at(item, "name"));
    fprintf(file, ",%s\n", result ? text_cell(arena, violated) : "violated");
}

void tally_write_row(const struct tally *tally, int64_t run, const json_t *result, FILE *file)
{
    struct arena arena = {0};

    if (result == tally->first)
        write_csv_line(tally, run, NULL, &arena, file);
    write_csv_line(tally, run, result, &arena, file);
    fflush(file);
    arena_free(&arena);
}

static struct shown show_mean(const struct tally *tally, const struct group *group, enum measure measure)
{
    const struct statistic *statistic = &group->measures[measure];
    double mean = statistic->count ? statistic_mean(statistic) : 0;
    struct shown shown = {"-"};

    if (statistic->count && tally_is_share(tally, measure))
        snprintf(shown.text, sizeof shown.text,
                 group->runs > 1 ? "%.0f%%"
                 : mean > 0      ? "yes"
                                 : "no",
                 100 * mean);
    else if (statistic->count && (fabs(mean) >= 1000 || mean == floor(mean)) && fabs(mean) < 1e18)
        shown = show_number(llround(mean));
    else if (statistic->count)
        snprintf(shown.text, sizeof shown.text, fabs(mean) < 1 ? "%.3g" : "%.1f", mean);
    return shown;
}

static bool is_shown(const struct tally *tally, enum measure measure)
{
    if (measure >= MEASURE_FACT)
        return tally->facts[measure - MEASURE_FACT];
    if (measure == MEASURE_RETRANSMISSIONS) {
        for (size_t i = 0; i < tally->grid->variables.count; i++)
            if (option_specs[tally->grid->variables.at[i].option % OPTION_COUNT].groups & GROUP_LINKS &&
                tally->grid->variables.at[i].option != OPTION_DELAY)
                return true;
        return integer_at(json_object_get(tally->first, "wire"), "datagrams");
    }
    return measure != MEASURE_NODES && measure != MEASURE_TIME && measure != MEASURE_TIME_BOUND &&
           json_is_number(find(tally->first, &columns[measure]));
}

/* Without a group, the headings. */
static void print_line(const struct tally *tally, const struct group *group, FILE *file)
{
    enum colour colour = !group ? BOLD : group->passed < group->runs ? RED : PLAIN;

    for (size_t i = 0; i < tally->grid->variables.count; i++) {
        const struct variable *variable = &tally->grid->variables.at[i];
        const char *text = group ? grid_value(tally->grid, group->first_run, i) : variable->name;
        int64_t width = text_columns(variable->name);

        for (size_t value = 0; value < variable->values.count && value < 1000; value++)
            width = most(width, text_columns(variable->values.at[value]));
        print(file, colour, "%s%*s  ", text, (int)most(0, width - text_columns(text)), "");
    }
    print(file, colour, "%6s  %6s", group ? show_number(group->runs).text : "runs",
          group ? show_number(group->passed).text : "ok");
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        const char *heading =
            measure < MEASURE_FACT ? columns[measure].heading : tally->facts[measure - MEASURE_FACT];

        if (is_shown(tally, measure))
            print(file, colour, "  %*s", (int)strlen(heading),
                  group ? show_mean(tally, group, measure).text : heading);
    }
    print(file, PLAIN, "\n");
    fflush(file);
}

void tally_print_group(const struct tally *tally, size_t index, FILE *file)
{
    if (!index)
        print_line(tally, NULL, file);
    print_line(tally, &tally->groups.at[index], file);
}
