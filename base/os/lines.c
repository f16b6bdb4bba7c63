#include "base/os/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum { READ_BYTES = 65536 };

bool lines_fill(struct lines *lines, int descriptor)
{
    if (lines->begin) {
        memmove(lines->bytes, lines->bytes + lines->begin, lines->end -= lines->begin);
        lines->searched -= lines->begin;
        lines->begin = 0;
    }
    if (lines->end + READ_BYTES >= lines->capacity)
        lines->bytes = reallocate(lines->bytes, lines->capacity = 2 * lines->end + READ_BYTES + 1, 1);

    ssize_t size = read(descriptor, lines->bytes + lines->end, READ_BYTES);

    lines->end += size > 0 ? (size_t)size : 0;
    lines->bytes[lines->end] = '\0';
    return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

char *lines_next(struct lines *lines)
{
    char *newline =
        lines->bytes ? memchr(lines->bytes + lines->searched, '\n', lines->end - lines->searched) : NULL;

    lines->searched = newline ? (size_t)(newline - lines->bytes) + 1 : lines->end;
    if (!newline)
        return NULL;

    char *line = lines->bytes + lines->begin;

    *newline = '\0';
    lines->begin = lines->searched;
    return line;
}
