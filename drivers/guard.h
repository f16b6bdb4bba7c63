/* The supervisor for C code. It turns a handler or a check that crashes, loops, blocks, exits or writes to
 * the settings into a failure that names the node and the event, and keeps what it prints out of standard
 * output. */
#ifndef DRIVERS_GUARD_H
#define DRIVERS_GUARD_H

#include "engine/node/stepper.h"

#define GUARD_OVERDUE "had not returned when --timeout ran out; it must not sleep, wait or loop"

enum {
    GUARD_GRACE_US = 250000
}; /* after the deadline, in which a driver can end the run between two steps */

/* For every run, of any algorithm: Ctrl-C, and the end of memory, then stop it between two steps. */
void guard_watch_process(void);
/* `audit` is asked after each step, and is false if the step left a trace where it should not. */
void guard_install(bool (*audit)(const struct asynet_algorithm *algorithm, struct failure *failure));
/* In a child process, which inherits no timer, and leaves standard output to its parent. */
void guard_resume(void);
/* For code that may print. It costs a few system calls a step. */
void guard_divert_output(void);

/* dlopen(), which runs the object's constructors. */
void *guard_load(const char *object);
/* Where a loaded object's instructions lie, so that it can be stopped there, and not inside the C library. */
void guard_watch_code(char *start, size_t size);
/* Runs users' code outside a step. False if it had to be stopped. */
bool guard_call(struct stepper *stepper, void (*code)(void *context), void *context, struct failure *failure);
/* Within such a call: what the settings hold now counts as what they held before. */
void guard_accept_settings(const struct setup *setup);
/* Abandons the code that is running. The words follow its name: "called fork". */
_Noreturn void guard_stop(const char *format, ...) PRINTF(1);

#endif
