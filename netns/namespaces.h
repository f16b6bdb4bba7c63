/* Anonymous namespaces, with or without root. They last while a process or a descriptor holds them, so even
 * SIGKILL leaves nothing behind. */
#ifndef NETNS_NAMESPACES_H
#define NETNS_NAMESPACES_H

#include "base/failure.h"

/* Like unshare(2), but where that is not permitted, first enters a user namespace in which it is. The process
 * must have no threads. It keeps its user and group, and cannot go back. */
bool namespaces_enter(int kinds, struct failure *failure);
/* Moves this process into a new network namespace, and returns a descriptor of it, or -1. */
int namespaces_add_network(struct failure *failure);
/* Lets the programs that this process starts keep what it may do in its user namespace. */
void namespaces_pass_on_rights(void);

#endif
