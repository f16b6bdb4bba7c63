/* What is planned to go wrong, from the text of --at, --byzantine and --clock. The setup has its algorithm.
 */
#ifndef ENGINE_SCENARIO_PLAN_H
#define ENGINE_SCENARIO_PLAN_H

#include "engine/scenario/setup.h"

enum { PLAN_FAULT_LIMIT = 10000 };

bool plan_add_fault(struct setup *setup, const char *text, struct failure *failure);
bool plan_add_traitor(struct setup *setup, const char *text, struct failure *failure);
bool plan_add_clock(struct setup *setup, const char *text, struct failure *failure);

#endif
