/* A row for each run of a sweep, written as it finishes, and whole or not at all. */
#ifndef VIEWS_SWEEP_CSV_H
#define VIEWS_SWEEP_CSV_H

#include "base/failure.h"
#include "views/sweep/tally.h"

/* It starts as zeros but for the first two. Without a path it writes nothing. */
struct csv {
    const struct tally *tally;
    const char *path;
    FILE *file;      /* opened only with its first row, so that bad input leaves an old one alone */
    json_t *waiting; /* the runs that failed before any result had named the columns */
    int64_t rows;    /* that are written */
};

/* A fact of such a name is headed facts.NAME. */
bool csv_has_fixed_heading(const char *name);

/* For each run in order, after tally_add(). */
bool csv_add(struct csv *csv, json_t *result, struct failure *failure);
/* Writes what still waits. */
bool csv_finish(struct csv *csv, struct failure *failure);
void csv_close(struct csv *csv);

#endif
