/* Puts a user's checks, `configure` and `settled` under the guard, as the stepper puts the handlers. */
#ifndef CLI_PLUGIN_CHECKS_H
#define CLI_PLUGIN_CHECKS_H

#include <asynet/asynet.h>

#include "base/failure.h"
#include "cli/plugin/object.h"

struct guarded_algorithm {
    struct asynet_algorithm algorithm; /* a copy, whose checks call the original's; it must come first */
    struct asynet_checks problem;      /* likewise, if the problem is the user's own */
    const struct asynet_algorithm *original;
    struct object *object; /* that holds the original */
};

void guard_checks(struct guarded_algorithm *guarded, const struct asynet_algorithm *original,
                  struct object *object, struct arena *arena);
/* False once it has written to a global or a static variable. */
bool guarded_check_globals(const struct guarded_algorithm *guarded, struct failure *failure);

#endif
