/* The results of a sweep, summed up over the seeds as a table and a plot. */
#ifndef VIEWS_SWEEP_TALLY_H
#define VIEWS_SWEEP_TALLY_H

#include <jansson.h>
#include <stdbool.h>

#include "views/sweep/grid.h"

enum { MOST_FACTS = 4 };

enum measure {
    MEASURE_NODES,
    MEASURE_MESSAGES,
    MEASURE_MESSAGE_BOUND,
    MEASURE_ROUNDS,
    MEASURE_ELAPSED,
    MEASURE_TIME,
    MEASURE_TIME_BOUND,
    MEASURE_RETRANSMISSIONS,
    MEASURE_FACT,
    MEASURES = MEASURE_FACT + MOST_FACTS
};

/* Where a measure is in a result: up to three members deep. */
struct column {
    const char *heading, *path[3];
};

/* The measures before the facts, then others that only the CSV has, up to one without a heading. */
extern const struct column tally_columns[];

const json_t *column_find(const struct column *column, const json_t *result);
/* The first property of a result with this verdict, or NULL. */
const json_t *find_verdict(const json_t *result, const char *verdict);

/* A run is ok only if some property of its algorithm was checked, and all hold. */
enum ending { ENDING_OK, ENDING_VIOLATED, ENDING_UNDECIDED, ENDING_UNCHECKED, ENDING_FAILED, ENDINGS };

struct statistic {
    int64_t count;
    double sum, least, most;
};

struct group {
    int64_t first_run, runs, endings[ENDINGS];
    struct statistic measures[MEASURES];
};

/* It starts as zeros but for the grid. */
struct tally {
    const struct grid *grid;
    json_t *first; /* the first result, whose facts make the columns; NULL while all runs fail */
    const char *facts[MOST_FACTS]; /* its first that are numbers or truths */
    VECTOR(struct group) groups;
    int64_t endings[ENDINGS];
};

void tally_add(struct tally *tally, int64_t run, json_t *result);
void tally_free(struct tally *tally);

/* The first group brings the headings. */
void tally_print_group(const struct tally *tally, size_t index, FILE *file);
/* On standard error, how many runs were not ok, and why. */
void tally_remark_doubts(const struct tally *tally);
void tally_plot(const struct tally *tally, FILE *file);

bool tally_is_share(const struct tally *tally, enum measure measure); /* a fact that is true or false */

/* A mean of bounds says nothing beside a mean of messages, unless both are over the same runs. */
static inline bool group_has_mean(const struct group *group, enum measure measure)
{
    int64_t count = group->measures[measure].count;

    return count && (measure != MEASURE_MESSAGE_BOUND || count == group->measures[MEASURE_MESSAGES].count);
}

static inline double statistic_mean(const struct statistic *statistic)
{
    return statistic->sum / (double)statistic->count;
}

#endif
