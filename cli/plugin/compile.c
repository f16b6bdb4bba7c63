#include "cli/plugin/compile.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/files.h"
#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "cli/plugin/plugin.h"

char *plugin_include_folder(void)
{
    return find_near_program("include", ASYNET_INCLUDE_FROM_BIN, "asynet/asynet.h");
}

const char *plugin_compiler(void)
{
    const char *chosen = getenv("CC");

    return chosen && *chosen ? chosen : "cc";
}

/* CC and CFLAGS may hold several words, so the shell splits them. The paths go in as its arguments. */
static bool compile(const struct build *build, const char *path, struct failure *failure)
{
    enum { NOT_FOUND = 127 };
    char *include = plugin_include_folder();
    int status = 0;

    if (!include)
        return FAIL(failure,
                    "cannot find <asynet/asynet.h> near this program; install both with `cmake --install`");

    pid_t child = process_fork(failure);

    if (!child) {
        signal(SIGINT, SIG_DFL);
        setenv("TMPDIR", build->folder, true); /* for the compiler's own files */
        execl(
            "/bin/sh", "sh", "-c",
            "exec ${CC:-cc} -std=gnu17 -g -O0 -Wall -Werror=implicit-function-declaration -fPIC -shared -Wl,-Bsymbolic $CFLAGS -I\"$1\" -o \"$2\" \"$3\" -lm >&2",
            "sh", include, build->object, path, NULL);
        _exit(NOT_FOUND);
    }
    free(include);
    status = child > 0 ? process_wait_or_end(child) : 0;
    if (child < 0 || !interrupt_check(failure))
        return false;
    if (process_exit_status(status) == NOT_FOUND)
        return FAIL(failure, "there is no C compiler `%s`; install gcc, or set CC", plugin_compiler());
    return status == 0 || REFUSE(failure, "%s does not compile", path);
}

/* In a session of its own it outlives a signal to the whole job. It tries twice, since a part of the compiler
 * may still be writing. */
static bool start_cleaner(struct build *build, struct failure *failure)
{
    char *words[] = {"sh",
                     "-c",
                     "exec >/dev/null 2>&1; read -r _; rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }",
                     "sh",
                     build->folder,
                     NULL};
    char *environment[] = {"PATH=/usr/bin:/bin", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL(failure, "cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    int error = posix_spawn(&build->cleaner, "/bin/sh", &actions, &attributes, words, environment);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(ends[0]);
    build->lifeline = ends[1];
    return !error || FAIL(failure, "cannot start another process: %s; see `ulimit -u`", strerror(error));
}

bool build_object(struct build *build, const char *path, struct failure *failure)
{
    const char *temporary = getenv("TMPDIR");

    build->folder = format_text("%s/asynet-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(build->folder))
        return FAIL(failure, "cannot make a temporary folder: %s", strerror(errno));
    build->object = format_text("%s/algorithm.so", build->folder);
    return start_cleaner(build, failure) && compile(build, path, failure);
}

bool build_copy(const struct build *build, int descriptor, struct failure *failure)
{
    size_t size;
    char *bytes = file_read(build->object, INT32_MAX, &size, failure);
    bool copied = bytes && (write(descriptor, bytes, size) == (ssize_t)size ||
                            FAIL(failure, "cannot keep what was compiled: %s", strerror(errno)));

    free(bytes);
    return copied;
}

void build_remove(struct build *build)
{
    if (build->lifeline)
        close(build->lifeline);
    if (build->cleaner)
        process_wait(build->cleaner);
    else if (build->object)
        rmdir(build->folder);
    free(build->object);
    free(build->folder);
}
