#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run/configure.h"
#include "cli/run/network.h"
#include "cli/studio/http/server.h"
#include "views/terminal.h"

static const struct argument opening_example[] = {
    {OPTION_TOPOLOGY, "ring:6"}, {OPTION_DELAY, "10ms"}, {OPTION_LINK, "0-5:delay=200ms"}};

static bool read_limits(struct studio *studio, const struct arguments *arguments, struct failure *failure)
{
    int cores = processor_count();

    studio->runs_at_once[PACE_QUICK] = (int)least(most(4, cores), 32);
    studio->runs_at_once[PACE_LONG] = (int)least(most(2, cores / 2), 16);
    studio->time_limit_us[PACE_QUICK] = 10 * SECOND;
    studio->time_limit_us[PACE_LONG] = 60 * SECOND;
    return option_duration(arguments, OPTION_TIMEOUT, &studio->time_limit_us[PACE_QUICK], failure) &&
           option_duration(arguments, OPTION_TIMEOUT, &studio->time_limit_us[PACE_LONG], failure);
}

static bool read_algorithms(struct studio *studio, const struct arguments *arguments, struct failure *failure)
{
    for (size_t i = 0; i < arguments->words.count; i++) {
        const char *word = arguments->words.at[i];

        if (strpbrk(word, "./") ? !files_add(&studio->files, word, true, failure)
                                : !find_algorithm(word, failure))
            return false;
    }

    const char *first = arguments->words.count ? arguments->words.at[0] : "spanning-tree";

    PUSH(studio->start.words, strpbrk(first, "./") ? first : find_algorithm(first, failure)->name);
    return true;
}

/* The file that an option names, or NULL. */
static const char *file_of(const struct argument *argument)
{
    const char *value = argument->value, *equals = strchr(value, '=');
    const char *setting = equals ? equals + 1 + strspn(equals + 1, " ") : "";

    if (argument->option == OPTION_TOPOLOGY)
        return strcmp(value, "-") == 0 || confinement.has_file(value) ? value : NULL;
    return argument->option == OPTION_SET && *setting == '@' ? setting + 1 : NULL;
}

static bool read_options(struct studio *studio, const struct arguments *arguments, struct failure *failure)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct argument *argument = &arguments->options.at[i];
        const struct option_spec *spec = &option_specs[argument->option];

        if (spec->groups == GROUP_STUDIO || argument->option == OPTION_TIMEOUT)
            continue;
        if (!option_audiences[argument->option])
            return REFUSE(failure, "the studio does not take --%s", spec->name);
        if (file_of(argument) && !files_add(&studio->files, file_of(argument), false, failure))
            return false;
        PUSH(studio->start.options, *argument);
    }

    bool is_bare = !arguments->words.count && !studio->start.options.count;

    for (size_t i = 0; is_bare && i < COUNT_OF(opening_example); i++)
        PUSH(studio->start.options, opening_example[i]);
    return true;
}

/* In a child, since what a process has remarked once, those that it forks keep quiet about. A user's file may
 * not compile yet, which is for the page to show. */
static bool check_start(const struct studio *studio, struct failure *failure)
{
    const char *name = studio->start.words.at[0];

    if (files_find(&studio->files, name, true))
        return true;

    struct failure *shared = shared_allocate(sizeof *shared);
    pid_t child = process_fork(shared);

    if (!child)
        _exit(!configure_run(&(struct setup){0}, find_algorithm(name, shared), &studio->start, shared));

    bool is_valid = child > 0 && process_wait(child) == 0;

    if (!is_valid && !shared->status)
        failure_set(shared, STATUS_FAILED, "the process that read the options died");
    if (!is_valid)
        *failure = *shared;
    shared_free(shared, sizeof *shared);
    return is_valid;
}

/* In a session of its own, so that Ctrl-C spares the browser. */
static void open_browser(const struct door *door)
{
    char *words[] = {"xdg-open", door_url(door), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawnp(NULL, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    free(words[1]);
}

int command_studio(const struct arguments *arguments, struct failure *failure)
{
    const char *host = option_value(arguments, OPTION_SERVE);
    struct studio studio = {.is_shared = host};
    struct server server = {.site.jobs.studio = &studio};
    int64_t port = 0;

    /* A request without a topology means the algorithm's own, and never a lab's. */
    unsetenv(LAB_VARIABLE);

    bool ready = option_integer(arguments, OPTION_PORT, 0, UINT16_MAX, &port, failure) &&
                 read_limits(&studio, arguments, failure) && read_algorithms(&studio, arguments, failure) &&
                 read_options(&studio, arguments, failure) && check_start(&studio, failure) &&
                 door_open(&server.site.door, host, (int)port, failure) && server_start(&server, failure);

    if (ready) {
        door_print_urls(&server.site.door, stdout);
        fflush(stdout);
        remark("open that address in a browser; Ctrl-C ends the studio");
        if (!option_value(arguments, OPTION_NO_BROWSER))
            open_browser(&server.site.door);
        server_run(&server);
    }
    files_free(&studio.files);
    children_reap(true);
    arguments_free(&studio.start);
    return ready ? STATUS_OK : (int)failure->status;
}
