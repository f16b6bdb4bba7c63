#include "base/os/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "base/units.h"

enum { GRACE_US = 100000 };
enum { DEADLINE, GRACE }; /* the alarms */

static volatile struct {
    bool is_started;
    const struct failure *known;
    void (*tell)(const struct failure *failure);
    timer_t deadline_timer, grace_timer;
    int64_t limit_us, deadline_us;
    const char *doing, *litter;
    bool is_abrupt, is_held;
} watchdog;

/* A time of 0 stops the timer. */
static void set_timer(timer_t timer, int flags, int64_t time_us)
{
    if (watchdog.is_started)
        timer_settime(timer, flags,
                      &(struct itimerspec){.it_value = {time_us / SECOND, time_us % SECOND * 1000}}, NULL);
}

static void begin_grace(void)
{
    set_timer(watchdog.grace_timer, 0, GRACE_US);
}

/* A deadline that has passed rings again. */
static void wind_up(void)
{
    set_timer(watchdog.deadline_timer, TIMER_ABSTIME,
              watchdog.deadline_us == NEVER ? 0 : watchdog.deadline_us);
}

/* NOLINTBEGIN(bugprone-signal-handler): nothing here allocates, and the interrupted code is abandoned. */
static void end_if_due(void)
{
    struct failure own;

    if (interrupt_check(&own)) {
        if (monotonic_us() < watchdog.deadline_us)
            return;
        failure_set(&own, STATUS_FAILED, "timed out after %s, while %s; raise --timeout",
                    show_duration(watchdog.limit_us).text, watchdog.doing);
    }

    const struct failure *failure = watchdog.known && watchdog.known->status ? watchdog.known : &own;

    if (watchdog.litter)
        unlink(watchdog.litter);
    watchdog.tell(failure);
    _exit((int)failure->status);
}

static void on_alarm(int number, siginfo_t *details, void *unused)
{
    int error = errno;

    if (watchdog.is_held || (details->si_value.sival_int == DEADLINE && !watchdog.is_abrupt))
        begin_grace();
    else
        end_if_due();
    errno = error;
}
/* NOLINTEND(bugprone-signal-handler) */

static bool create_timer(clockid_t clock, int alarm, volatile timer_t *timer)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN, .sigev_value = {alarm}};

    return timer_create(clock, &event, (timer_t *)timer) == 0;
}

void watchdog_start(const struct failure *known, void (*tell)(const struct failure *failure))
{
    watchdog.known = known;
    watchdog.tell = tell;
    watchdog.deadline_us = NEVER;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    watchdog.is_started = create_timer(CLOCK_MONOTONIC, DEADLINE, &watchdog.deadline_timer) &&
                          create_timer(CLOCK_PROCESS_CPUTIME_ID, GRACE, &watchdog.grace_timer);
    interrupt_notify(begin_grace);
}

void watchdog_set_limit(int64_t limit_us, int64_t deadline_us)
{
    watchdog.deadline_us = NEVER;
    watchdog.limit_us = limit_us;
    watchdog.deadline_us = deadline_us;
    wind_up();
}

void watchdog_lift_limit(void)
{
    watchdog_set_limit(NEVER, NEVER);
}

void watchdog_enter(const char *doing, bool abrupt)
{
    watchdog.doing = doing;
    watchdog.is_abrupt = abrupt;
    if (abrupt)
        wind_up();
}

void watchdog_hold(void)
{
    watchdog.is_held = true;
}

void watchdog_release(void)
{
    watchdog.is_held = false;
}

void watchdog_set_litter(const char *path)
{
    watchdog.litter = path;
}
