/* What makes a node look like a computer of its own to a program. */
#ifndef NETNS_LAB_HOST_H
#define NETNS_LAB_HOST_H

#include "netns/lab/lab.h"

/* For the keeper. The folders are in memory and in the lab's mount namespace, so they go when it does. */
bool host_make_folders(struct lab *lab, struct failure *failure);
/* Gives this process the node's network, host name, devices in /sys and variables. The name is set in the UTS
 * namespace given, or with -1 in a new one. */
bool host_enter(const struct lab *lab, int32_t node, int uts, struct failure *failure);

#endif
