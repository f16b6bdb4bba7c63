/* The processes that search beside the first. */
#ifndef DRIVERS_EXPLORE_WORKERS_H
#define DRIVERS_EXPLORE_WORKERS_H

#include <sys/types.h>

#include "base/failure.h"

/* It starts as zeros. */
struct workers {
    VECTOR(pid_t) running;
    int lost_status; /* the wait status of one that did not finish its work, or 0 */
};

/* Starts as many as the system allows, numbered from 1, and returns how many that is. */
int workers_start(struct workers *workers, int count, void (*work)(void *context, int number), void *context);
/* False once one is lost, and with it what it may have found. */
bool workers_are_well(struct workers *workers);
/* Waits for all. */
bool workers_finish(struct workers *workers, struct failure *failure);

#endif
