/* The lab's keeper is the first process of a PID namespace, and dies with this one. The kernel then ends
 * every process in the lab, and with them go the namespaces. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "cli/commands.h"
#include "cli/run/network.h"
#include "cli/shell.h"
#include "engine/scenario/setup.h"
#include "netns/namespaces.h"
#include "netns/netem.h"
#include "netns/relay.h"
#include "views/terminal.h"

struct keeper {
    struct topology topology;
    struct link_table links;
    uint64_t seed;
    enum fabric_kind kind;
    pid_t command;
};

static bool choose_kind(struct keeper *keeper, const struct arguments *arguments, struct failure *failure)
{
    int shaper;

    if (!option_choice(arguments, OPTION_SHAPER, shaper_names, &shaper, failure))
        return false;

    struct failure misfit;
    bool fits_netem = netem_check_table(&keeper->links, &misfit);

    if (shaper == SHAPER_NETEM && !fits_netem)
        return REFUSE(failure, "%s; use --shaper builtin", misfit.text);

    struct fabric_support support = fabric_probe();

    if (support.namespaces.status)
        return FAIL(failure, "%s", support.namespaces.text);
    keeper->kind =
        shaper == SHAPER_BUILTIN || support.netem.status || !fits_netem ? FABRIC_RELAYED : FABRIC_NETEM;
    if (shaper == SHAPER_AUTO && !support.netem.status && !fits_netem)
        remark("using --shaper builtin, as %s", misfit.text);
    return keeper->kind == FABRIC_NETEM || shaper != SHAPER_NETEM ||
           FAIL(failure, "--shaper netem: %s", support.netem.text);
}

static bool plan(struct keeper *keeper, const struct arguments *arguments, struct failure *failure)
{
    const char *spec = option_value(arguments, OPTION_TOPOLOGY);
    const struct topology *topology = &keeper->topology;

    if (!spec)
        return REFUSE(failure, "a lab needs a topology, as in `asynet lab -t line:3`");
    if (strcmp(spec, "-") == 0 && !arguments->command)
        return REFUSE(failure, "the lab's shell needs standard input, so give the topology in a file");
    if (!read_seed(arguments, &keeper->seed, failure) ||
        !build_network(arguments, spec, keeper->seed, NULL, &keeper->topology, &keeper->links, failure))
        return false;
    if (topology->node_count > LAB_NODE_LIMIT || topology_arc_count(topology) > 2 * FABRIC_LINK_LIMIT)
        return REFUSE(failure, "a lab takes at most %s nodes and %s links", show_number(LAB_NODE_LIMIT).text,
                      show_number(FABRIC_LINK_LIMIT).text);
    return choose_kind(keeper, arguments, failure);
}

/* Orphans come to the first process too. */
static void reap(uv_signal_t *signal, int number)
{
    const struct keeper *keeper = signal->data;
    int status;

    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;)
        if (child == keeper->command)
            _exit(process_exit_status(status));
}

static void welcome(const struct lab *lab)
{
    const struct lab_node *first = lab->board->nodes, *last = &first[lab->topology.node_count - 1];

    remark("a lab of %s, delayed by %s. This shell is in node %s; leaving it takes the lab down. Try\n"
           "  ping %s\n  asynet exec NODE -- COMMAND\n  asynet link\n  asynet run spanning-tree",
           show_count(lab->topology.node_count, "namespace").text,
           lab->fabric.kind == FABRIC_NETEM ? "netem" : "a relay", first->name, last->host);
}

/* Returns only after a failure. */
static void keep(struct keeper *keeper, char **command, struct failure *failure)
{
    static struct lab lab;
    static struct relay relay;
    uv_signal_t deaths = {.data = keeper};
    uv_loop_t *loop = uv_default_loop();

    if (!namespaces_enter(CLONE_NEWNS, failure))
        return;
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0) {
        failure_set(failure, STATUS_FAILED, "cannot give the lab its own mounts: %s", strerror(errno));
        return;
    }
    /* Where a container forbids this, `ps` in the lab shows the host's numbers, and all else works. */
    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL);
    if (!lab_build(&lab, &keeper->topology, &keeper->links, keeper->kind, keeper->seed, failure) ||
        (keeper->kind == FABRIC_RELAYED && !relay_start(&relay, loop, &lab, failure)))
        return;
    if (!command || !*command)
        welcome(&lab);
    uv_signal_init(loop, &deaths);
    uv_signal_start(&deaths, reap, SIGCHLD);
    if (!(keeper->command = process_fork(failure))) {
        namespaces_pass_on_rights();
        _exit(shell_become(lab.board->nodes[0].host, command));
    }
    if (keeper->command > 0)
        uv_run(loop, UV_RUN_DEFAULT);
}

/* A shell in the lab cannot give the terminal back to a process group that it cannot see. */
static void take_terminal_back(pid_t owner)
{
    signal(SIGTTOU, SIG_IGN);
    if (owner == getpgrp())
        tcsetpgrp(STDIN_FILENO, owner);
}

static int open_lab(struct keeper *keeper, char **command, struct failure *failure)
{
    pid_t owner = tcgetpgrp(STDIN_FILENO),
          child = namespaces_enter(CLONE_NEWPID, failure) ? process_fork(failure) : -1;

    if (!child) {
        keep(keeper, command, failure);
        _exit((int)report_failure(failure));
    }
    if (child < 0)
        return (int)failure->status;
    /* Ctrl-C is for the command. */
    interrupt_release();
    signal(SIGINT, SIG_IGN);

    int status = process_exit_status(process_wait(child));

    take_terminal_back(owner);
    /* With its PID namespace gone this process can start no other, as a leak checker would at exit. */
    _exit(status);
}

int command_lab(const struct arguments *arguments, struct failure *failure)
{
    struct keeper keeper = {0};
    int status = plan(&keeper, arguments, failure) ? open_lab(&keeper, arguments->command, failure)
                                                   : (int)failure->status;

    link_table_free(&keeper.links);
    topology_free(&keeper.topology);
    return status;
}
