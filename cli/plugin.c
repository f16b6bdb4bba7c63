#include "cli/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <unistd.h>
#include <xxhash.h>

#include "base/interrupt.h"
#include "base/processes.h"
#include "runtime/guard.h"

struct plugin {
    char *path;
    const struct asynet_algorithm *algorithm;
    uint64_t globals; /* a hash of its writable memory, as it was loaded */
};

static VECTOR(struct plugin) plugins;

char *plugin_include_folder(void)
{
    static const char *const places[] = {"include",
                                         ASYNET_INCLUDE_FROM_BIN}; /* in a build folder, and installed */
    char *program = realpath("/proc/self/exe", NULL), *found = NULL;
    const char *folder = program ? dirname(program) : NULL;

    for (size_t i = 0; folder && !found && i < COUNT_OF(places); i++) {
        char *header = format_text("%s/%s/asynet/asynet.h", folder, places[i]);

        found = access(header, R_OK) == 0 ? format_text("%s/%s", folder, places[i]) : NULL;
        free(header);
    }
    free(program);
    return found;
}

const char *plugin_compiler(void)
{
    const char *chosen = getenv("CC");

    return chosen && *chosen ? chosen : "cc";
}

/* CC and CFLAGS may hold several words, so the shell splits them. The paths go in as its arguments. */
static bool compile(const char *path, const char *object, struct failure *failure)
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
        execl(
            "/bin/sh", "sh", "-c",
            "exec ${CC:-cc} -std=gnu17 -g -O0 -Wall -Werror=implicit-function-declaration -fPIC -shared -Wl,-Bsymbolic $CFLAGS -I\"$1\" -o \"$2\" \"$3\" -lm >&2",
            "sh", include, object, path, NULL);
        _exit(NOT_FOUND);
    }
    free(include);
    status = child > 0 ? process_wait(child) : 0;
    if (child < 0 || !interrupt_check(failure))
        return false;
    if (process_exit_status(status) == NOT_FOUND)
        return FAIL(failure, "there is no C compiler `%s`; install gcc, or set CC", plugin_compiler());
    return status == 0 || REFUSE(failure, "%s does not compile", path);
}

static void *open_object(const char *object, const char *path, struct failure *failure)
{
    void *handle = dlopen(object, RTLD_NOW);
    const char *error = handle ? NULL : dlerror();

    if (error)
        failure_set(failure, STATUS_BAD_INPUT, "cannot load %s: %s", path,
                    strstr(error, ": ") ? strstr(error, ": ") + 2 : error);
    return handle;
}

static void *compile_and_open(const char *path, struct failure *failure)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = format_text("%s/asynet-XXXXXX", temporary ? temporary : "/tmp");
    bool made = mkdtemp(folder) || FAIL(failure, "cannot make a temporary folder: %s", strerror(errno));
    char *object = format_text("%s/algorithm.so", folder);
    void *handle = made && compile(path, object, failure) ? open_object(object, path, failure) : NULL;

    unlink(object);
    rmdir(folder);
    free(object);
    free(folder);
    return handle;
}

static const struct asynet_algorithm *find_in(void *handle, const char *path, struct failure *failure)
{
    const int *interface = dlsym(handle, "asynet_interface");
    const struct asynet_algorithm *algorithm = dlsym(handle, "asynet_algorithm");

    if (!interface || !algorithm)
        failure_set(
            failure, STATUS_BAD_INPUT,
            "%s must include <asynet/asynet.h> and define `const struct asynet_algorithm asynet_algorithm`; `asynet new NAME` writes an example",
            path);
    else if (*interface != ASYNET_INTERFACE)
        failure_set(
            failure, STATUS_BAD_INPUT,
            "%s was built for version %d of the interface, and this program has version %d; build it again",
            path, *interface, ASYNET_INTERFACE);
    else if (!algorithm->name)
        failure_set(failure, STATUS_BAD_INPUT, "%s: the algorithm needs a .name", path);
    else
        return algorithm;
    return NULL;
}

struct survey {
    const void *member; /* of the object in question */
    uint64_t hash;
};

static int hash_writable(struct dl_phdr_info *object, size_t size, void *context)
{
    struct survey *survey = context;
    bool holds = false;

    for (int pass = 0; pass < 2; pass++)
        for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
             part++) {
            uintptr_t offset = (uintptr_t)survey->member - (object->dlpi_addr + part->p_vaddr);

            holds |= part->p_type == PT_LOAD && offset < part->p_memsz;
            if (pass && holds && part->p_type == PT_LOAD && part->p_flags & PF_W)
                survey->hash += XXH3_64bits((const char *)survey->member - (ptrdiff_t)offset, part->p_memsz);
        }
    return holds;
}

static uint64_t hash_globals(const struct asynet_algorithm *algorithm)
{
    struct survey survey = {algorithm};

    dl_iterate_phdr(hash_writable, &survey);
    return survey.hash;
}

bool plugin_check_globals(const struct asynet_algorithm *algorithm, struct failure *failure)
{
    for (size_t i = 0; i < plugins.count; i++)
        if (plugins.at[i].algorithm == algorithm && plugins.at[i].globals != hash_globals(algorithm))
            return FAIL(
                failure,
                "%s wrote to a global or static variable; a node must keep all that it remembers in its declared state",
                algorithm->name);
    return true;
}

const struct asynet_algorithm *plugin_load(const char *path, struct failure *failure)
{
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    char *absolute = realpath(path, NULL);
    const struct asynet_algorithm *algorithm = NULL;
    void *handle = NULL;

    for (size_t i = 0; absolute && i < plugins.count; i++)
        if (strcmp(plugins.at[i].path, absolute) == 0) {
            free(absolute);
            return plugins.at[i].algorithm;
        }
    if (!absolute)
        failure_set(failure, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (strcmp(ending, ".c") == 0)
        handle = compile_and_open(*path == '-' || *path == '@' ? absolute : path, failure);
    else if (strcmp(ending, ".so") == 0)
        handle = open_object(absolute, path, failure);
    else
        failure_set(failure, STATUS_BAD_INPUT,
                    "%s is no .c or .so file; a program in another language runs with --exec", path);
    if (!handle || !(algorithm = find_in(handle, path, failure))) {
        free(absolute);
        return NULL;
    }
    PUSH(plugins, (struct plugin){absolute, algorithm, hash_globals(algorithm)});
    guard_install();
    return algorithm;
}

const char *plugin_path(const struct asynet_algorithm *algorithm)
{
    for (size_t i = 0; i < plugins.count; i++)
        if (plugins.at[i].algorithm == algorithm)
            return plugins.at[i].path;
    return NULL;
}
