/* Checks that the command chooses, whatever the algorithm declares: a standard problem, bounds on the
 * cost, and a file. docs/marking.md describes them. */
#ifndef ENGINE_SCENARIO_MARKING_H
#define ENGINE_SCENARIO_MARKING_H

#include <asynet/asynet.h>

#include "base/failure.h"

struct setup;

/* Of the state, which a problem's checks read. */
struct problem_field {
    const char *name;
    enum asynet_type type;   /* a weight may also be an ASYNET_MAYBE */
    const char *declaration; /* as it is typed */
    enum asynet_shape shape;
};

enum { MOST_PROBLEM_FIELDS = 2 };

struct problem {
    const char *name;
    const struct asynet_checks *checks;
    struct problem_field fields[MOST_PROBLEM_FIELDS + 1]; /* up to one without a name */
    bool takes_inputs;
    /* Fails an algorithm that meets the problem by doing nothing; or NULL, if none can. */
    const struct asynet_checks *effort;
};

/* The one of this name, among those up to one without a name. NULL if the algorithm cannot be held to it. */
const struct problem *problem_choose(const struct problem *problems, const char *name,
                                     const struct asynet_algorithm *algorithm, struct failure *failure);

enum cost { COST_MESSAGES, COST_ROUNDS, COSTS };
/* The problem, its effort, the bounds, a file, and the algorithm's problem and own checks. */
enum { MOST_CHECKS = 6 };

/* Whoever builds the setup loads it, before the marking is finished. */
struct file_of_checks {
    const char *path;
    const struct asynet_checks *checks; /* or NULL */
};

/* It starts as zeros, and what it points to lasts as long as its setup. */
struct marking {
    const struct problem *problem; /* or NULL */
    const char *bounds[COSTS];     /* formulas, or NULL */
    struct file_of_checks file;
    /* Once it is finished, and if anything was chosen: all the checks of the run, up to NULL. */
    const struct asynet_checks *checks[MOST_CHECKS + 1];
    size_t chosen_checks, chosen_properties; /* so many come first, and are not the algorithm's own */
};

/* The setup has adopted its algorithm. These refuse one that cannot be held to the problem, or to the bound.
 */
bool marking_set_problem(struct setup *setup, const struct problem *problems, const char *name,
                         struct failure *failure);
bool marking_set_bound(struct setup *setup, enum cost cost, const char *formula, struct failure *failure);
/* After those, and after the settings. */
bool marking_finish(struct setup *setup, struct failure *failure);

static inline bool marking_is_chosen(const struct marking *marking)
{
    return marking->problem || marking->file.checks || marking->bounds[COST_MESSAGES] ||
           marking->bounds[COST_ROUNDS];
}

#endif
