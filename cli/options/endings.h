/* What the ending of a file's name says that it holds, so that a slip does not write over other work. */
#ifndef CLI_OPTIONS_ENDINGS_H
#define CLI_OPTIONS_ENDINGS_H

#include "cli/options/options.h"

/* Of a plain file that exists: "source code", "a history" and so on, if its name says that it is something
 * that this option never writes. Else NULL, as also if it begins like an earlier output of the option. */
const char *ending_foreign_to(enum option option, const char *path);

#endif
