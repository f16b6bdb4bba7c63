/* The steps that nodes are known to take, in memory that all walkers share. Nothing in it changes once it is
 * written, so it needs no lock. */
#ifndef DRIVERS_EXPLORE_WALK_LOCAL_LOG_H
#define DRIVERS_EXPLORE_WALK_LOCAL_LOG_H

#include <asynet/asynet.h>
#include <stdatomic.h>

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

struct step_log {
    size_t most_bytes;
    _Atomic size_t used;
    const struct logged_step *_Atomic latest;
    _Alignas(64) char bytes[];
};

struct step_log *step_log_create(size_t most_bytes);
void step_log_free(struct step_log *log);

/* Room for a state, a body or a step; NULL once the log is full. */
void *step_log_allocate(struct step_log *log, size_t size);
/* The step lies in that room. */
void step_log_publish(struct step_log *log, struct logged_step *step);

#endif
