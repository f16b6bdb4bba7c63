/* The theorems of Awerbuch's synchronizers, for a run that uses one. */
#ifndef ENGINE_CHECKS_SYNCHRONY_H
#define ENGINE_CHECKS_SYNCHRONY_H

#include "engine/run/run.h"

void judge_synchronizer(struct asynet_run *run);

#endif
