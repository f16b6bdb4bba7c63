#include "drivers/hosted/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"
#include "drivers/hosted/keeper.h"

enum { EXIT_PATIENCE_MS = 1000 };

static void report_end(struct program *program)
{
    siginfo_t exit = {0};

    for (int waited_ms = 0; !exit.si_pid && waited_ms < EXIT_PATIENCE_MS; waited_ms++, usleep(1000))
        waitid(P_PID, (id_t)program->process, &exit, WEXITED | WNOHANG | WNOWAIT);
    program->owner.lose(
        program->owner.context, program,
        exit.si_pid
            ? process_fate(exit.si_code == CLD_EXITED ? W_EXITCODE(exit.si_status, 0) : exit.si_status).text
            : "closed its standard output");
}

static void on_output(uv_poll_t *poll, int status, int events)
{
    struct program *program = poll->data;
    bool open = lines_fill(&program->lines, program->output);

    for (char *line; program->process && (line = lines_next(&program->lines));)
        program->owner.hear(program->owner.context, program, line);
    if (!open && program->process && program->lines.begin < program->lines.end)
        program->owner.hear(program->owner.context, program, program->lines.bytes + program->lines.begin);
    if (!open && program->process)
        report_end(program);
    else if (program->lines.end - program->lines.begin > PROGRAM_LINE_LIMIT)
        program->owner.lose(program->owner.context, program, "printed a line of more than 16 MiB");
    if (!open)
        program_end(program);
}

static _Noreturn void become(const char *command, int input, int output, int log)
{
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(STATUS_FAILED);
}

struct program *program_start(uv_loop_t *loop, const char *command, int32_t node, int log,
                              struct program_owner owner, struct failure *failure)
{
    int input[2], output[2];

    if (pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
        return NULL;
    }

    pid_t process = keeper_fork(failure);

    if (!process)
        become(command, input[0], output[1], log);
    close(input[0]);
    close(output[1]);
    if (process < 0) {
        close(input[1]);
        close(output[0]);
        return NULL;
    }

    struct program *program = allocate(1, sizeof *program);

    *program = (struct program){
        owner, node, process, input[1], output[0], .input_poll.data = program, .output_poll.data = program};
    uv_poll_init(loop, &program->input_poll, program->input);
    uv_poll_init(loop, &program->output_poll, program->output);
    uv_poll_start(&program->output_poll, UV_READABLE, on_output);
    return program;
}

void program_end(struct program *program)
{
    if (!program->process)
        return;
    keeper_end(program->process);
    program->process = 0;
    uv_close((uv_handle_t *)&program->input_poll, NULL);
    uv_close((uv_handle_t *)&program->output_poll, NULL);
    close(program->input);
    close(program->output);
}

void program_pause(struct program *program, bool paused)
{
    if (program->process)
        keeper_pause(program->process, paused);
}

void program_free(struct program *program)
{
    free(program->lines.bytes);
    free(program->backlog.at);
    free(program);
}

void program_tell(struct program *program, const char *line, size_t size)
{
    if (program->backlog.count + size + 1 > program->backlog.capacity)
        program->backlog.at = reallocate(
            program->backlog.at, program->backlog.capacity = 2 * (program->backlog.count + size + 1), 1);
    memcpy(program->backlog.at + program->backlog.count, line, size);
    program->backlog.count += size;
    program->backlog.at[program->backlog.count++] = '\n';
}

static void on_room(uv_poll_t *poll, int status, int events)
{
    program_flush(poll->data);
}

/* If it has closed its input, the end of its output or its silence will tell. */
void program_flush(struct program *program)
{
    if (!program->process || !program->backlog.count)
        return;

    ssize_t size = write(program->input, program->backlog.at + program->written,
                         program->backlog.count - program->written);

    program->written =
        size < 0 && errno == EPIPE ? program->backlog.count : program->written + (size_t)most(size, 0);
    if (2 * program->written > program->backlog.count) {
        memmove(program->backlog.at, program->backlog.at + program->written,
                program->backlog.count -= program->written);
        program->written = 0;
    }
    if (program->backlog.count > PROGRAM_BACKLOG_LIMIT)
        program->owner.lose(program->owner.context, program,
                            "does not keep up with its input, of which more than 256 MiB wait");
    else if (program->backlog.count)
        uv_poll_start(&program->input_poll, UV_WRITABLE, on_room);
    else if (uv_is_active((uv_handle_t *)&program->input_poll))
        uv_poll_stop(&program->input_poll);
}
