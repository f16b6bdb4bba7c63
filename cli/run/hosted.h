/* `asynet run --exec`: from the options to a run of hosted programs. */
#ifndef CLI_RUN_HOSTED_H
#define CLI_RUN_HOSTED_H

#include "cli/options/options.h"

/* Returns the exit status. */
int run_hosted(const struct arguments *arguments, struct failure *failure);

#endif
