#include "views/sweep/tally.h"

#include <assert.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "views/terminal.h"

const struct column tally_columns[] = {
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
    {0},
};

const json_t *column_find(const struct column *column, const json_t *result)
{
    const json_t *json = result;

    for (size_t i = 0; i < COUNT_OF(column->path) && column->path[i]; i++)
        json = json_object_get(json, column->path[i]);
    return json;
}

const json_t *find_verdict(const json_t *result, const char *verdict)
{
    size_t i;
    json_t *property;

    json_array_foreach (json_object_get(result, "properties"), i, property)
        if (text_is(property, "verdict", verdict))
            return property;
    return NULL;
}

static enum ending ending_of(const json_t *result)
{
    if (integer_at(result, "status"))
        return ENDING_FAILED;
    if (!flag_at(result, "ok"))
        return ENDING_VIOLATED;
    if (flag_at(result, "nothing_checked"))
        return ENDING_UNCHECKED;
    return find_verdict(result, "undecided") ? ENDING_UNDECIDED : ENDING_OK;
}

static void observe(struct statistic *statistic, const json_t *json)
{
    double value = json_is_true(json) + json_number_value(json);

    if (!json_is_number(json) && !json_is_boolean(json))
        return;
    statistic->least = statistic->count ? fmin(statistic->least, value) : value;
    statistic->most = statistic->count++ ? fmax(statistic->most, value) : value;
    statistic->sum += value;
    statistic->is_share = json_is_boolean(json);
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

static void note_bounds(struct tally *tally, const json_t *result)
{
    const char *name;
    json_t *bound;

    if (!tally->bounds)
        tally->bounds = json_object();
    json_object_foreach (json_object_get(result, "bounds"), name, bound) {
        const json_t *known = json_object_get(tally->bounds, name);

        if (!known)
            json_object_set(tally->bounds, name, bound);
        else if (!text_is(known, "formula", text_at(bound, "formula")) ||
                 !text_is(known, "of", text_at(bound, "of")))
            json_object_set(tally->bounds, name, json_null());
    }
}

static void note_violations(struct tally *tally, const json_t *result)
{
    size_t i;
    json_t *property;

    if (!tally->violated)
        tally->violated = json_object();
    json_array_foreach (json_object_get(result, "properties"), i, property)
        if (text_is(property, "verdict", "violated"))
            json_object_set(tally->violated, text_at(property, "name"), json_true());
}

enum measure tally_follow(struct tally *tally, struct column column)
{
    assert(tally->followed_count < MOST_FOLLOWED && !tally->groups.count);
    tally->followed[tally->followed_count] = column;
    return (enum measure)(MEASURE_FOLLOWED + tally->followed_count++);
}

void tally_add(struct tally *tally, int64_t run, json_t *result)
{
    enum ending ending = ending_of(result);

    if (!tally->first && ending != ENDING_FAILED)
        choose_columns(tally, result);
    if (!tally->groups.count ||
        grid_group(tally->grid, run) !=
            grid_group(tally->grid, tally->groups.at[tally->groups.count - 1].first_run))
        PUSH(tally->groups, (struct group){run});

    struct group *group = &tally->groups.at[tally->groups.count - 1];

    group->runs++;
    group->endings[ending]++;
    tally->endings[ending]++;
    for (int measure = 0; measure < MEASURE_FACT; measure++)
        observe(&group->measures[measure], column_find(&tally_columns[measure], result));
    for (int i = 0; i < MOST_FACTS && tally->facts[i]; i++)
        observe(&group->measures[MEASURE_FACT + i],
                json_object_get(json_object_get(result, "facts"), tally->facts[i]));
    for (size_t i = 0; i < tally->followed_count; i++)
        observe(&group->measures[MEASURE_FOLLOWED + i], column_find(&tally->followed[i], result));
    if (ending != ENDING_FAILED)
        observe(&group->measures[MEASURE_VIOLATED], json_boolean(ending == ENDING_VIOLATED));
    note_bounds(tally, result);
    note_violations(tally, result);
}

void tally_free(struct tally *tally)
{
    json_decref(tally->first);
    json_decref(tally->bounds);
    json_decref(tally->violated);
    free(tally->groups.at);
}

static struct shown show_mean(const struct group *group, enum measure measure)
{
    struct shown shown = {"-"};

    if (!group_has_mean(group, measure))
        return shown;

    double mean = statistic_mean(&group->measures[measure]);

    if (group->measures[measure].is_share)
        snprintf(shown.text, sizeof shown.text,
                 group->runs > 1 ? "%.0f%%"
                 : mean > 0      ? "yes"
                                 : "no",
                 100 * mean);
    else if ((fabs(mean) >= 1000 || mean == floor(mean)) && fabs(mean) < 1e18)
        shown = show_number(llround(mean));
    else
        snprintf(shown.text, sizeof shown.text, fabs(mean) < 1 ? "%.3g" : "%.1f", mean);
    return shown;
}

static bool is_shown(const struct tally *tally, enum measure measure)
{
    if (measure >= MEASURE_FACT)
        return tally->facts[measure - MEASURE_FACT];
    if (measure == MEASURE_RETRANSMISSIONS) {
        for (size_t i = 0; i < tally->grid->variables.count; i++)
            if (tally->grid->variables.at[i].kind == VARIES_IMPAIRMENT)
                return true;
        return integer_at(json_object_get(tally->first, "wire"), "datagrams");
    }
    return measure != MEASURE_NODES && measure != MEASURE_TIME && measure != MEASURE_TIME_BOUND &&
           json_is_number(column_find(&tally_columns[measure], tally->first));
}

static enum colour colour_of(const struct group *group)
{
    if (group->endings[ENDING_VIOLATED] || group->endings[ENDING_FAILED])
        return RED;
    return group->endings[ENDING_OK] < group->runs ? YELLOW : PLAIN;
}

/* The runs that are not ok, though they violated nothing. */
static void print_doubts(const struct group *group, FILE *file)
{
    static const char *const words[ENDINGS] = {
        [ENDING_UNDECIDED] = "undecided", [ENDING_UNCHECKED] = "unchecked", [ENDING_FAILED] = "failed"};

    for (enum ending ending = 0; ending < ENDINGS; ending++)
        if (words[ending] && group->endings[ending])
            print(file, colour_of(group), "  (%s %s)", show_number(group->endings[ending]).text,
                  words[ending]);
}

/* Without a group, the headings. */
static void print_line(const struct tally *tally, const struct group *group, FILE *file)
{
    enum colour colour = group ? colour_of(group) : BOLD;

    for (size_t i = 0; i < tally->grid->variables.count; i++) {
        const struct variable *variable = &tally->grid->variables.at[i];
        const char *text = group ? grid_value(tally->grid, group->first_run, i) : variable->name;
        int64_t width = text_columns(variable->name);

        for (size_t value = 0; value < variable->values.count && value < 1000; value++)
            width = most(width, text_columns(variable->values.at[value]));
        print(file, colour, "%s%*s  ", text, (int)most(0, width - text_columns(text)), "");
    }
    print(file, colour, "%6s  %6s", group ? show_number(group->runs).text : "runs",
          group ? show_number(group->endings[ENDING_OK]).text : "ok");
    for (enum measure measure = 0; measure < MEASURE_VIOLATED; measure++) {
        const char *heading =
            measure < MEASURE_FACT ? tally_columns[measure].heading : tally->facts[measure - MEASURE_FACT];

        if (is_shown(tally, measure))
            print(file, colour, "  %*s", (int)strlen(heading),
                  group ? show_mean(group, measure).text : heading);
    }
    if (group)
        print_doubts(group, file);
    print(file, PLAIN, "\n");
    fflush(file);
}

void tally_print_group(const struct tally *tally, size_t index, FILE *file)
{
    if (!index)
        print_line(tally, NULL, file);
    print_line(tally, &tally->groups.at[index], file);
}

void tally_remark_doubts(const struct tally *tally)
{
    const int64_t *endings = tally->endings;
    struct shown runs = show_count(tally->grid->count, "run");

    if (!tally->grid->count)
        remark("nothing was checked: the sweep has fewer runs than shares, and this share has none");
    if (endings[ENDING_UNCHECKED])
        remark(
            "in %s of %s nothing was checked but the channels, as no property applied; --problem names some",
            show_number(endings[ENDING_UNCHECKED]).text, runs.text);
    if (endings[ENDING_UNDECIDED])
        remark("of %s, %s left a property undecided", runs.text, show_number(endings[ENDING_UNDECIDED]).text);
    if (endings[ENDING_VIOLATED] + endings[ENDING_FAILED])
        remark("of %s, %s violated a property and %s failed", runs.text,
               show_number(endings[ENDING_VIOLATED]).text, show_number(endings[ENDING_FAILED]).text);
}
