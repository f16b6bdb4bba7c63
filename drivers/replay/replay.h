/* Drives a run from its trace, event for event, and holds each event that comes of it to the recorded one. */
#ifndef DRIVERS_REPLAY_REPLAY_H
#define DRIVERS_REPLAY_REPLAY_H

#include "engine/trace/reader.h"
#include "engine/trace/tracer.h"

/* The run was set up from the trace's header, and the tracer is attached to it. False if the run failed or
 * departed from the trace. A trace that ends early stops the run there. */
bool replay(struct asynet_run *run, struct trace *trace, struct tracer *tracer);

#endif
