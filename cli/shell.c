#include "cli/shell.h"

#include <errno.h>
#include <libgen.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

int shell_become(const char *host, char **command)
{
    enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };
    char *chosen = getenv("SHELL"), *shell[] = {chosen ? chosen : "/bin/sh", NULL};

    if (unshare(CLONE_NEWUTS) < 0 || sethostname(host, strlen(host)) < 0)
        remark("cannot name this host %s: %s", host, strerror(errno));
    put_this_program_on_the_path();
    command = command && *command ? command : shell;
    signal(SIGINT, SIG_DFL);
    execvp(command[0], command);

    int error = errno;

    remark("cannot run %s: %s", command[0], strerror(error));
    return error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
}
