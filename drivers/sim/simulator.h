/* Drives a run in virtual time. The seed decides everything. */
#ifndef DRIVERS_SIM_SIMULATOR_H
#define DRIVERS_SIM_SIMULATOR_H

#include "engine/run/run.h"

/* False if the run failed. */
bool simulate(struct asynet_run *run);
/* Refuses a run whose nodes and links alone would not fit in this machine's memory. */
bool simulator_check_memory(const struct setup *setup, struct failure *failure);
/* Where it does not, messages go straight to their receivers. */
bool simulator_needs_datagrams(const struct setup *setup);

#endif
