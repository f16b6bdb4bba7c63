#include "cli/plugin/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/plugin/calls.h"
#include "cli/plugin/checks.h"
#include "cli/plugin/compile.h"
#include "drivers/guard.h"
#include "views/terminal.h"

struct plugin {
    char *path;
    struct object object;
    struct guarded_algorithm guarded;
    const char *impurity;
    struct arena arena;
};

static VECTOR(struct plugin *) plugins;
static char precompiled[32]; /* the path of an object, or empty */

static struct plugin *plugin_of(const struct asynet_algorithm *algorithm)
{
    for (size_t i = 0; i < plugins.count; i++)
        if (&plugins.at[i]->guarded.algorithm == algorithm)
            return plugins.at[i];
    return NULL;
}

static void *open_object(const char *object, const char *path, struct failure *failure)
{
    guard_install(plugin_check_globals);

    void *handle = guard_load(object);
    const char *error = handle ? NULL : dlerror();

    if (error)
        failure_set(failure, STATUS_BAD_INPUT, "cannot load %s: %s", path,
                    strstr(error, ": ") ? strstr(error, ": ") + 2 : error);
    return handle;
}

static void *compile_and_open(const char *path, struct failure *failure)
{
    if (*precompiled)
        return open_object(precompiled, path, failure);

    struct build build = {0};
    void *handle = build_object(&build, path, failure) ? open_object(build.object, path, failure) : NULL;

    build_remove(&build);
    return handle;
}

bool plugin_precompile(const char *path, int descriptor, struct failure *failure)
{
    const char *ending = strrchr(path, '.');

    if (!ending || strcmp(ending, ".c") != 0)
        return true;
    if (access(path, R_OK) != 0)
        return REFUSE(failure, "cannot read %s: %s", path, strerror(errno));

    struct build build = {0};
    char *operand = format_text("%s%s", *path == '-' || *path == '@' ? "./" : "", path);
    bool built = build_object(&build, operand, failure) && build_copy(&build, descriptor, failure);

    build_remove(&build);
    free(operand);
    return built;
}

void plugin_use_precompiled(int descriptor)
{
    snprintf(precompiled, sizeof precompiled, "/proc/self/fd/%d", descriptor);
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

static const struct asynet_algorithm *adopt(void *handle, const struct asynet_algorithm *algorithm,
                                            char *absolute, const char *path)
{
    struct plugin *plugin = allocate(1, sizeof *plugin);

    PUSH(plugins, plugin);
    plugin->path = absolute;
    object_survey(&plugin->object, handle);
    guard_watch_code(plugin->object.code.start, plugin->object.code.size);
    calls_intercept(&plugin->object);
    guard_checks(&plugin->guarded, algorithm, &plugin->object, &plugin->arena);
    object_accept_globals(&plugin->object);
    plugin->impurity = calls_find_impurity(&plugin->object, &plugin->arena);
    if (plugin->impurity) {
        guard_divert_output();
        remark("%s %s, so no search of it is a proof", path, plugin->impurity);
    }
    return &plugin->guarded.algorithm;
}

const struct asynet_algorithm *plugin_load(const char *path, struct failure *failure)
{
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    char *absolute = realpath(path, NULL);
    const struct asynet_algorithm *algorithm = NULL;
    void *handle = NULL;

    for (size_t i = 0; absolute && i < plugins.count; i++)
        if (strcmp(plugins.at[i]->path, absolute) == 0) {
            free(absolute);
            return &plugins.at[i]->guarded.algorithm;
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
    return adopt(handle, algorithm, absolute, path);
}

const char *plugin_path(const struct asynet_algorithm *algorithm)
{
    const struct plugin *plugin = plugin_of(algorithm);

    return plugin ? plugin->path : NULL;
}

const char *plugin_impurity(const struct asynet_algorithm *algorithm)
{
    const struct plugin *plugin = plugin_of(algorithm);

    return plugin ? plugin->impurity : NULL;
}

bool plugin_calls(const struct asynet_algorithm *algorithm, const char *function)
{
    const struct plugin *plugin = plugin_of(algorithm);

    for (size_t i = 0; plugin && i < plugin->object.imports.count; i++)
        if (strcmp(plugin->object.imports.at[i].name, function) == 0)
            return true;
    return false;
}

bool plugin_check_globals(const struct asynet_algorithm *algorithm, struct failure *failure)
{
    const struct plugin *plugin = plugin_of(algorithm);

    return !plugin || guarded_check_globals(&plugin->guarded, failure);
}
