#include "base/os/interrupt.h"

#include <signal.h>
#include <string.h>

static volatile sig_atomic_t caught;
static void (*listener)(void);

static void on_signal(int number)
{
    caught = number;
    if (listener)
        listener();
}

/* A read that waits, as for standard input, is not restarted. Under nohup, SIGHUP stays ignored. */
static void handle_with(void (*handler)(int number))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND}, hangup;

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

void interrupt_catch(void)
{
    handle_with(on_signal);
}

void interrupt_notify(void (*in_handler)(void))
{
    listener = in_handler;
}

void interrupt_release(void)
{
    handle_with(SIG_DFL);
    if (caught)
        raise(caught);
}

bool interrupt_check(struct failure *failure)
{
    if (caught == SIGINT)
        return FAIL(failure, "interrupted by Ctrl-C");
    return !caught || FAIL(failure, "interrupted by SIG%s", sigabbrev_np(caught));
}
