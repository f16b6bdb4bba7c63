#include "base/os/piped_log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Little, as the loop waits meanwhile. */
enum { BYTES_PER_TURN = 16384 };

static void add_to_tail(struct piped_log *log, const char *bytes, size_t size)
{
    size_t added = size < LOG_TAIL_BYTES ? size : LOG_TAIL_BYTES, room = LOG_TAIL_BYTES - added;
    size_t staying = log->tail_size < room ? log->tail_size : room;

    memmove(log->tail, log->tail + log->tail_size - staying, staying);
    memcpy(log->tail + staying, bytes + size - added, added);
    log->tail_size = staying + added;
}

static void add_to_file(const struct piped_log *log, const char *bytes, size_t size)
{
    ssize_t written = 0;

    while (size && (written = write(log->file, bytes, size)) > 0) {
        bytes += written;
        size -= (size_t)written;
    }
    if (written < 0 && !log->failure->status)
        failure_set(log->failure, STATUS_FAILED, "cannot write %s: %s", log->path, strerror(errno));
}

/* Returns how many bytes it took. */
static int take_some(struct piped_log *log)
{
    char bytes[BYTES_PER_TURN];
    ssize_t size = read(log->reader, bytes, sizeof bytes);

    if (size <= 0)
        return 0;
    add_to_tail(log, bytes, (size_t)size);
    if (log->path)
        add_to_file(log, bytes, (size_t)size);
    return (int)size;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    take_some(poll->data);
}

bool piped_log_open(struct piped_log *log, uv_loop_t *loop)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0 || uv_poll_init(loop, &log->poll, ends[0]) < 0)
        return FAIL(log->failure, "cannot make a pipe: %s", strerror(errno));
    log->reader = ends[0];
    log->writer = ends[1];
    log->poll.data = log;
    uv_poll_start(&log->poll, UV_READABLE, on_readable);
    return true;
}

void piped_log_close(struct piped_log *log)
{
    if (!log->poll.data)
        return;
    close(log->reader);
    close(log->writer);
}

/* Counted first, since a writer may be quicker than this reader. */
void piped_log_drain(struct piped_log *log)
{
    int waiting = 0;

    if (log->poll.data)
        ioctl(log->reader, FIONREAD, &waiting);
    for (int taken; waiting > 0 && (taken = take_some(log));)
        waiting -= taken;
}

const char *piped_log_tail(struct piped_log *log, struct arena *arena)
{
    piped_log_drain(log);
    return log_show_tail(log->tail, log->tail_size, arena);
}
