/* Running a finished setup on the network that it asks for. */
#ifndef CLI_RUN_DRIVE_H
#define CLI_RUN_DRIVE_H

#include "engine/run/run.h"

/* Settles `auto`, with a line that says so if the system denied the first choice, checks that a simulation
 * will fit in memory, and sets up the run. Call run_free() in any case. */
bool drive_prepare(struct asynet_run *run, struct setup *setup, struct failure *failure);
/* False if the run failed. */
bool drive(struct asynet_run *run);

#endif
