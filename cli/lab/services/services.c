#include "cli/lab/services/services.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/processes.h"
#include "cli/lab/shell.h"
#include "netns/lab/host.h"
#include "netns/namespaces.h"
#include "views/terminal.h"

#define FOR_EACH_SERVICE(service, services)                                                         \
    for (struct service * (service) = (services)->plan->services.at;                                \
         (service) && (service) < (services)->plan->services.at + (services)->plan->services.count; \
         (service)++)

static struct piped_log *log_of(const struct services *services, const struct service *service)
{
    return &services->logs[service - services->plan->services.at];
}

pid_t services_spawn(const struct lab *lab, int32_t node, int uts, const char *command, int log,
                     struct failure *failure)
{
    pid_t process = process_fork(failure);

    if (process)
        return process;
    setsid();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    namespaces_pass_on_rights();
    _exit(shell_become(lab, node, uts, (char *[]){"/bin/sh", "-c", (char *)command, NULL}));
}

bool services_start(struct services *services, int32_t node, struct failure *failure)
{
    FOR_EACH_SERVICE (service, services) {
        if (service->node != node)
            continue;

        pid_t process = services_spawn(&services->plan->lab, node, services->uts[node], service->command,
                                       log_of(services, service)->writer, failure);

        if (process < 0)
            return false;
        service->process = process;
    }
    return true;
}

/* The keeper makes each namespace by entering it, and leaves it for another. */
static bool make_uts(int *uts, struct failure *failure)
{
    return (unshare(CLONE_NEWUTS) == 0 && (*uts = open("/proc/self/ns/uts", O_RDONLY | O_CLOEXEC)) >= 0 &&
            unshare(CLONE_NEWUTS) == 0) ||
           FAIL(failure, "cannot make a UTS namespace for the services: %s", strerror(errno));
}

bool services_open(struct services *services, struct plan *plan, uv_loop_t *loop, struct failure *failure)
{
    services->plan = plan;
    services->logs = allocate(plan->services.count, sizeof *services->logs);
    if (plan->services.count && !host_make_folders(&plan->lab, failure))
        return false;
    FOR_EACH_SERVICE (service, services) {
        *log_of(services, service) = (struct piped_log){service->log.path, service->log.file, failure};
        if (!piped_log_open(log_of(services, service), loop))
            return false;
    }
    for (int32_t node = 0; node < plan->lab.topology.node_count; node++)
        if (plan->has_service[node] &&
            !(make_uts(&services->uts[node], failure) && services_start(services, node, failure)))
            return false;
    return true;
}

/* True if there were any. A process's folder in /proc names it even where that shows the host's numbers. */
static bool signal_descendants(int uts, int signal)
{
    struct stat wanted, found;
    DIR *processes = fstat(uts, &wanted) == 0 ? opendir("/proc") : NULL;
    bool any = false;

    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        int process = openat(dirfd(processes), entry->d_name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

        if (process < 0)
            continue;
        if (fstatat(process, "ns/uts", &found, 0) == 0 && found.st_ino == wanted.st_ino)
            any |= syscall(SYS_pidfd_send_signal, process, signal, NULL, 0) == 0;
        close(process);
    }
    closedir(processes);
    return any;
}

/* One that has only just been forked has neither its group nor its namespace yet. */
static bool signal_node(const struct services *services, int32_t node, int signal)
{
    FOR_EACH_SERVICE (service, services)
        if (service->node == node && service->process) {
            kill(service->process, signal);
            kill(-service->process, signal);
        }
    return signal_descendants(services->uts[node], signal);
}

void services_kill(struct services *services, int32_t node)
{
    /* Stopped first, none sees another die, and acts on that. */
    signal_node(services, node, SIGSTOP);
    while (signal_node(services, node, SIGKILL))
        usleep(200);
    FOR_EACH_SERVICE (service, services)
        if (service->node == node && service->process) {
            process_wait(service->process);
            while (waitpid(-service->process, NULL, 0) > 0)
                continue;
            service->process = 0;
        }
}

/* Twice, for what was forked during the first search. */
void services_pause(const struct services *services, int32_t node)
{
    signal_node(services, node, SIGSTOP);
    signal_node(services, node, SIGSTOP);
}

void services_resume(const struct services *services, int32_t node)
{
    signal_node(services, node, SIGCONT);
}

static const char *describe(struct plan *plan, const struct service *service)
{
    enum { SHOWN = 60 };

    return arena_format(&plan->setup.arena, "the service `%.*s%s` of node %s", SHOWN, service->command,
                        strlen(service->command) > SHOWN ? "..." : "",
                        plan->lab.board->nodes[service->node].name);
}

bool services_check_end(struct services *services, pid_t child, int wait_status, struct failure *failure)
{
    struct plan *plan = services->plan;

    FOR_EACH_SERVICE (service, services)
        if (service->process == child) {
            service->process = 0;
            return FAIL(failure, "%s %s%s%s", describe(plan, service), process_fate(wait_status).text,
                        wait_status ? "" : "; a service must keep running, in the foreground",
                        piped_log_tail(log_of(services, service), &plan->setup.arena));
        }
    return true;
}

void services_show(const struct services *services, int32_t node)
{
    struct plan *plan = services->plan;

    FOR_EACH_SERVICE (service, services)
        if (service->node == node)
            remark("%s is running%s", describe(plan, service),
                   piped_log_tail(log_of(services, service), &plan->setup.arena));
}

void services_drain(const struct services *services)
{
    for (size_t i = 0; services->logs && i < services->plan->services.count; i++)
        piped_log_drain(&services->logs[i]);
}
