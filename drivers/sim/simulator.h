/* Drives a run in virtual time. The seed decides everything; with chooser.h, the caller does. */
#ifndef DRIVERS_SIM_SIMULATOR_H
#define DRIVERS_SIM_SIMULATOR_H

#include "engine/run/run.h"

struct simulator;

/* The run has not begun. */
struct simulator *simulator_open(struct asynet_run *run);
/* Lets time pass until a node has taken a step; steps that one datagram or one moment's faults cause come
 * together. False if there was none left: the run has ended, or failed. */
bool simulator_step(struct simulator *simulator);
void simulator_close(struct simulator *simulator);

/* All three, to the end. False if the run failed. */
bool simulate(struct asynet_run *run);

/* The bytes that its nodes and links alone will take. */
double simulator_memory(const struct setup *setup);
/* Where it does not, messages go straight to their receivers. */
bool simulator_needs_datagrams(const struct setup *setup);

#endif
