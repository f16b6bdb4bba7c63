/* No file that a command writes may be one that it reads, or another that it writes, under whatever name.
 * Nor may it be one that by its name holds other work. */
#ifndef CLI_OPTIONS_PATHS_H
#define CLI_OPTIONS_PATHS_H

#include "cli/options/options.h"

/* Of all the files that the arguments name. */
bool paths_check(const struct arguments *arguments, struct failure *failure);
/* Of one more, whose name the command works out for itself. `what` is for the message: "the page". */
bool paths_check_input(const struct arguments *arguments, const char *path, struct failure *failure);
bool paths_check_output(const struct arguments *arguments, const char *what, const char *path,
                        struct failure *failure);

#endif
