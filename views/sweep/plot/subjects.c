/* Which measures a plot shows, and which bound goes with each. */
#include <strings.h>

#include "base/json.h"
#include "base/text.h"
#include "views/sweep/csv.h"
#include "views/sweep/plot/plot.h"

#define FACT_PREFIX "facts."

static const struct subject violations = {"violated", MEASURE_VIOLATED};

static struct subject subject_of_measure(struct tally *tally, enum measure measure)
{
    const char *name = tally_columns[measure].heading;

    if (measure == MEASURE_MESSAGES)
        return (struct subject){name, measure, MEASURE_MESSAGE_BOUND, "messages"};
    if (measure == MEASURE_TIME)
        return (struct subject){name, measure, MEASURE_TIME_BOUND, "time"};
    if (measure == MEASURE_ROUNDS)
        return (struct subject){name, measure,
                                tally_follow(tally, (struct column){name, {"bounds", "rounds", "most"}}),
                                "rounds"};
    return (struct subject){name, measure};
}

/* A name that is no fixed column is taken for a fact. */
static struct subject subject_of_name(struct tally *tally, const char *name)
{
    if (strcasecmp(name, violations.name) == 0)
        return violations;
    for (enum measure measure = 0; tally_columns[measure].heading; measure++) {
        const struct column *column = &tally_columns[measure];

        if (strcasecmp(name, column->heading) == 0)
            return measure < MEASURE_FACT ? subject_of_measure(tally, measure)
                                          : (struct subject){column->heading, tally_follow(tally, *column)};
    }

    const char *fact =
        strncmp(name, FACT_PREFIX, strlen(FACT_PREFIX)) == 0 ? name + strlen(FACT_PREFIX) : name;

    return (struct subject){name, tally_follow(tally, (struct column){name, {"facts", fact}}), .fact = fact};
}

bool plot_choose_measures(struct plot *plot, const char *list, struct failure *failure)
{
    char *rest = arena_format(&plot->arena, "%s", list);

    for (const char *name; (name = text_split(&rest, ", "));) {
        if (!*name)
            continue;
        if (plot->subject_count == MOST_PANELS)
            return REFUSE(failure, "a plot shows at most %d measures; --csv gives them all", MOST_PANELS);
        plot->subjects[plot->subject_count++] = subject_of_name(plot->tally, name);
    }
    return plot->subject_count || REFUSE(failure, "name a measure or several, as in messages,elapsed_ms");
}

/* A fact that is null in one run may be a number in the next. */
static bool is_plottable(const json_t *fact)
{
    return json_is_number(fact) || json_is_boolean(fact) || json_is_null(fact);
}

static const char *list_measures(json_t *facts, struct arena *arena)
{
    const char *list = tally_columns[0].heading, *name;
    json_t *fact;

    for (const struct column *column = tally_columns + 1; column->heading; column++)
        list = arena_format(arena, "%s, %s", list, column->heading);
    list = arena_format(arena, "%s, %s", list, violations.name);
    json_object_foreach (facts, name, fact)
        if (is_plottable(fact))
            list =
                arena_format(arena, "%s, %s%s", list, csv_has_fixed_heading(name) ? FACT_PREFIX : "", name);
    return list;
}

bool plot_check_facts(struct plot *plot, struct failure *failure)
{
    for (size_t i = 0; i < plot->subject_count; i++) {
        const struct subject *subject = &plot->subjects[i];
        json_t *facts = json_object_get(plot->tally->first, "facts");

        if (subject->fact && !is_plottable(json_object_get(facts, subject->fact)))
            return REFUSE(failure, "\"%s\" is no measure of %s; there are %s", subject->name,
                          text_at(plot->tally->first, "algorithm"), list_measures(facts, &plot->arena));
    }
    return true;
}

/* The time that a theorem speaks of is worth showing only if it is the same thing in every run. */
static bool all_share_a_time(const struct tally *tally)
{
    for (size_t i = 0; i < tally->groups.count; i++) {
        const struct statistic *measures = tally->groups.at[i].measures;

        if (measures[MEASURE_TIME].count != measures[MEASURE_ELAPSED].count)
            return false;
    }
    return json_is_object(json_object_get(tally->bounds, "time"));
}

void plot_choose_usual_measures(struct plot *plot)
{
    struct tally *tally = plot->tally;

    plot->subjects[plot->subject_count++] = subject_of_measure(tally, MEASURE_MESSAGES);
    plot->subjects[plot->subject_count++] =
        subject_of_measure(tally, all_share_a_time(tally) ? MEASURE_TIME : MEASURE_ELAPSED);
    if (tally->facts[0])
        plot->subjects[plot->subject_count++] = (struct subject){tally->facts[0], MEASURE_FACT};
    /* A ring does not tell one violation from fifty. */
    if (tally->endings[ENDING_VIOLATED] && tally->grid->seeds.count > 1)
        plot->subjects[plot->subject_count++] = violations;
}
