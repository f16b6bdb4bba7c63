/* Reading a file whole, and writing one so that it appears whole or not at all. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdio.h>

#include "base/failure.h"

/* Returns the bytes, followed by a zero, for the caller to free. "-" is standard input. */
char *file_read(const char *path, size_t limit_bytes, size_t *size, struct failure *failure);

/* What is written to `file` stays nameless until it is committed, so even SIGKILL leaves nothing half
 * written.
 * "-" is standard output. With no path, the draft is only a place to write and read back. */
struct draft {
    const char *path;
    FILE *file;
};

bool draft_open(struct draft *draft, const char *path, struct failure *failure);
bool draft_commit(struct draft *draft, struct failure *failure); /* does nothing to one never opened */
void draft_close(struct draft *draft);

#endif
