#include "cli/lab/fan_out.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/lines.h"
#include "base/os/processes.h"
#include "cli/lab/shell.h"

enum { LONGEST_LINE = 1 << 20 }; /* a longer one is broken */

struct stream {
    const char *name;
    FILE *to;
    struct lines lines;
};

struct fan {
    VECTOR(pid_t) children;
    VECTOR(struct pollfd) pipes;
    VECTOR(struct stream) streams; /* one for each pipe */
};

/* Returns the end to write to, or -1. */
static int add_stream(struct fan *fan, const char *name, FILE *to, struct failure *failure)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
        return -1;
    }
    PUSH(fan->pipes, (struct pollfd){ends[0], POLLIN});
    PUSH(fan->streams, (struct stream){name, to});
    return ends[1];
}

static bool start(struct fan *fan, const struct lab *lab, int32_t node, char **command,
                  struct failure *failure)
{
    const char *name = lab->board->nodes[node].name;
    int output = add_stream(fan, name, stdout, failure), errors = add_stream(fan, name, stderr, failure);

    if (output < 0 || errors < 0)
        return false;

    pid_t child = process_fork(failure);

    if (!child) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        _exit(shell_become(lab, node, -1, command));
    }
    close(output);
    close(errors);
    PUSH(fan->children, child);
    return child > 0;
}

static void print_line(const struct stream *stream, const char *line, const char *end)
{
    fprintf(stream->to, "%s: ", stream->name);
    fwrite(line, 1, (size_t)(end - line), stream->to);
    fputc('\n', stream->to);
}

/* False at the stream's end. */
static bool pass_lines(struct stream *stream, int from)
{
    struct lines *lines = &stream->lines;
    bool is_open = lines_fill(lines, from);

    for (const char *line; (line = lines_next(lines));)
        print_line(stream, line, lines->bytes + lines->begin - 1);
    if (lines->end - lines->begin > (is_open ? LONGEST_LINE : 0)) {
        print_line(stream, lines->bytes + lines->begin, lines->bytes + lines->end);
        lines->begin = lines->end;
    }
    fflush(stream->to);
    return is_open;
}

/* After a first signal the commands are asked to end, and what they still print is passed on. */
static void pass_output(struct fan *fan)
{
    bool has_asked = false;

    for (size_t open = fan->pipes.count; open;) {
        if (!has_asked && (has_asked = !interrupt_check(&(struct failure){0})))
            for (size_t i = 0; i < fan->children.count; i++)
                kill(fan->children.at[i], SIGTERM);
        if (poll(fan->pipes.at, fan->pipes.count, -1) < 0)
            continue;
        for (size_t i = 0; i < fan->pipes.count; i++)
            if (fan->pipes.at[i].revents && !pass_lines(&fan->streams.at[i], fan->pipes.at[i].fd)) {
                close(fan->pipes.at[i].fd);
                fan->pipes.at[i].fd = -1;
                open--;
            }
    }
}

int fan_out(const struct lab *lab, const bool *chosen, char **command, struct failure *failure)
{
    struct fan fan = {0};
    bool started = reserve_descriptors(3 * (size_t)lab->topology.node_count, failure);
    int status = 0;

    interrupt_catch();
    for (int32_t node = 0; started && node < lab->topology.node_count; node++)
        started = !chosen[node] || start(&fan, lab, node, command, failure);
    if (started)
        pass_output(&fan);
    else
        processes_end(fan.children.at, fan.children.count);
    for (size_t i = 0; started && i < fan.children.count; i++) {
        int own = process_exit_status(process_wait(fan.children.at[i]));

        status = status ? status : own;
    }
    for (size_t i = 0; i < fan.streams.count; i++)
        free(fan.streams.at[i].lines.bytes);
    free(fan.children.at);
    free(fan.pipes.at);
    free(fan.streams.at);
    return started ? status : (int)failure->status;
}
