/* A user's own algorithm: a C file, which the system's compiler builds, or a shared object. */
#ifndef CLI_PLUGIN_PLUGIN_H
#define CLI_PLUGIN_PLUGIN_H

#include <asynet/asynet.h>

#include "base/failure.h"

/* NULL after a failure. It stays loaded. */
const struct asynet_algorithm *plugin_load(const char *path, struct failure *failure);
/* For many processes that load one file: the first writes what is costly to make into an empty descriptor,
 * and runs none of the file's code. Before their plugin_load() of that file, the others name the descriptor.
 */
bool plugin_precompile(const char *path, int descriptor, struct failure *failure);
void plugin_use_precompiled(int descriptor);
/* The absolute path from which it was loaded; NULL for one of the catalogue. */
const char *plugin_path(const struct asynet_algorithm *algorithm);

/* What it does that asynet cannot vouch for, as in "calls fopen, which ..."; or NULL. */
const char *plugin_impurity(const struct asynet_algorithm *algorithm);
bool plugin_calls(const struct asynet_algorithm *algorithm, const char *function);

/* False once it has written to a global or a static variable, which nodes and runs would share. */
bool plugin_check_globals(const struct asynet_algorithm *algorithm, struct failure *failure);

/* The folder that holds asynet/asynet.h, found relative to the program, for the caller to free; or NULL. */
char *plugin_include_folder(void);
const char *plugin_compiler(void);

#endif
