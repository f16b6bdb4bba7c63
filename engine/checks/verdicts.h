/* The writing half of <asynet/check.h>: verdicts, facts and the report. */
#ifndef ENGINE_CHECKS_VERDICTS_H
#define ENGINE_CHECKS_VERDICTS_H

#include "engine/run/run.h"

/* What `current` holds outside any property's own functions. */
#define NO_VERDICT SIZE_MAX
#define IN_OBSERVE_OR_MEASURE (SIZE_MAX - 1)

/* Adds a verdict, which asynet_violated() and its kin then speak of. */
void verdict_add(struct asynet_run *run, struct asynet_property property);

#endif
