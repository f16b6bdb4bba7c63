/* Properties whose functions are in Python. They see only the nodes, so their verdicts are remembered by the
 * nodes' states. */
#ifndef DRIVERS_PYTHON_CHECKS_H
#define DRIVERS_PYTHON_CHECKS_H

#include "drivers/python/file.h"

/* Gives the file's algorithm the properties, and the `settled`, of its description. */
bool checks_declare(struct loaded_file *file, struct failure *failure);

#endif
