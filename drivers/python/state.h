/* The state of a node in Python: a document, and typed copies of the members that the standard problems and
 * the pictures read. */
#ifndef DRIVERS_PYTHON_STATE_H
#define DRIVERS_PYTHON_STATE_H

#include "drivers/python/file.h"

/* From the file's description. */
bool state_declare(struct loaded_file *file, struct failure *failure);
/* A state that lies in the memo. NULL if it holds what the run's problem cannot read. */
const void *state_read(struct loaded_file *file, const struct asynet_node *node, const json_t *document,
                       struct failure *failure);
void state_assign(const struct loaded_file *file, struct asynet_node *node, const void *source);

#endif
