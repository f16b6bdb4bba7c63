/* Takes one node through one step, outside the run, to see what it does. */
#ifndef DRIVERS_EXPLORE_WALK_LOCAL_TRIAL_H
#define DRIVERS_EXPLORE_WALK_LOCAL_TRIAL_H

#include "drivers/explore/walk/local/step.h"
#include "engine/node/node.h"

struct trial {
    struct stepper stepper; /* has the node as the step left it */
    VECTOR(struct local_output) outputs;
    int silence, errors; /* for a user's C: /dev/null, and standard error; else -1 */
    bool has_failed;     /* some step has broken a rule */
    bool is_opaque;      /* the step has drawn, read a clock, or begun a snapshot */
};

/* The trial must stay where it is. */
void trial_init(struct trial *trial, const struct setup *setup);
void trial_free(struct trial *trial);

/* False if the step broke a rule, or is opaque. */
bool trial_take(struct trial *trial, const struct saved_state *from, struct local_input input);

#endif
