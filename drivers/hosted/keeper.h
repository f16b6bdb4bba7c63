/* A process that stands between asynet and a hosted program, so that nothing the program starts outlives it.
 * Orphans fall to the keeper, even those in a session of their own, and it hears of its parent's death. */
#ifndef DRIVERS_HOSTED_KEEPER_H
#define DRIVERS_HOSTED_KEEPER_H

#include <sys/types.h>

#include "base/failure.h"

/* As process_fork(), but the id is the keeper's, and 0 comes back in the keeper's child. When that child
 * ends, the keeper kills all that is left, and then ends as the child did. */
pid_t keeper_fork(struct failure *failure);
/* Kills the child and all its descendants, and waits for that. */
void keeper_end(pid_t keeper);
/* Stops the child's process group with SIGSTOP, or continues it. */
void keeper_pause(pid_t keeper, bool paused);

#endif
