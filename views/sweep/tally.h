/* The results of a sweep, summed up over the seeds for a table and a plot. */
#ifndef VIEWS_SWEEP_TALLY_H
#define VIEWS_SWEEP_TALLY_H

#include <jansson.h>
#include <stdbool.h>

#include "views/sweep/grid.h"

enum { MOST_FACTS = 4, MOST_FOLLOWED = 6 };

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
    MEASURE_VIOLATED = MEASURE_FACT + MOST_FACTS, /* the table ends before this */
    MEASURE_FOLLOWED,
    MEASURES = MEASURE_FOLLOWED + MOST_FOLLOWED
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
    bool is_share; /* of values that are true or false */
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
    struct column followed[MOST_FOLLOWED];
    size_t followed_count;
    json_t *bounds;   /* the `formula` and `of` of each bound, or null where runs differ in them */
    json_t *violated; /* its keys are the properties that some run violated */
    VECTOR(struct group) groups;
    int64_t endings[ENDINGS];
};

/* Before the first run: sums up this column too. It borrows the texts. */
enum measure tally_follow(struct tally *tally, struct column column);
void tally_add(struct tally *tally, int64_t run, json_t *result);
void tally_free(struct tally *tally);

/* The first group brings the headings. */
void tally_print_group(const struct tally *tally, size_t index, FILE *file);
/* On standard error, how many runs were not ok, and why. */
void tally_remark_doubts(const struct tally *tally);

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
