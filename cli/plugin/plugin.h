/* A user's own algorithm: a C file, which the system's compiler builds, a shared object, or a Python file. */
#ifndef CLI_PLUGIN_PLUGIN_H
#define CLI_PLUGIN_PLUGIN_H

#include "engine/scenario/setup.h"

/* NULL after a failure. It stays loaded. */
const struct asynet_algorithm *plugin_load(const char *path, struct failure *failure);
/* For many processes that load one file: the first writes what is costly to make into an empty descriptor,
 * and runs none of the file's code. Before their plugin_load() of that file, the others name the descriptor.
 */
bool plugin_precompile(const char *path, int descriptor, struct failure *failure);
void plugin_use_precompiled(int descriptor);
/* Gives a setup the source and the program of the algorithm that it is about to adopt. */
void plugin_prepare_setup(struct setup *setup, const struct asynet_algorithm *algorithm);
/* Gives it the checks in a Python file, which stays loaded. */
bool plugin_add_checks(struct setup *setup, const char *path, struct failure *failure);

/* What a run's files do that asynet cannot vouch for, as in "the file calls fopen, which ..."; or NULL. */
const char *plugin_impurity(struct setup *setup);
bool plugin_calls(const struct asynet_algorithm *algorithm, const char *function);
bool plugin_reads_weights(const struct asynet_algorithm *algorithm);

/* False once it has written to a global or a static variable, which nodes and runs would share. */
bool plugin_check_globals(const struct asynet_algorithm *algorithm, struct failure *failure);

/* The folder that holds asynet/asynet.h, found relative to the program, for the caller to free; or NULL. */
char *plugin_include_folder(void);
char *plugin_python_package(void); /* likewise */
const char *plugin_compiler(void);

#endif
