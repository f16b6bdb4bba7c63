/* The reading half of <asynet/check.h>, and what the engine's own checks ask besides. */
#ifndef ENGINE_CHECKS_QUERIES_H
#define ENGINE_CHECKS_QUERIES_H

#include "engine/run/run.h"

/* A crash, a traitor, a cut, a late round, or the raw channel. */
bool run_had_faults(const struct asynet_run *run);

#endif
