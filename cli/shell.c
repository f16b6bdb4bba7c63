#include "cli/shell.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/terminal.h"

int shell_become(char **command)
{
    enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };
    char *shell[] = {getenv("SHELL") ? getenv("SHELL") : "/bin/sh", NULL};
    char *program = realpath("/proc/self/exe", NULL);
    const char *path = getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin",
               *folder = program ? dirname(program) : "";
    char *longer = format_text("%s:%s", folder, path);

    if (!strstr(path, folder))
        setenv("PATH", longer, true);
    free(longer);
    free(program);
    command = command && *command ? command : shell;
    signal(SIGINT, SIG_DFL);
    execvp(command[0], command);

    int error = errno;

    remark("cannot run %s: %s", command[0], strerror(error));
    return error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
}
