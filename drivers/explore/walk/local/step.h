/* A step that a node is known to take. Those of all walkers lie on one shelf, linked into a log. Nothing
 * there changes once it is written, so it needs no lock. */
#ifndef DRIVERS_EXPLORE_WALK_LOCAL_STEP_H
#define DRIVERS_EXPLORE_WALK_LOCAL_STEP_H

#include <asynet/asynet.h>

enum { NO_ARC = -1, LOCAL_TIMER_LIMIT = 64 };

/* All that decides what a node does next. Values are kept as a walk saves them. */
struct saved_state {
    uint64_t hash;
    uint64_t timers; /* a bit for each that runs */
    asynet_id node;
    char value[];
};

/* A message, or with NO_ARC a timer. */
struct local_input {
    int32_t arc;
    int type;
    uint64_t digest;
    const char *body;
};

/* A message, or with NO_ARC a note. */
struct local_output {
    int32_t arc;
    uint64_t digest;
};

struct logged_step {
    const struct logged_step *earlier;
    const struct saved_state *from;
    const struct saved_state *to; /* NULL if that does not follow from the state and the input alone */
    struct local_input input;
    size_t output_count;
    struct local_output outputs[];
};

#endif
