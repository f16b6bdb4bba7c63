/* Every life of every node is forked before the start, from a world that is still fresh, so a restart costs
 * no time and shares no state but its disk. Forking is also four times cheaper than executing. */
#include "drivers/real/launcher.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/files.h"
#include "base/os/processes.h"
#include "drivers/guard.h"
#include "drivers/real/auditor.h"
#include "drivers/real/node_process.h"
#include "drivers/real/real_network.h"
#include "engine/node/program.h"
#include "engine/node/stable.h"
#include "engine/world/flight.h"

enum { POLL_US = 1000, STUCK_US = 100000, RECORDS_PER_POLL = 4096, LAUNCHER = -1 };

/* Shared with the nodes. */
struct notices {
    atomic_int ready, stopped;
    _Atomic int64_t origin_us, roll_call;
    atomic_bool thorough;
    atomic_flag complaint_taken;
    struct failure complaint;
    struct life {
        asynet_id node;
        int restarts;
        atomic_bool crashed;              /* as planned */
        _Atomic int64_t stopped_until_us; /* or 0 */
    } lives[];
};

struct launcher {
    struct asynet_run *run;
    struct real_network network;
    struct journal *journal;
    struct auditor auditor;
    struct notices *notices;
    size_t life_count;
    pid_t *children;
    struct draft *disks; /* per node; open for one that restarts and has stable fields */
    int gate[2];         /* a pipe, closed to start all nodes at once */
};

struct child {
    struct notices *notices;
    struct node_process process;
    struct disk disk;
};

static void end_child(void *context, const struct failure *failure)
{
    struct child *child = context;

    fflush(NULL);
    if (!failure) {
        child->notices->lives[child->process.number].crashed = true;
        raise(SIGKILL);
    } else if (!atomic_flag_test_and_set(&child->notices->complaint_taken)) {
        child->notices->complaint = *failure;
    } else {
        /* Another's complaint is about to end the run. */
        pause();
    }
    _exit(STATUS_FAILED);
}

/* A process stops itself, and so never in the middle of a step or a record. */
static void stop_child(void *context, int64_t until_us)
{
    struct child *child = context;
    struct life *life = &child->notices->lives[child->process.number];

    life->stopped_until_us = most(until_us, 1);
    child->notices->stopped++;
    raise(SIGSTOP);
    child->notices->stopped--;
    life->stopped_until_us = 0;
}

static void on_roll_call(uv_signal_t *signal, int number)
{
    struct child *child = signal->data;

    node_process_call(&child->process, child->notices->roll_call, child->notices->thorough);
}

static void close_others(const struct setup *setup, int first)
{
    int kept = setup->program->descriptor ? setup->program->descriptor(setup) : first - 1;

    for (int descriptor = first; descriptor < kept; descriptor++)
        close(descriptor);
    closefrom(kept + 1);
}

static _Noreturn void live(struct launcher *launcher, int32_t number)
{
    enum { SOCKET = 3, DISK, GATE };
    const struct setup *setup = launcher->run->world.setup;
    const struct life *life = &launcher->notices->lives[number];
    struct child child = {launcher->notices,
                          {world_lend_stepper(&launcher->run->world),
                           launcher->journal,
                           {end_child, NULL, &child, stop_child},
                           number,
                           life->restarts}};
    const int socket = SOCKET;
    struct failure failure;
    uv_signal_t roll_call = {.data = &child};
    uv_loop_t loop;
    char title[64];

    if (launcher->network.fabric && !fabric_enter(launcher->network.fabric, life->node, &failure))
        end_child(&child, &failure);
    dup2(launcher->network.sockets[life->node], SOCKET);
    if (launcher->disks[life->node].file) {
        child.disk.descriptor = dup2(fileno(launcher->disks[life->node].file), DISK);
        child.process.disk = &child.disk;
    }
    dup2(launcher->gate[0], GATE);
    if (!child.process.disk)
        close(DISK);
    close_others(setup, GATE + 1);
    snprintf(title, sizeof title, "asynet node %s", NAME_OF(&setup->topology, life->node));
    uv_set_process_title(title);
    guard_resume();
    if (setup->program->get_ready && !setup->program->get_ready(setup, &failure))
        end_child(&child, &failure);
    uv_loop_init(&loop);
    uv_signal_init(&loop, &roll_call);
    uv_signal_start(&roll_call, on_roll_call, SIGUSR1);
    if (!node_process_init(&child.process, &loop,
                           (struct addressing){life->node, 1, &socket, launcher->network.addresses,
                                               launcher->network.shapes},
                           &failure))
        end_child(&child, &failure);
    child.notices->ready++;
    while (read(GATE, title, 1) < 0)
        continue;
    node_process_begin(&child.process, child.notices->origin_us);
    for (;;)
        uv_run(&loop, UV_RUN_DEFAULT);
}

static void plan_lives(struct launcher *launcher)
{
    const struct setup *setup = launcher->run->world.setup;
    size_t nodes = (size_t)setup->topology.node_count;
    int *restarts = allocate(nodes, sizeof *restarts);

    launcher->notices =
        shared_allocate(sizeof *launcher->notices + (nodes + setup->faults.count) * sizeof(struct life));
    for (asynet_id node = 0; node < setup->topology.node_count; node++)
        launcher->notices->lives[launcher->life_count++].node = node;
    for (size_t i = 0; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];

        if (fault->kind->revives)
            launcher->notices->lives[launcher->life_count++] =
                (struct life){fault->node, ++restarts[fault->node]};
    }
    launcher->children = allocate(launcher->life_count, sizeof *launcher->children);
    launcher->disks = allocate(nodes, sizeof *launcher->disks);
    free(restarts);
}

static bool open_disks(struct launcher *launcher)
{
    const struct setup *setup = launcher->run->world.setup;

    if (!stable_is_used(setup))
        return true;
    /* Beside the sockets and the namespaces. */
    if (!reserve_descriptors(3 * (size_t)setup->topology.node_count, launcher->run->failure))
        return false;
    for (size_t i = 0; i < launcher->life_count; i++) {
        const struct life *life = &launcher->notices->lives[i];

        if (life->restarts == 1 && !draft_open(&launcher->disks[life->node], NULL, launcher->run->failure))
            return WITHIN(launcher->run->failure, "the stable fields of node %s",
                          NAME_OF(&setup->topology, life->node));
    }
    return true;
}

static void close_disks(struct launcher *launcher)
{
    for (asynet_id node = 0; node < asynet_nodes(launcher->run); node++)
        draft_close(&launcher->disks[node]);
    free(launcher->disks);
}

static void call_process(void *context, int32_t process, int64_t roll_call, bool thorough)
{
    struct launcher *launcher = context;

    launcher->notices->thorough = thorough;
    launcher->notices->roll_call = roll_call;
    if (launcher->children[process] > 0)
        kill(launcher->children[process], SIGUSR1);
}

static bool links_are_busy(void *context)
{
    return real_network_holds_datagrams(&((struct launcher *)context)->network);
}

/* True if there may be more. */
static bool audit(struct launcher *launcher)
{
    const struct record *record;
    int count = 0;

    for (; count < RECORDS_PER_POLL && !auditor_is_done(&launcher->auditor) &&
           (record = journal_peek(launcher->journal));
         count++) {
        auditor_take(&launcher->auditor, record);
        journal_pop(launcher->journal);
    }
    return count == RECORDS_PER_POLL;
}

static bool check_child(struct launcher *launcher, size_t number, int status)
{
    struct asynet_run *run = launcher->run;
    const struct life *life = &launcher->notices->lives[number];

    launcher->children[number] = 0;
    if (life->crashed)
        return true;
    /* A step that failed there fails here too, and is then in the trace. */
    while (audit(launcher))
        continue;
    if (run->failed || !run_pulse(run))
        return false;
    if (launcher->notices->complaint.status)
        *run->failure = launcher->notices->complaint;
    else
        failure_set(run->failure, STATUS_FAILED, "node %s died: its process %s",
                    NAME_OF(&run->world.setup->topology, life->node), process_fate(status).text);
    return false;
}

/* Asking the kernel costs as much as there are children, so it is asked only after one has ended. */
static bool check_children(struct launcher *launcher, const sigset_t *deaths, int64_t wait_us)
{
    int status;

    if (sigtimedwait(deaths, NULL, &(struct timespec){.tv_nsec = wait_us * 1000}) == SIGCHLD)
        for (size_t i = 0; i < launcher->life_count; i++)
            if (launcher->children[i] > 0 && waitpid(launcher->children[i], &status, WNOHANG) > 0 &&
                !check_child(launcher, i, status))
                return false;
    return run_pulse(launcher->run);
}

static bool start_children(struct launcher *launcher, const sigset_t *deaths)
{
    struct failure *failure = launcher->run->failure;
    bool well = pipe(launcher->gate) == 0 || FAIL(failure, "cannot make a pipe: %s", strerror(errno));

    if (!well)
        return false;
    for (size_t i = 0; well && i < launcher->life_count; i++) {
        if (!(launcher->children[i] = process_fork(failure)))
            live(launcher, (int32_t)i);
        well = launcher->children[i] > 0;
    }
    while (well && (size_t)launcher->notices->ready < launcher->life_count)
        well = check_children(launcher, deaths, POLL_US / 4);
    if (!well)
        processes_end(launcher->children, launcher->life_count);
    launcher->notices->origin_us = monotonic_us();
    close(launcher->gate[0]);
    close(launcher->gate[1]);
    return well;
}

/* One step holds up the whole journal, and so is to blame for a run that timed out or a process that died. */
static void blame_open_step(struct launcher *launcher)
{
    struct asynet_run *run = launcher->run;
    const struct setup *setup = run->world.setup;
    const struct record *record = journal_open_step(launcher->journal);
    int64_t now_us = monotonic_us();

    if (!record || !setup->source)
        return;

    struct event cause = {.kind = record->event, .node = record->node, .timer = record->index};

    if (cause.kind == EVENT_DELIVER &&
        !(cause.message =
              world_find(&run->world, record->index, (uint32_t)record->number, record->message_hash)))
        return;
    if (now_us > run->wall_deadline_us && now_us - launcher->notices->origin_us - record->time_us > STUCK_US)
        failure_set(run->failure, STATUS_FAILED, "its handler " GUARD_OVERDUE);
    else if (launcher->children[record->process] > 0)
        return;
    failure_prefix(run->failure, "step %" PRId64 ": %s", run->world.step.number + 1,
                   describe_step(setup, &cause, &run->scratch));
}

/* The signal is repeated until the child runs, since it may come before the stop. */
static void continue_children(struct launcher *launcher, int64_t now_us)
{
    for (size_t i = 0; launcher->notices->stopped && i < launcher->life_count; i++) {
        int64_t until_us = launcher->notices->lives[i].stopped_until_us;

        if (until_us && until_us <= now_us && launcher->children[i] > 0)
            kill(launcher->children[i], SIGCONT);
    }
}

static bool supervise(struct launcher *launcher, const sigset_t *deaths)
{
    int64_t origin_us = launcher->notices->origin_us;

    for (;;) {
        bool behind = audit(launcher);

        if (!journal_length(launcher->journal) && !auditor_is_done(&launcher->auditor)) {
            journal_finish(journal_begin(launcher->journal, LAUNCHER, origin_us), RECORD_TICK);
            behind = audit(launcher);
        }
        if (auditor_is_done(&launcher->auditor))
            return !launcher->run->failed;
        continue_children(launcher, monotonic_us() - origin_us);
        if (!real_network_advance(&launcher->network, monotonic_us() - origin_us, launcher->run->failure) ||
            !check_children(launcher, deaths, behind ? 0 : POLL_US))
            return false;
    }
}

bool launch(struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    struct launcher launcher = {.run = run, .journal = journal_create()};
    sigset_t deaths, before;

    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deaths, &before);
    plan_lives(&launcher);
    auditor_init(&launcher.auditor, run, (int32_t)launcher.life_count,
                 (struct auditor_owner){call_process, links_are_busy, &launcher});
    run->failed = !real_network_open(&launcher.network, setup, run->failure) || !open_disks(&launcher) ||
                  !start_children(&launcher, &deaths) || !supervise(&launcher, &deaths);
    if (run->failed)
        blame_open_step(&launcher);
    processes_end(launcher.children, launcher.life_count);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close_disks(&launcher);
    real_network_close(&launcher.network);
    auditor_free(&launcher.auditor);
    journal_free(launcher.journal);
    shared_free(launcher.notices,
                sizeof *launcher.notices +
                    ((size_t)setup->topology.node_count + setup->faults.count) * sizeof(struct life));
    free(launcher.children);
    return !run->failed;
}
