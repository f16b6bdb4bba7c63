#include "drivers/explore/workers.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "drivers/guard.h"

int workers_start(struct workers *workers, int count, void (*work)(void *context, int number), void *context)
{
    for (int i = 0; i < count; i++) {
        pid_t child = process_fork(&(struct failure){0});

        if (!child) {
            int number = (int)workers->running.count + 1;

            workers->running.count = 0;
            guard_resume();
            work(context, number);
            _exit(0);
        }
        if (child > 0)
            PUSH(workers->running, child);
    }
    return (int)workers->running.count;
}

bool workers_are_well(struct workers *workers)
{
    for (size_t i = 0; i < workers->running.count && !workers->lost_status; i++)
        if (workers->running.at[i] && waitpid(workers->running.at[i], &workers->lost_status, WNOHANG) > 0)
            workers->running.at[i] = 0;
    return !workers->lost_status;
}

bool workers_finish(struct workers *workers, struct failure *failure)
{
    for (size_t i = 0; i < workers->running.count && !workers->lost_status; i++)
        if (workers->running.at[i]) {
            workers->lost_status = process_wait(workers->running.at[i]);
            workers->running.at[i] = 0;
        }
    processes_end(workers->running.at, workers->running.count);
    free(workers->running.at);
    workers->running = (__typeof__(workers->running)){0};
    return interrupt_check(failure) &&
           (!workers->lost_status ||
            FAIL(failure, "a worker %s, and its share of the search is lost; --jobs 1 needs none",
                 process_fate(workers->lost_status).text));
}
