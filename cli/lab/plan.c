#include "cli/lab/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/processes.h"
#include "base/os/watchdog.h"
#include "base/text.h"
#include "cli/lab/records.h"
#include "cli/run/network.h"
#include "cli/run/time_limit.h"
#include "netns/netem.h"
#include "views/terminal.h"

static bool choose_kind(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    int shaper;

    if (!option_choice(arguments, OPTION_SHAPER, shaper_names, &shaper, failure))
        return false;

    struct failure misfit;
    bool fits_netem = netem_check_table(&plan->setup.links, &misfit);

    if (shaper == SHAPER_NETEM && !fits_netem)
        return REFUSE(failure, "%s; use --shaper builtin", misfit.text);

    struct fabric_support support = fabric_probe();

    if (support.namespaces.status)
        return FAIL(failure, "%s", support.namespaces.text);
    plan->lab.fabric.kind =
        shaper == SHAPER_BUILTIN || support.netem.status || !fits_netem ? FABRIC_RELAYED : FABRIC_NETEM;
    if (shaper == SHAPER_AUTO && !support.netem.status && !fits_netem)
        remark("using --shaper builtin, as %s", misfit.text);
    return plan->lab.fabric.kind == FABRIC_NETEM || shaper != SHAPER_NETEM ||
           FAIL(failure, "--shaper netem: %s", support.netem.text);
}

static bool read_network(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    static const char *const routings[] = {"fixed", "hops", "delay", NULL};
    const char *spec = option_value(arguments, OPTION_TOPOLOGY);
    struct setup *setup = &plan->setup;
    int routing;

    if (!spec)
        return REFUSE(failure, "a lab needs a topology, as in `asynet lab -t line:3`");
    if (strcmp(spec, "-") == 0 && !arguments->command)
        return REFUSE(failure, "the lab's shell needs standard input, so give the topology in a file");
    if (!read_seed(arguments, &setup->seed, failure) ||
        !option_choice(arguments, OPTION_ROUTING, routings, &routing, failure) ||
        !build_network(arguments, spec, setup->seed, NULL, &setup->topology, &setup->links, failure))
        return false;
    if (setup->topology.node_count > LAB_NODE_LIMIT || setup->links.arc_count > 2 * FABRIC_LINK_LIMIT)
        return REFUSE(failure, "a lab takes at most %s nodes and %s links", show_number(LAB_NODE_LIMIT).text,
                      show_number(FABRIC_LINK_LIMIT).text);
    plan->lab.fabric = (struct fabric){.routing = (enum routing)routing, .seed = setup->seed};
    if (!choose_kind(plan, arguments, failure) ||
        !lab_describe(&plan->lab, &setup->topology, &setup->links, failure))
        return false;
    link_table_free(&setup->links);
    lab_copy_network(&plan->lab, &setup->topology, &setup->links);
    return true;
}

static bool add_service(struct plan *plan, const char *text, struct failure *failure)
{
    char *command = arena_format(&plan->setup.arena, "%s", text), *nodes = text_split(&command, "=");

    if (!command || !*text_trim(command))
        return REFUSE(failure, "write NODES=COMMAND, as in 'all=redis-server' or '0,1=./server'");

    bool *chosen = lab_parse_nodes(&plan->lab, nodes, failure);

    if (!chosen)
        return WITHIN(failure, "in NODES=COMMAND");
    for (int32_t node = 0; node < plan->lab.topology.node_count; node++)
        if (chosen[node]) {
            PUSH(plan->services, (struct service){node, command});
            plan->has_service[node] = true;
        }
    free(chosen);
    return plan->services.count <= SERVICE_LIMIT ||
           REFUSE(failure, "a lab takes at most %s services", show_number(SERVICE_LIMIT).text);
}

static bool can_do(const struct plan *plan, const struct fault *fault, struct failure *failure)
{
    if (fault->round)
        return REFUSE(failure, "a lab has no rounds; give a time, such as 2s");
    if (fault->sends)
        return REFUSE(failure, "a lab does not count a program's sends, so `after N sends` is for runs only");
    if (fault->node != ASYNET_NO_NODE && !plan->has_service[fault->node])
        return REFUSE(failure, "%s acts on a node's services, and no --service names node %s",
                      fault->kind->name, plan->lab.board->nodes[fault->node].name);
    return !fault->kind->changes_model || lab_check(&plan->lab, &fault->change.patch.model, failure);
}

/* A fault names its nodes all by their names, or all by their host names. */
static bool add_by_host_names(struct plan *plan, const char *text)
{
    struct topology hosts = {0};
    struct failure ignored;

    for (int32_t node = 0; node < plan->lab.topology.node_count; node++)
        topology_add_node(&hosts, plan->lab.board->nodes[node].host, &ignored);
    topology_swap_names(&plan->setup.topology, &hosts);

    bool added = faults_add(&plan->setup, text, &ignored);

    topology_swap_names(&plan->setup.topology, &hosts);
    topology_free(&hosts);
    return added;
}

bool plan_add_fault(struct plan *plan, const char *text, struct failure *failure)
{
    struct setup *setup = &plan->setup;
    struct failure invalid;

    if (!faults_add(setup, text, &invalid) && !add_by_host_names(plan, text))
        return REFUSE(failure, "%s", invalid.text);
    if (can_do(plan, &setup->faults.at[setup->faults.count - 1], failure))
        return true;
    setup->faults.count--;
    return false;
}

static bool add_nemesis(struct plan *plan, const char *text, struct failure *failure)
{
    return nemesis_add_kinds(&plan->setup, text, failure) &&
           (plan->services.count || !(strcasestr(text, "crash") || strcasestr(text, "pause")) ||
            REFUSE(failure, "crash and pause act on services, and there is no --service"));
}

static bool read_each(struct plan *plan, const struct arguments *arguments, enum option option,
                      bool (*add)(struct plan *plan, const char *text, struct failure *failure),
                      struct failure *failure)
{
    for (size_t i = 0; i < arguments->options.count; i++)
        if (arguments->options.at[i].option == option && !add(plan, arguments->options.at[i].value, failure))
            return blame_option(option, arguments->options.at[i].value, failure);
    return true;
}

/* Real programs take about a second to suspect a peer, so the nemesis is slower than in a run. */
static bool draw_faults(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    struct nemesis *nemesis = &plan->setup.nemesis;
    int64_t duration_us = 0;

    if (!read_each(plan, arguments, OPTION_NEMESIS, add_nemesis, failure))
        return false;
    nemesis->interval_us = nemesis->kinds ? 2 * SECOND : 0;
    if (!option_duration(arguments, OPTION_NEMESIS_INTERVAL, &nemesis->interval_us, failure) ||
        !option_duration(arguments, OPTION_DURATION, &duration_us, failure))
        return false;
    if (duration_us && !nemesis->kinds)
        return REFUSE(failure, "--duration is how long --nemesis strikes; --timeout bounds a lab");
    nemesis->span_us = (duration_us + 2) / 3 * 4; /* of which it leaves the last quarter calm */
    nemesis->is_endless = true;
    nemesis->targets = plan->services.count ? plan->has_service : NULL;
    return nemesis_draw(&plan->setup, failure);
}

static bool read_faults(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    static const struct asynet_algorithm any_program = {.name = "the lab"};
    struct setup *setup = &plan->setup;

    setup->algorithm = &any_program;
    setup->until_us = NEVER;
    if (!read_each(plan, arguments, OPTION_AT, plan_add_fault, failure) ||
        !draw_faults(plan, arguments, failure))
        return false;
    faults_sort(setup);
    return true;
}

static bool read_network_in_time(struct plan *plan, const struct arguments *arguments,
                                 struct failure *failure)
{
    struct time_limit limit;

    if (!time_limit_read(&limit, arguments, false, failure))
        return false;
    plan->setup.timeout_us = limit.timeout_us;

    bool read = read_network(plan, arguments, failure);

    watchdog_lift_limit();
    return read;
}

bool plan_read(struct plan *plan, const struct arguments *arguments, struct failure *failure)
{
    /* Its network, and a watch on its devices; its host name and a probe's output; a capture's two. A service
     * has a pipe and a log. */
    size_t per_node =
        2 + (option_value(arguments, OPTION_SERVICE) || option_value(arguments, OPTION_READY) ? 2U : 0) +
        (option_value(arguments, OPTION_PCAP) ? 2U : 0);

    plan->command = arguments->command;
    plan->ready = option_value(arguments, OPTION_READY);
    plan->name = option_value(arguments, OPTION_NAME);
    return read_network_in_time(plan, arguments, failure) &&
           read_each(plan, arguments, OPTION_SERVICE, add_service, failure) &&
           read_faults(plan, arguments, failure) &&
           reserve_descriptors(per_node * (size_t)plan->lab.topology.node_count + 3 * plan->services.count,
                               failure) &&
           (!plan->name || gate_claim(&plan->gate, plan->name, failure)) &&
           records_open(plan, arguments, failure);
}

void plan_free(struct plan *plan)
{
    free(plan->services.at);
    setup_free(&plan->setup);
    lab_free(&plan->lab);
}
