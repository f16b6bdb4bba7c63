/* Turns a handler that crashes or loops for ever into a failure that names the node and the event. */
#ifndef RUNTIME_GUARD_H
#define RUNTIME_GUARD_H

#include "runtime/host.h"

/* The host whose handler is running, or NULL, and a count of the steps begun. host_step() keeps both. */
extern struct host *volatile guarded_host;
extern volatile uint64_t guarded_steps;

/* For code that is not ours. */
void guard_install(void);
/* In a child process, which inherits no timer. */
void guard_resume(void);

#endif
