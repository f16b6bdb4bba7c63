/* One command in several nodes at once, with each line of its output after the name of its node. */
#ifndef CLI_LAB_FAN_OUT_H
#define CLI_LAB_FAN_OUT_H

#include "netns/lab/lab.h"

/* `chosen` has a flag for each node. Returns the status of the first node whose command failed, or 0. */
int fan_out(const struct lab *lab, const bool *chosen, char **command, struct failure *failure);

#endif
