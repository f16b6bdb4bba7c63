/* Building a user's C file with the system's compiler, in a folder that does not last. */
#ifndef CLI_PLUGIN_COMPILE_H
#define CLI_PLUGIN_COMPILE_H

#include <sys/types.h>

#include "base/failure.h"

/* It starts as zeros. */
struct build {
    char *folder, *object;
    pid_t cleaner; /* removes the folder once the lifeline closes, as it also does if asynet is killed */
    int lifeline;
};

/* Call build_remove() in any case. */
bool build_object(struct build *build, const char *path, struct failure *failure);
bool build_copy(const struct build *build, int descriptor, struct failure *failure);
void build_remove(struct build *build);

#endif
