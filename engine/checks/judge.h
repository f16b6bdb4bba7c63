/* Runs the checks: the algorithm's, its problem's, and those that hold for every run. */
#ifndef ENGINE_CHECKS_JUDGE_H
#define ENGINE_CHECKS_JUDGE_H

#include "engine/run/run.h"

void judge_open(struct asynet_run *run);
void judge_step(struct asynet_run *run);
void judge_conclude(struct asynet_run *run);

/* Of a concluded run: no property applied but those that the runtime checks on every run. */
bool judge_checked_nothing(const struct asynet_run *run);

#endif
