/* The commands, a file each. One that returns STATUS_BAD_INPUT or STATUS_FAILED may leave a failure to be
 * shown. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

int command_run(const struct arguments *arguments, struct failure *failure);
int command_list(const struct arguments *arguments, struct failure *failure);
int command_explain(const struct arguments *arguments, struct failure *failure);

#endif
