#ifndef TESTS_NETNS_LABS_H
#define TESTS_NETNS_LABS_H

#include "tests/support.h"

#define LAB "as_ordinary_user; asynet lab --shaper builtin "
/* Ends a lab's options. The lines stop at the first that fails, and can call `await` and `reaches`. */
#define SCRIPT(lines) " -- bash -ec \"$(declare -f await reaches; cat <<'END'\n" lines "\nEND\n)\""

#endif
