/* How long each request took, over the time of a run, with the faults marked. */
#ifndef VIEWS_FIGURE_LATENCY_H
#define VIEWS_FIGURE_LATENCY_H

#include <stdio.h>

#include "engine/scenario/setup.h"
#include "history/history.h"

/* The requests have ended, if only by a timeout. */
void latency_write(const struct setup *setup, const struct history_span *requests, size_t count, FILE *file);

#endif
