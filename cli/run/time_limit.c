#include "cli/run/time_limit.h"

#include "base/os/watchdog.h"
#include "drivers/guard.h"
#include "engine/node/program.h"
#include "engine/supervisor.h"

enum { LEAST_PREPARATION_US = 300000 }; /* so that a small run gets to say where it stood */

/* The guard goes first, as it can name the handler or the check that is stuck. */
static void set_limit(int64_t timeout_us, int64_t deadline_us, bool is_guarded)
{
    enum { HEAD_START_US = GUARD_GRACE_US + 50000 };

    watchdog_set_limit(timeout_us, deadline_us + (is_guarded && deadline_us != NEVER ? HEAD_START_US : 0));
}

int64_t time_limit_prepare(const char *doing, int64_t timeout_us, bool is_guarded)
{
    int64_t began_us = monotonic_us();

    watchdog_enter(doing, !is_guarded);
    set_limit(timeout_us, began_us + most(timeout_us, LEAST_PREPARATION_US), is_guarded);
    return began_us;
}

bool time_limit_read(struct time_limit *limit, const struct arguments *arguments, bool is_guarded,
                     struct failure *failure)
{
    *limit = (struct time_limit){.timeout_us = NEVER};
    if (!option_duration(arguments, OPTION_TIMEOUT, &limit->timeout_us, failure))
        return false;
    if (limit->timeout_us != NEVER)
        limit->began_us = time_limit_prepare("preparing the network", limit->timeout_us, is_guarded);
    return true;
}

bool time_limit_begin(struct setup *setup, const struct asynet_algorithm *algorithm,
                      const struct arguments *arguments, struct failure *failure)
{
    bool is_guarded = !is_built_in(algorithm) || option_value(arguments, OPTION_CHECKS);
    struct time_limit limit;

    if (!time_limit_read(&limit, arguments, is_guarded, failure))
        return false;
    setup->began_us = limit.began_us;
    return true;
}

void time_limit_follow(const struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;

    watchdog_enter("running", false);
    set_limit(setup->timeout_us, run->wall_deadline_us, runs_users_code(setup));
}

/* --watch goes at the pace that was asked for. */
void time_limit_cover_files(const struct arguments *arguments)
{
    if (!option_value(arguments, OPTION_TIMEOUT) || option_value(arguments, OPTION_WATCH))
        watchdog_lift_limit();
    watchdog_enter("writing the results", true);
}
