/* Histories in files: our own JSON Lines, and Jepsen's logs and EDN. docs/storage.md describes them. */
#ifndef HISTORY_FILES_H
#define HISTORY_FILES_H

#include <stdio.h>

#include "history/history.h"

enum { HISTORY_FORMAT = 1, HISTORY_FILE_LIMIT = 1 << 30 };

/* Fills in an empty history, whatever the format. `bytes` end with a zero. A failure begins with `name` and
 * the line. */
bool history_read(struct history *history, const char *name, const char *bytes, size_t size,
                  struct failure *failure);
void history_write(const struct history *history, FILE *file);

#endif
