#include "base/os/processes.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/interrupt.h"

pid_t process_fork(struct failure *failure)
{
    pid_t parent = getpid();

    fflush(NULL);

    pid_t child = fork();

    if (child < 0)
        failure_set(failure, STATUS_FAILED, "cannot start another process: %s; see `ulimit -u`",
                    strerror(errno));
    if (child)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A parent outside the child's PID namespace has the id 0. */
    if (getppid() != parent && getppid() != 0)
        _exit(STATUS_FAILED);
    interrupt_release();
    signal(SIGINT, SIG_IGN);
    return 0;
}

int process_wait(pid_t child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

int process_wait_or_end(pid_t child)
{
    int status = 0;

    while (interrupt_check(&(struct failure){0}))
        if (waitpid(child, &status, 0) >= 0 || errno != EINTR)
            return status;
    kill(child, SIGTERM);
    return process_wait(child);
}

void processes_end(pid_t *children, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (children[i] > 0)
            kill(children[i], SIGKILL);
    for (size_t i = 0; i < count; i++) {
        if (children[i] > 0)
            process_wait(children[i]);
        children[i] = 0;
    }
}

struct shown process_fate(int wait_status)
{
    const char *name = WIFEXITED(wait_status) ? NULL : sigabbrev_np(WTERMSIG(wait_status));
    struct shown shown;

    if (name)
        snprintf(shown.text, sizeof shown.text, "was killed by SIG%s", name);
    else
        snprintf(shown.text, sizeof shown.text, "exited with status %d", process_exit_status(wait_status));
    return shown;
}

int process_exit_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

int processor_count(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool reserve_descriptors(size_t count, struct failure *failure)
{
    enum { OTHERS = 64 };
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= count + OTHERS)
        return true;
    limit.rlim_cur = count + OTHERS;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           FAIL(failure, "this needs %zu open files, and the limit is %zu; raise `ulimit -Hn`",
                count + OTHERS, (size_t)limit.rlim_max);
}

void reserve_stack(size_t bytes)
{
    struct rlimit limit;

    getrlimit(RLIMIT_STACK, &limit);
    if (limit.rlim_cur >= bytes)
        return;
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_STACK, &limit);
}

bool check_memory(double bytes, struct failure *failure)
{
    double available = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;

    if (getrlimit(RLIMIT_AS, &limit) == 0 && (double)limit.rlim_cur < available)
        available = (double)limit.rlim_cur;
    return bytes <= available || FAIL(failure, "this needs at least %.1f GB of memory, and there are %.1f",
                                      bytes / 1e9, available / 1e9);
}

double peak_memory(void)
{
    struct rusage usage;

    return getrusage(RUSAGE_SELF, &usage) == 0 ? 1024 * (double)usage.ru_maxrss : 0;
}

void *shared_allocate(size_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED)
        out_of_memory();
    return memory;
}

void shared_free(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size);
}
