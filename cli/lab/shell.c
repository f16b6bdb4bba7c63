#include "cli/lab/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "netns/lab/gate.h"
#include "netns/lab/host.h"
#include "views/terminal.h"

static void put_this_program_on_the_path(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    const char *path = getenv("PATH"), *folder = program ? dirname(program) : "";
    char *longer = format_text("%s:%s", folder, path ? path : "/usr/bin:/bin");

    if (!path || !strstr(path, folder))
        setenv("PATH", longer, true);
    free(longer);
    free(program);
}

int shell_become(const struct lab *lab, int32_t node, int uts, char **command)
{
    enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };
    char *chosen = getenv("SHELL"), *shell[] = {chosen ? chosen : "/bin/sh", NULL};
    struct failure failure;

    if (!host_enter(lab, node, uts, &failure))
        return (int)report_failure(&failure);
    put_this_program_on_the_path();
    command = command && *command ? command : shell;
    signal(SIGINT, SIG_DFL);
    execvp(command[0], command);

    int error = errno;

    remark("cannot run %s: %s", command[0], strerror(error));
    return error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
}

static volatile sig_atomic_t attended, passed_on;

static void pass_on(int number)
{
    passed_on = number;
    kill(attended, number);
}

/* A shell in the lab cannot give the terminal back to a process group that it cannot see. */
static void take_terminal_back(pid_t owner)
{
    signal(SIGTTOU, SIG_IGN);
    if (owner == getpgrp())
        tcsetpgrp(STDIN_FILENO, owner);
}

/* A child is killed with its parent only from when it has asked for that, and from another PID namespace it
 * cannot see whether it asked too late. A pipe that the parent holds open tells it. */
static pid_t fork_into_lab(struct failure *failure)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
        return -1;
    }

    pid_t child = process_fork(failure);

    if (child <= 0)
        close(ends[1]);
    if (!child && read(ends[0], &(char){0}, 1) == 0)
        _exit(STATUS_FAILED);
    close(ends[0]);
    return child;
}

/* The first process of a PID namespace never gets a signal for which it has no handler. So they are held back
 * until both sides have theirs. */
bool shell_descend(struct failure *failure)
{
    pid_t owner = tcgetpgrp(STDIN_FILENO);
    sigset_t all, before;

    interrupt_release();
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    attended = fork_into_lab(failure);
    if (attended > 0) {
        signal(SIGINT, SIG_IGN); /* Ctrl-C is for the command */
        signal(SIGTERM, pass_on);
        if (signal(SIGHUP, pass_on) == SIG_IGN)
            signal(SIGHUP, SIG_IGN);
    } else if (getpid() == 1) {
        interrupt_catch();
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (attended <= 0)
        return !attended;

    int status = process_exit_status(process_wait(attended));

    interrupt_release();
    take_terminal_back(owner);
    if (passed_on)
        raise(passed_on);
    /* With its PID namespace gone this process can start no other, as a leak checker would at exit. */
    _exit(status);
}

bool shell_join(struct lab *lab, const struct arguments *arguments, struct failure *failure)
{
    const char *name = option_value(arguments, OPTION_LAB);

    return (!name || (gate_enter(name, failure) && shell_descend(failure))) && lab_join(lab, failure);
}
