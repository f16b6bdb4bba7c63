/* A lab's keeper is the first process of a PID namespace. When it ends, however that comes about, the kernel
 * ends every process in the lab, and with them go the namespaces. */
#ifndef CLI_LAB_KEEPER_H
#define CLI_LAB_KEEPER_H

#include "cli/lab/plan.h"

/* Builds the lab, starts its services, waits until they are ready, runs its command, and takes it all down.
 * Returns the exit status, having reported any failure. */
int keep_lab(struct plan *plan);

#endif
