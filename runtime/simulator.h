/* Drives a run in virtual time. The seed decides everything. */
#ifndef RUNTIME_SIMULATOR_H
#define RUNTIME_SIMULATOR_H

#include "runtime/run.h"

/* False if the run failed. */
bool simulate(struct asynet_run *run);

#endif
