#include "cli/lab/keeper.h"

#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "cli/lab/injector.h"
#include "cli/lab/services/readiness.h"
#include "cli/lab/shell.h"
#include "netns/lab/capture.h"
#include "netns/lab/relay.h"
#include "netns/lab/requests.h"
#include "netns/namespaces.h"
#include "views/terminal.h"

enum { READY_PATIENCE_US = 60 * SECOND, GRACE_US = 2 * SECOND, GLANCE_US = 5 * MILLISECOND };

static const int heeded_signals[] = {SIGCHLD, SIGTERM, SIGHUP, SIGINT};

struct keeper {
    struct plan *plan;
    uv_loop_t *loop;
    struct alarm alarm;
    uv_signal_t signals[COUNT_OF(heeded_signals)];
    struct relay relay;
    struct router router;
    struct capture captures[LAB_NODE_LIMIT];
    struct services services;
    struct readiness readiness;
    struct injector injector;
    struct requests requests;

    int64_t opened_us;
    pid_t command;
    bool is_over, is_closing;
    int status; /* once it is over, unless there is a failure */
    struct failure failure;
};

static void finish(struct keeper *keeper, int status)
{
    if (!keeper->is_over)
        keeper->status = status;
    keeper->is_over = true;
}

static bool goes_on(const struct keeper *keeper)
{
    return !keeper->is_over && !keeper->failure.status;
}

/* Orphans come to the first process too. */
static void reap(struct keeper *keeper)
{
    int status;

    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (keeper->is_closing || keeper->failure.status)
            continue;
        if (child == keeper->command)
            finish(keeper, process_exit_status(status));
        readiness_note_end(&keeper->readiness, child, status);
        services_check_end(&keeper->services, child, status, &keeper->failure);
    }
}

/* Once there is a command, Ctrl-C is for it. */
static void on_signal(uv_signal_t *signal, int number)
{
    struct keeper *keeper = signal->data;

    if (number == SIGCHLD)
        reap(keeper);
    else if (number != SIGINT || !keeper->command)
        finish(keeper, process_exit_status(number));
}

static void wake(void *context)
{
}

/* Serves the lab until something has happened, or until then. */
static void wait_until(struct keeper *keeper, int64_t time_us)
{
    alarm_set(&keeper->alarm, time_us);
    uv_run(keeper->loop, UV_RUN_ONCE);
}

/* Under nohup, SIGHUP stays ignored. */
static bool heed_signals(struct keeper *keeper)
{
    for (size_t i = 0; i < COUNT_OF(heeded_signals); i++) {
        struct sigaction before;

        if (heeded_signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
            before.sa_handler == SIG_IGN)
            continue;
        uv_signal_init(keeper->loop, &keeper->signals[i]);
        keeper->signals[i].data = keeper;
        uv_signal_start(&keeper->signals[i], on_signal, heeded_signals[i]);
    }
    return interrupt_check(&keeper->failure);
}

/* What is mounted in the lab reaches all its nodes, and never the host. */
static bool take_own_mounts(struct failure *failure)
{
    if (!namespaces_enter(CLONE_NEWNS, failure))
        return false;
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0 ||
        mount(NULL, "/", NULL, MS_REC | MS_SHARED, NULL) < 0)
        return FAIL(failure, "cannot give the lab its own mounts: %s", strerror(errno));
    /* Where a container forbids this, `ps` in the lab shows the host's numbers, and all else works. */
    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL);
    return true;
}

static bool start_captures(struct keeper *keeper)
{
    const struct plan *plan = keeper->plan;

    for (int32_t node = 0; node < plan->lab.topology.node_count && plan->captures[node].path; node++) {
        keeper->captures[node] =
            (struct capture){plan->captures[node].path, plan->captures[node].file, &keeper->failure};
        if (!capture_start(&keeper->captures[node], keeper->loop, &plan->lab, node))
            return false;
    }
    return true;
}

static bool open_lab(struct keeper *keeper)
{
    struct plan *plan = keeper->plan;
    struct lab *lab = &plan->lab;
    struct failure *failure = &keeper->failure;

    injector_init(&keeper->injector, plan, &keeper->services, &keeper->router);
    keeper->requests = (struct requests){injector_serve, &keeper->injector};
    return alarm_open(&keeper->alarm, keeper->loop, wake, NULL, failure) && take_own_mounts(failure) &&
           lab_build(lab, &plan->setup.links, failure) &&
           router_start(&keeper->router, keeper->loop, lab, failure) &&
           (lab->fabric.kind != FABRIC_RELAYED || relay_start(&keeper->relay, keeper->loop, lab, failure)) &&
           start_captures(keeper) && requests_listen(&keeper->requests, keeper->loop, lab, failure) &&
           (!plan->name || gate_open(&plan->gate, keeper->loop, failure)) && heed_signals(keeper) &&
           readiness_open(&keeper->readiness, plan, failure) &&
           services_open(&keeper->services, plan, keeper->loop, failure);
}

static bool await_readiness(struct keeper *keeper)
{
    int64_t timeout_us = keeper->plan->setup.timeout_us;
    int64_t patience_us = timeout_us == NEVER ? READY_PATIENCE_US : timeout_us;

    while (goes_on(keeper) && keeper->readiness.waiting) {
        int64_t next_us = keeper->opened_us + patience_us;

        if (monotonic_us() >= next_us)
            return readiness_give_up(&keeper->readiness, &keeper->services, patience_us, &keeper->failure);
        if (readiness_try(&keeper->readiness, &next_us, &keeper->failure))
            wait_until(keeper, next_us);
    }
    return goes_on(keeper);
}

static void welcome(const struct lab *lab)
{
    const struct lab_node *first = lab->board->nodes, *last = &first[lab->topology.node_count - 1];

    remark("a lab of %s, delayed by %s. This shell is in node %s; leaving it takes the lab down. Try\n"
           "  ping %s\n  asynet exec NODE -- COMMAND\n  asynet link\n  asynet fault 'partition NODE'\n"
           "  asynet run spanning-tree",
           show_count(lab->topology.node_count, "namespace").text,
           lab->fabric.kind == FABRIC_NETEM ? "netem" : "a relay", first->name, last->host);
}

static bool start_command(struct keeper *keeper)
{
    const struct plan *plan = keeper->plan;

    if (!plan->command || !*plan->command)
        welcome(&plan->lab);
    if (!(keeper->command = process_fork(&keeper->failure))) {
        namespaces_pass_on_rights();
        _exit(shell_become(&plan->lab, 0, -1, plan->command));
    }
    return keeper->command > 0;
}

/* The faults that are planned for 0ms come before the command. */
static void run_command(struct keeper *keeper)
{
    int64_t timeout_us = keeper->plan->setup.timeout_us;
    int64_t deadline_us = timeout_us == NEVER ? NEVER : keeper->opened_us + timeout_us;

    while (goes_on(keeper)) {
        int64_t next_us = deadline_us;

        if (monotonic_us() >= deadline_us)
            failure_set(&keeper->failure, STATUS_FAILED,
                        "the lab's command had not ended when --timeout %s ran out",
                        show_duration(timeout_us).text);
        else if (injector_advance(&keeper->injector, &next_us, &keeper->failure) &&
                 (keeper->command || start_command(keeper)))
            wait_until(keeper, next_us);
    }
}

/* To the first process, -1 means all the others. The links work until the last of them has gone. */
static void close_lab(struct keeper *keeper)
{
    int64_t deadline_us = monotonic_us() + GRACE_US;

    keeper->is_closing = true;
    kill(-1, SIGTERM);
    kill(-1, SIGCONT);
    while (kill(-1, 0) == 0 && monotonic_us() < deadline_us)
        wait_until(keeper, monotonic_us() + GLANCE_US);
    kill(-1, SIGKILL);
    services_drain(&keeper->services);
    for (int32_t node = 0; node < keeper->plan->lab.topology.node_count; node++) {
        int64_t missed = capture_finish(&keeper->captures[node]);

        if (missed)
            remark("%s lacks %s, which came too fast", keeper->captures[node].path,
                   show_count(missed, "frame").text);
    }
}

int keep_lab(struct plan *plan)
{
    static struct keeper keeper;

    assert(getpid() == 1);
    keeper.plan = plan;
    keeper.loop = uv_default_loop();
    keeper.opened_us = monotonic_us();
    if (open_lab(&keeper) && await_readiness(&keeper))
        run_command(&keeper);
    close_lab(&keeper);
    injector_report(&keeper.injector);
    return keeper.failure.status ? (int)report_failure(&keeper.failure) : keeper.status;
}
