#include "base/interrupt.h"

#include <signal.h>
#include <string.h>

static volatile sig_atomic_t caught;

static void on_signal(int number)
{
    caught = number;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

bool interrupt_check(struct failure *failure)
{
    if (caught == SIGINT)
        return FAIL(failure, "interrupted by Ctrl-C");
    return !caught || FAIL(failure, "interrupted by SIG%s", sigabbrev_np(caught));
}
