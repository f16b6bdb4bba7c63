/* How a user's command gets into a lab, and how the terminal gets its answer. */
#ifndef CLI_LAB_SHELL_H
#define CLI_LAB_SHELL_H

#include <sys/types.h>

#include "cli/options/options.h"
#include "netns/lab/lab.h"

/* Hands this process over to the command, or without one to the user's shell, in a node: see host_enter().
 * There `asynet` means this very program. Returns only if that fails, with the status that a shell would
 * give. */
int shell_become(const struct lab *lab, int32_t node, int uts, char **command);

/* Forks into the PID namespace that this process has chosen for its children, and returns only in the child
 * or after a failure. The parent passes SIGTERM and SIGHUP on, and exits as the child does. */
bool shell_descend(struct failure *failure);
/* The lab that --lab names, or else the one that this process is in. */
bool shell_join(struct lab *lab, const struct arguments *arguments, struct failure *failure);

#endif
