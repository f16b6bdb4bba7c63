#include "base/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "base/os/watchdog.h"
#include "base/text.h"

char *file_read(const char *path, size_t limit_bytes, size_t *size, struct failure *failure)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat status;
    char *bytes = NULL;

    if (!file) {
        failure_set(failure, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    *size = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit_bytes ? limit_bytes + 1 : 0;
    for (size_t room = 65536; *size <= limit_bytes && !feof(file) && !ferror(file); room *= 2) {
        bytes = reallocate(bytes, room + 1, 1);
        *size += fread(bytes + *size, 1, (room > limit_bytes ? limit_bytes + 1 : room) - *size, file);
        bytes[*size] = '\0';
    }
    if (ferror(file) || *size > limit_bytes) {
        if (!ferror(file))
            failure_set(failure, STATUS_BAD_INPUT, "%s is larger than the limit of %zu MiB", path,
                        limit_bytes >> 20);
        else if (interrupt_check(failure))
            failure_set(failure, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
        free(bytes);
        bytes = NULL;
    }
    if (file != stdin)
        fclose(file);
    return bytes;
}

bool file_append_whole(FILE *file, const char *text)
{
    int descriptor = fileno(file), error = fflush(file) == 0 ? 0 : errno;
    size_t size = strlen(text), written = 0;
    sighandler_t on_size_limit = signal(SIGXFSZ, SIG_IGN);

    while (!error && written < size) {
        ssize_t part = write(descriptor, text + written, size - written);

        if (part >= 0)
            written += (size_t)part;
        else if (errno != EINTR || !written)
            error = errno;
    }
    signal(SIGXFSZ, on_size_limit);

    off_t beginning = error && written ? lseek(descriptor, -(off_t)written, SEEK_CUR) : -1;

    if (beginning >= 0 && ftruncate(descriptor, beginning) != 0)
        error = errno;
    errno = error;
    return !error;
}

/* A device, a pipe or a symbolic link is written through, where a plain file is replaced. */
static bool is_written_through(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool check_writable(const char *path, struct failure *failure)
{
    struct stat status;
    char *copy = format_text("%s", path);
    int error = access(is_written_through(path) ? path : dirname(copy), W_OK) == 0 ? 0 : errno;

    free(copy);
    if (stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || access(path, W_OK) != 0))
        error = S_ISDIR(status.st_mode) ? EISDIR : errno;
    if (!*path)
        error = ENOENT;
    return !error || REFUSE(failure, "cannot write \"%s\": %s", path, strerror(error));
}

bool draft_open(struct draft *draft, const char *path, struct failure *failure)
{
    *draft = (struct draft){.path = path};
    if (path && strcmp(path, "-") != 0 && !check_writable(path, failure))
        return false;
    draft->file = tmpfile();
    return draft->file || FAIL(failure, "cannot make a temporary file: %s", strerror(errno));
}

static bool copy_out(FILE *from, FILE *to)
{
    char buffer[65536];

    if (!to)
        return false;

    bool copied = fflush(from) == 0 && !ferror(from);

    rewind(from);
    for (size_t size; copied && (size = fread(buffer, 1, sizeof buffer, from));)
        copied = fwrite(buffer, 1, size, to) == size;
    return (to == stdout ? fflush(to) : fclose(to)) == 0 && copied;
}

bool draft_commit(struct draft *draft, struct failure *failure)
{
    bool written;

    if (!draft->file || !draft->path)
        return true;
    if (strcmp(draft->path, "-") == 0 || is_written_through(draft->path)) {
        watchdog_hold();
        written = copy_out(draft->file, strcmp(draft->path, "-") == 0 ? stdout : fopen(draft->path, "wb"));
        watchdog_release();
    } else {
        char *beside = format_text("%s.%d.part", draft->path, getpid());

        watchdog_set_litter(beside);
        written = copy_out(draft->file, fopen(beside, "wbx")) && rename(beside, draft->path) == 0;

        int error = errno;

        if (!written)
            unlink(beside);
        watchdog_set_litter(NULL);
        free(beside);
        errno = error;
    }
    return written || FAIL(failure, "cannot write %s: %s", draft->path, strerror(errno));
}

void draft_close(struct draft *draft)
{
    if (draft->file)
        fclose(draft->file);
    draft->file = NULL;
}

char *find_near_program(const char *when_built, const char *when_installed, const char *file)
{
    const char *const places[] = {when_built, when_installed};
    char *program = realpath("/proc/self/exe", NULL), *found = NULL;

    if (program)
        *strrchr(program, '/') = '\0';
    for (size_t i = 0; program && !found && i < COUNT_OF(places); i++) {
        char *path = format_text("%s/%s/%s", program, places[i], file);

        found = access(path, R_OK) == 0 ? format_text("%s/%s", program, places[i]) : NULL;
        free(path);
    }
    free(program);
    return found;
}

int file_open_nameless(struct failure *failure)
{
    FILE *stream = tmpfile();
    int file = stream ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : -1;

    if (file < 0)
        failure_set(failure, STATUS_FAILED, "cannot make a temporary file: %s", strerror(errno));
    if (stream)
        fclose(stream);
    return file;
}

const char *log_show_tail(const char *end, size_t size, struct arena *arena)
{
    enum { TAIL_LINES = 8 };
    char bytes[LOG_TAIL_BYTES + 1] = "";
    const char *tail = "";

    if (!size)
        return "\n  (its log is empty)";
    memcpy(bytes, end, size);
    for (char *zero; (zero = memchr(bytes, '\0', size));)
        *zero = '?';

    char *text = text_trim(bytes);

    for (int lines = 0; text && lines < TAIL_LINES; lines++) {
        char *newline = strrchr(text, '\n');

        tail = arena_format(arena, "\n  | %s%s", newline ? newline + 1 : text, tail);
        if (newline)
            *newline = '\0';
        else
            text = NULL;
    }
    return arena_format(arena, "\n  the end of its log:%s", tail);
}

const char *file_log_tail(int log, struct arena *arena)
{
    char end[LOG_TAIL_BYTES];
    ssize_t size = pread(log, end, sizeof end, most(0, lseek(log, 0, SEEK_END) - LOG_TAIL_BYTES));

    return log_show_tail(end, (size_t)most(0, size), arena);
}
