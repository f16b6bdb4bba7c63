#include "cli/plugin/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/files.h"
#include "cli/plugin/calls.h"
#include "cli/plugin/checks.h"
#include "cli/plugin/compile.h"
#include "cli/run/problems.h"
#include "drivers/guard.h"
#include "drivers/python/python.h"
#include "views/terminal.h"

struct plugin {
    char *path;
    const struct asynet_algorithm *algorithm;
    bool is_python, holds_only_checks, reads_weights;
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
        if (plugins.at[i]->algorithm == algorithm)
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

static void adopt(struct plugin *plugin, void *handle, const struct asynet_algorithm *algorithm)
{
    plugin->algorithm = &plugin->guarded.algorithm;
    object_survey(&plugin->object, handle);
    guard_watch_code(plugin->object.code.start, plugin->object.code.size);
    calls_intercept(&plugin->object);
    guard_checks(&plugin->guarded, algorithm, &plugin->object, &plugin->arena);
    object_accept_globals(&plugin->object);
    plugin->impurity = calls_find_impurity(&plugin->object, &plugin->arena);
    if (plugin->impurity)
        guard_divert_output();
}

static bool load_c(struct plugin *plugin, const char *path, struct failure *failure)
{
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    void *handle = NULL;

    if (strcmp(ending, ".c") == 0)
        handle = compile_and_open(*path == '-' || *path == '@' ? plugin->path : path, failure);
    else if (strcmp(ending, ".so") == 0)
        handle = open_object(plugin->path, path, failure);
    else
        failure_set(failure, STATUS_BAD_INPUT,
                    "%s is no .py, .c or .so file; a program in another language runs with --exec", path);

    const struct asynet_algorithm *algorithm = handle ? find_in(handle, path, failure) : NULL;

    if (algorithm)
        adopt(plugin, handle, algorithm);
    return algorithm;
}

char *plugin_python_package(void)
{
    return find_near_program("python/asynet", ASYNET_PYTHON_FROM_BIN "/asynet", "host/__main__.py");
}

static bool load_python(struct plugin *plugin, const char *path, struct failure *failure)
{
    char *package = plugin_python_package();

    if (!package)
        return FAIL(
            failure,
            "cannot find asynet's Python package near this program; install both with `cmake --install`");

    const struct python_file *file =
        python_load((struct python_request){package, plugin->path, path,
                                            plugin->holds_only_checks ? NULL : standard_problems},
                    failure);

    free(package);
    if (!file)
        return false;
    guard_install(plugin_check_globals);
    plugin->algorithm = &file->algorithm;
    plugin->impurity = file->impurity;
    plugin->reads_weights = file->reads_weights;
    return true;
}

static bool is_python(const char *path)
{
    return strrchr(path, '.') && strcmp(strrchr(path, '.'), ".py") == 0;
}

static const struct plugin *load(const char *path, bool holds_only_checks, struct failure *failure)
{
    char *absolute = realpath(path, NULL);

    if (!absolute || access(absolute, R_OK) != 0) {
        failure_set(failure, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
        free(absolute);
        return NULL;
    }
    for (size_t i = 0; i < plugins.count; i++)
        if (strcmp(plugins.at[i]->path, absolute) == 0 &&
            plugins.at[i]->holds_only_checks == holds_only_checks) {
            free(absolute);
            return plugins.at[i];
        }

    struct plugin *plugin = allocate(1, sizeof *plugin);

    *plugin = (struct plugin){absolute, .is_python = is_python(path), .holds_only_checks = holds_only_checks};
    if (!(plugin->is_python ? load_python : load_c)(plugin, path, failure)) {
        free(absolute);
        free(plugin);
        return NULL;
    }
    PUSH(plugins, plugin);
    if (plugin->impurity)
        remark("%s %s, so no search of it is a proof", path, plugin->impurity);
    return plugin;
}

const struct asynet_algorithm *plugin_load(const char *path, struct failure *failure)
{
    const struct plugin *plugin = load(path, false, failure);

    return plugin ? plugin->algorithm : NULL;
}

void plugin_prepare_setup(struct setup *setup, const struct asynet_algorithm *algorithm)
{
    const struct plugin *plugin = plugin_of(algorithm);

    setup->source = plugin ? plugin->path : NULL;
    setup->weighted |= plugin_reads_weights(algorithm);
    if (plugin && plugin->is_python)
        setup->program = &python_program;
}

bool plugin_add_checks(struct setup *setup, const char *path, struct failure *failure)
{
    if (!is_python(path))
        return REFUSE(failure, "%s is no .py file, and checks are written in Python", path);

    const struct plugin *plugin = load(path, true, failure);

    if (!plugin)
        return false;
    setup->marking.file = (struct file_of_checks){plugin->path, &plugin->algorithm->checks};
    setup->weighted |= plugin->reads_weights;
    return true;
}

const char *plugin_impurity(struct setup *setup)
{
    for (size_t i = 0; i < plugins.count; i++) {
        const struct plugin *plugin = plugins.at[i];

        if (plugin->impurity && (plugin->algorithm == setup->algorithm ||
                                 &plugin->algorithm->checks == setup->marking.file.checks))
            return arena_format(&setup->arena, "the file %s%s", plugin->holds_only_checks ? "of checks " : "",
                                plugin->impurity);
    }
    return NULL;
}

bool plugin_calls(const struct asynet_algorithm *algorithm, const char *function)
{
    const struct plugin *plugin = plugin_of(algorithm);

    for (size_t i = 0; plugin && i < plugin->object.imports.count; i++)
        if (strcmp(plugin->object.imports.at[i].name, function) == 0)
            return true;
    return false;
}

bool plugin_reads_weights(const struct asynet_algorithm *algorithm)
{
    static const char *const functions[] = {"asynet_weight", "asynet_link_key", "asynet_distances",
                                            "asynet_minimum"};

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (plugin_calls(algorithm, functions[i]))
            return true;
    return plugin_of(algorithm) && plugin_of(algorithm)->reads_weights;
}

bool plugin_check_globals(const struct asynet_algorithm *algorithm, struct failure *failure)
{
    const struct plugin *plugin = plugin_of(algorithm);

    return !plugin || plugin->is_python || guarded_check_globals(&plugin->guarded, failure);
}
