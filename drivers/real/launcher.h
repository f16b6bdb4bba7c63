/* Drives a run on this host with a process for each node. The setup's `auto` choices are settled. */
#ifndef DRIVERS_REAL_LAUNCHER_H
#define DRIVERS_REAL_LAUNCHER_H

#include "engine/run/run.h"

/* False if the run failed. No process is left in either case. */
bool launch(struct asynet_run *run);

#endif
