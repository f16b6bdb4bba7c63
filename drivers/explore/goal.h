/* What a search looks for. */
#ifndef DRIVERS_EXPLORE_GOAL_H
#define DRIVERS_EXPLORE_GOAL_H

#include "engine/run/run.h"

struct goal {
    enum { GOAL_VIOLATION, GOAL_FACT, GOAL_MAXIMUM, GOAL_LIVELOCK } kind;
    const char *name;  /* of the property, or NULL for any; of the fact; or "messages" */
    const char *value; /* of the fact */
    double at_least;   /* a maximum is met from here on */
};

/* Whether it is a violation of this property that is looked for. */
bool goal_concerns(const struct goal *goal, const char *property);
/* The name of a violated property that counts as a finding, or NULL. */
const char *goal_find_violation(const struct goal *goal, const struct asynet_run *run);
double goal_number(const struct goal *goal); /* its value, with 1 for true or yes; NaN if it is no number */

/* Of a run that has been concluded. */
bool goal_is_met(const struct goal *goal, const struct asynet_run *run, const char **property);
double goal_score(const struct goal *goal, const struct asynet_run *run);

#endif
