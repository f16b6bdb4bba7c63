/* The properties max-messages and max-rounds. Unlike an algorithm's own counts, they apply to every run, with
 * faults or without. */
#ifndef ENGINE_CHECKS_BOUNDS_H
#define ENGINE_CHECKS_BOUNDS_H

#include "engine/scenario/setup.h"

bool bound_check_syntax(const char *formula, struct failure *failure);
/* Refuses a bound whose value the algorithm could choose. */
bool bounds_check_variables(const struct setup *setup, struct failure *failure);
/* For the bounds of the setup's marking, in its arena. */
const struct asynet_checks *bounds_make_checks(struct setup *setup);
/* At the end, after all other measures: puts the limits into the result, in place of the algorithm's own. */
void bounds_publish(struct asynet_run *run);

#endif
