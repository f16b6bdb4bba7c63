/* What a user's file may call: the runtime, and functions whose result depends on their arguments alone. */
#ifndef CLI_PLUGIN_CALLS_H
#define CLI_PLUGIN_CALLS_H

#include "cli/plugin/object.h"

/* "calls fopen and fclose, which ...", or NULL if it keeps to those. */
const char *calls_find_impurity(const struct object *object, struct arena *arena);
/* From here on, a call that would end, replace or copy the process is a failure of the run. */
void calls_intercept(const struct object *object);

#endif
