/* Takes nodes through their steps, one at a time, and tells its owner what they do. It does no I/O, so the
 * simulator, a node's process and the launcher that checks that process all run the same code. */
#ifndef ENGINE_NODE_STEPPER_H
#define ENGINE_NODE_STEPPER_H

#include "engine/node/node.h"

void stepper_init(struct stepper *stepper, const struct setup *setup, struct owner owner);
void stepper_free(struct stepper *stepper);

/* `cause` is a start, a delivery or a timer. Its node is up, and starts once and first. False if the step
 * broke a rule. */
bool stepper_step(struct stepper *stepper, int64_t now_us, const struct event *cause,
                  struct failure *failure);
/* Applies the next planned fault. A node that restarts then waits for its start. */
const struct fault *stepper_apply_fault(struct stepper *stepper);
/* The same for a restart that is not in the plan. */
void stepper_restart(struct stepper *stepper, const struct fault *restart);
/* "node 3, on search from 2" */
const char *describe_step(const struct setup *setup, const struct event *cause, struct arena *arena);

#endif
