/* What is checked at the end of every run, whatever the algorithm: the channel's axioms, a snapshot's cut,
 * and the model. */
#ifndef ENGINE_CHECKS_AXIOMS_H
#define ENGINE_CHECKS_AXIOMS_H

#include "engine/run/run.h"

void judge_channels(struct asynet_run *run);
void judge_snapshot(struct asynet_run *run);
void judge_model(struct asynet_run *run);

#endif
