/* The history of a store's run: what its clients asked for, and what they got. */
#ifndef ALGORITHMS_STORAGE_HISTORY_H
#define ALGORITHMS_STORAGE_HISTORY_H

#include <asynet/asynet.h>

#include "history/check.h"

bool storage_keeps_history(const struct asynet_run *run);

/* Adds the run's events to an empty history, which the caller frees. Event i is note i, and a process is a
 * node's name. False if the run's algorithm keeps no history. */
bool storage_history(struct asynet_run *run, struct history *history);

#endif
