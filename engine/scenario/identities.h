/* What each node is given to begin with: its UID and its input. The setup has its topology and algorithm. */
#ifndef ENGINE_SCENARIO_IDENTITIES_H
#define ENGINE_SCENARIO_IDENTITIES_H

#include "engine/scenario/setup.h"

/* An order, such as "shuffled", or a list in node order. */
bool identities_set_uids(struct setup *setup, const char *text, struct failure *failure);
bool identities_set_inputs(struct setup *setup, const char *text, struct failure *failure);

#endif
