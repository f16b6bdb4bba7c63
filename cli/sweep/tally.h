/* The results of a sweep, as rows of CSV, and summed up over the seeds as a table and a plot. */
#ifndef CLI_SWEEP_TALLY_H
#define CLI_SWEEP_TALLY_H

#include "cli/sweep/grid.h"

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

struct statistic {
    int64_t count;
    double sum, least, most;
};

struct group {
    int64_t first_run, runs, passed;
    struct statistic measures[MEASURES];
};

/* It starts as zeros but for the grid. */
struct tally {
    const struct grid *grid;
    json_t *first;                 /* the first result, whose facts make the columns */
    const char *facts[MOST_FACTS]; /* its first that are numbers or truths */
    VECTOR(struct group) groups;
};

void tally_add(struct tally *tally, int64_t run, json_t *result);
void tally_free(struct tally *tally);

/* After tally_add(). The first row brings the header. */
void tally_write_row(const struct tally *tally, int64_t run, const json_t *result, FILE *file);
void tally_print_group(const struct tally *tally, size_t index, FILE *file);
void tally_plot(const struct tally *tally, FILE *file);

bool tally_is_share(const struct tally *tally, enum measure measure); /* a fact that is true or false */

static inline double statistic_mean(const struct statistic *statistic)
{
    return statistic->sum / (double)statistic->count;
}

#endif
