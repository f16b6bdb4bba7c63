/* Reading a file whole, and writing one so that it appears whole or not at all. */
#ifndef BASE_OS_FILES_H
#define BASE_OS_FILES_H

#include <stdio.h>

#include "base/failure.h"

/* Returns the bytes, followed by a zero, for the caller to free. "-" is standard input. */
char *file_read(const char *path, size_t limit_bytes, size_t *size, struct failure *failure);

/* Writes at once, past the stream's buffer. If a plain file takes only a part, as on a full disk, that part
 * is taken back. Sets errno. */
bool file_append_whole(FILE *file, const char *text);

/* A descriptor of a file that goes when it is closed, or -1. */
int file_open_nameless(struct failure *failure);

enum { LOG_TAIL_BYTES = 560 };

/* The last lines of a program's log, to follow a failure's text: from at most so many bytes, or from a file.
 */
const char *log_show_tail(const char *end, size_t size, struct arena *arena);
const char *file_log_tail(int log, struct arena *arena);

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

/* Of two folders, given from this program's own, the first that holds the file. For the caller to free; or
 * NULL. */
char *find_near_program(const char *when_built, const char *when_installed, const char *file);

#endif
