/* Whoever watches over a run from outside: over the process, and over users' code. The engine tells it when
 * such code runs, and gives it chances to stop things; signals and timers are its own affair. Any member may
 * be zero. */
#ifndef ENGINE_SUPERVISOR_H
#define ENGINE_SUPERVISOR_H

#include <stdbool.h>
#include <stdint.h>

struct failure;
struct stepper;

struct supervisor {
    /* Now and then. They are false, with a failure, after Ctrl-C, and when memory is about to run out. */
    bool (*may_go_on)(struct failure *failure);
    bool (*can_grow)(struct failure *failure);

    /* Around each step. The second is false, with the stepper's failure set, if the step broke a rule. */
    void (*enter)(struct stepper *stepper);
    bool (*leave)(struct stepper *stepper, bool returned);
    /* Code that still runs well after this time of monotonic_us(), which may be NEVER, is stopped. */
    void (*set_deadline)(int64_t deadline_us);
    /* In a child process, which inherits no timer. */
    void (*resume)(void);

    void (*stop)(void);
    volatile bool wants_to_stop;
    volatile bool met_limit; /* it has stopped code that took too much time or memory */
    double most_bytes;       /* that a step may bring the process to; 0 for no limit */
};

extern struct supervisor supervisor;

/* Where users' code has called the runtime, and no allocation is half done. It may not return. */
static inline void supervisor_heed(void)
{
    if (supervisor.wants_to_stop)
        supervisor.stop();
}

static inline void supervisor_set_deadline(int64_t deadline_us)
{
    if (supervisor.set_deadline)
        supervisor.set_deadline(deadline_us);
}

/* Whether this table or function is part of asynet itself. */
bool is_built_in(const void *address);

#endif
