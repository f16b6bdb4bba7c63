#include "cli/pipe.h"
#include "base/os/watchdog.h"

#include <unistd.h>

#include "cli/commands.h"
#include "cli/run/network.h"
#include "views/terminal.h"

static bool read_address(const struct arguments *arguments, struct pipe_options *options,
                         struct failure *failure)
{
    const char *listen = option_value(arguments, OPTION_LISTEN);

    if (arguments->words.count != !listen)
        return REFUSE(
            failure,
            "write `asynet pipe --listen PORT` at one end, and `asynet pipe HOST:PORT` at the other");
    if (listen)
        return address_parse(&options->local, listen, failure) &&
               (address_is_loopback(&options->local) || options->connection.seal ||
                option_value(arguments, OPTION_INSECURE) ||
                REFUSE(
                    failure,
                    "anyone who can reach %s could read and write this pipe; add --key-file, or --insecure",
                    listen));
    options->connection.has_peer = address_parse(&options->connection.peer, arguments->words.at[0], failure);
    options->local = address_facing(&options->connection.peer);
    return options->connection.has_peer;
}

int command_pipe(const struct arguments *arguments, struct failure *failure)
{
    const char *key = option_value(arguments, OPTION_KEY_FILE);
    struct seal seal;
    struct link_patch shaping = {0};
    struct pipe_options options = {.connection.seal = key ? &seal : NULL,
                                   .timeout_us = 60 * SECOND,
                                   .prints_counts = option_value(arguments, OPTION_STATS),
                                   .waits_for_ever = option_value(arguments, OPTION_LISTEN) &&
                                                     !option_value(arguments, OPTION_TIMEOUT)};

    if (!read_address(arguments, &options, failure) ||
        (key && !seal_load(&seal, key, failure) && !blame_option(OPTION_KEY_FILE, key, failure)) ||
        !read_link_options(arguments, true, &shaping, failure) ||
        !read_seed(arguments, &options.connection.seed, failure) ||
        !option_duration(arguments, OPTION_TIMEOUT, &options.timeout_us, failure))
        return (int)failure->status;
    options.connection.shaping = shaping.model;
    watchdog_hold(); /* after a signal it still passes on what has arrived */
    if (!pipe_run(&options, failure))
        _exit((int)report_failure(failure));
    return STATUS_OK;
}
