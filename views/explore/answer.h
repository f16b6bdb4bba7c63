/* The text report of a search: the answer, how far it reaches, and the run that was found. */
#ifndef VIEWS_EXPLORE_ANSWER_H
#define VIEWS_EXPLORE_ANSWER_H

#include "engine/run/run.h"

struct answer {
    enum question { ASKS_VIOLATION, ASKS_FACT, ASKS_MAXIMUM, ASKS_LIVELOCK } question;
    const char *name, *value; /* of the property or the fact; or NULL */
    double maximum;
    bool is_cycle;      /* a livelock is one, and not just long */
    int64_t first_step; /* of that */

    bool exhaustive, came_to_rest, builds_a_tree;
    bool trusts_timing; /* a user's file claims it, so no message was late */
    bool is_python;
    int64_t states, schedules, outcomes;
    const char *shortfall; /* why it is no proof, or NULL */
    const json_t *scope;   /* as scope_print() takes it */

    const struct asynet_run *found; /* concluded; or NULL */
    const json_t *story;
    const char *command; /* that makes it happen on a real network, or NULL */
};

void answer_print(const struct answer *answer, FILE *file);
/* An array of lines, or NULL. */
void answer_print_story(const json_t *story, FILE *file);

#endif
