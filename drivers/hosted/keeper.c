#include "drivers/hosted/keeper.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/processes.h"

static bool is_child(idtype_t kind, pid_t process)
{
    return waitid(kind, (id_t)process, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* True if there were any. Their own children are then this process's. */
static bool kill_children(void)
{
    DIR *processes = is_child(P_ALL, 0) ? opendir("/proc") : NULL;
    bool killed = false;

    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);

        if (process > 0 && is_child(P_PID, process) && kill(process, SIGKILL) == 0) {
            process_wait(process);
            killed = true;
        }
    }
    closedir(processes);
    return killed;
}

/* Reaps the orphans that have ended. The child is left unreaped, so that its group's id stays its own. */
static bool has_ended(pid_t child)
{
    for (;;) {
        siginfo_t ended = {0};

        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == child)
            return true;
        if (!ended.si_pid)
            return false;
        process_wait(ended.si_pid);
    }
}

static _Noreturn void end_as(int wait_status)
{
    sigset_t none;

    if (WIFSIGNALED(wait_status)) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(WTERMSIG(wait_status), SIG_DFL);
        raise(WTERMSIG(wait_status));
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
    _exit(process_exit_status(wait_status));
}

static _Noreturn void keep(pid_t child, const sigset_t *awaited)
{
    setpgid(child, child);
    closefrom(0);
    for (int signal; !has_ended(child) && (signal = sigwaitinfo(awaited, NULL)) != SIGTERM;)
        if (signal == SIGTSTP || signal == SIGCONT)
            kill(-child, signal == SIGTSTP ? SIGSTOP : SIGCONT);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);

    int wait_status = process_wait(child);

    while (kill_children())
        continue;
    end_as(wait_status);
}

pid_t keeper_fork(struct failure *failure)
{
    sigset_t awaited, before;

    /* They are blocked before the fork, as a pause may follow it at once. */
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTSTP);
    sigaddset(&awaited, SIGCONT);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    pid_t keeper = process_fork(failure);

    if (keeper) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return keeper;
    }
    /* With a group and a name of its own, it outlasts a SIGKILL that is meant for all of asynet. */
    setpgid(0, 0);
    prctl(PR_SET_NAME, "node-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    pid_t child = process_fork(failure);

    if (child < 0)
        _exit(STATUS_FAILED);
    if (child)
        keep(child, &awaited);
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return 0;
}

void keeper_end(pid_t keeper)
{
    kill(keeper, SIGTERM);
    process_wait(keeper);
}

void keeper_pause(pid_t keeper, bool paused)
{
    kill(keeper, paused ? SIGTSTP : SIGCONT);
}
