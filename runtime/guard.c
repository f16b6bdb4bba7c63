#include "runtime/guard.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>

enum {
    TICK_US = 500000,
    PATIENT_TICKS = 4
}; /* of processor time, so a debugger or a busy machine is no cause */

struct host *volatile guarded_host;
volatile uint64_t guarded_steps;
static bool installed;

/* NOLINTBEGIN(bugprone-signal-handler): the handler that was interrupted is abandoned, and the run ends. */
static void on_crash(int number)
{
    if (guarded_host)
        host_abort(guarded_host->nodes, "its handler crashed: %s", sigdescr_np(number));
    signal(number, SIG_DFL);
    raise(number);
}

/* A loop that calls the runtime is stopped there, where no allocation is half done. */
static void on_tick(int number)
{
    static uint64_t last_step;
    static int ticks;

    ticks = guarded_host && guarded_steps == last_step ? ticks + 1 : 0;
    last_step = guarded_steps;
    if (ticks == PATIENT_TICKS)
        guarded_host->overdue = true;
    if (ticks > PATIENT_TICKS)
        host_abort_loop(guarded_host->nodes);
}
/* NOLINTEND(bugprone-signal-handler) */

void guard_install(void)
{
    static char stack[1 << 17]; /* as the handler may have used up its own */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
    stack_t present;

    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    action.sa_handler = on_tick;
    sigaction(SIGVTALRM, &action, NULL);
    installed = true;
    guard_resume();
}

void guard_resume(void)
{
    if (installed)
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}
