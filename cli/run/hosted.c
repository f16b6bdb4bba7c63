#include "cli/run/hosted.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/options/paths.h"
#include "cli/run/configure.h"
#include "cli/run/drive.h"
#include "cli/run/network.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "engine/node/program.h"
#include "engine/run/result.h"
#include "engine/scenario/settings.h"
#include "netns/lab/router.h"
#include "views/figure/latency.h"

enum { MOST_CLIENTS = 10000 };

bool wants_hosting(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->options.count; i++)
        if (option_specs[arguments->options.at[i].option].groups & GROUP_HOSTING)
            return true;
    return false;
}

bool parse_ops_per_second(const char *text, double *per_second, struct failure *failure)
{
    return parse_real(text, per_second, failure) && ((*per_second >= 0.01 && *per_second <= 1e6) ||
                                                     REFUSE(failure, "it must lie between 0.01 and 1000000"));
}

static bool read_availability(const struct arguments *arguments, double *share, struct failure *failure)
{
    const char *text = option_value(arguments, OPTION_AVAILABILITY);

    *share = text != NULL;
    return !text || strcasecmp(text, "total") == 0 ||
           (parse_real(text, share, failure) && *share >= 0 && *share <= 1) ||
           REFUSE(failure, "--availability %s: write total, or a share from 0 to 1", text);
}

/* Each model implies the weaker ones, so the strongest stands for all. */
static bool read_isolation(const struct arguments *arguments, enum isolation *isolation,
                           struct failure *failure)
{
    const char *text = option_value(arguments, OPTION_CONSISTENCY_MODELS);
    char *copy = format_text("%s", text ? text : isolation_names[STRICT_SERIALIZABLE]), *rest = copy;
    bool valid = true;
    int index = 0;

    *isolation = READ_UNCOMMITTED;
    for (char *name; valid && (name = text_split(&rest, ","));) {
        valid = parse_choice(name, isolation_names, &index, failure);
        *isolation = (enum isolation)least(*isolation, index);
    }
    free(copy);
    return valid || blame_option(OPTION_CONSISTENCY_MODELS, text, failure);
}

static bool read_concurrency(const struct arguments *arguments, int32_t nodes, int64_t *count,
                             struct failure *failure)
{
    const char *text = option_value(arguments, OPTION_CONCURRENCY);

    if (!text)
        return true;

    bool per_node = *text && text[strlen(text) - 1] == 'n';
    char *number = format_text("%.*s", (int)strlen(text) - per_node, text);
    bool valid = parse_integer(number, 1, MOST_CLIENTS / (per_node ? nodes : 1), count, failure);

    *count *= valid && per_node ? nodes : 1;
    free(number);
    return valid ||
           REFUSE(
               failure,
               "--concurrency %s: write a number of clients, as 4, or so many for each node, as 2n; at most %d in all",
               text, MOST_CLIENTS);
}

static bool read_clients(const struct arguments *arguments, struct clients *clients, struct failure *failure)
{
    const char *rate = option_value(arguments, OPTION_OPS_PER_SECOND);
    struct key_space *keys = &clients->evidence.keys;

    clients->per_second = 20;
    clients->duration_us = clients->workload->problem ? 30 * SECOND : 5 * SECOND;
    *keys = (struct key_space){
        .count = 4, .most_writes = clients->workload->has_transactions ? 16 : 128, .longest_transaction = 4};
    if (rate && !parse_ops_per_second(rate, &clients->per_second, failure))
        return blame_option(OPTION_OPS_PER_SECOND, rate, failure);
    return option_duration(arguments, OPTION_DURATION, &clients->duration_us, failure) &&
           option_integer(arguments, OPTION_KEY_COUNT, 1, 10000, &keys->count, failure) &&
           option_integer(arguments, OPTION_MAX_WRITES_PER_KEY, 1, 100000, &keys->most_writes, failure) &&
           option_integer(arguments, OPTION_MAX_TXN_LENGTH, 1, 1000, &keys->longest_transaction, failure) &&
           read_availability(arguments, &clients->availability, failure) &&
           read_isolation(arguments, &clients->evidence.isolation, failure);
}

static bool read_session(const struct arguments *arguments, struct session *session, struct failure *failure)
{
    const char *names[32] = {0};
    const char *problem = option_value(arguments, OPTION_PROBLEM);
    int index;

    for (size_t i = 0; workloads[i]; i++)
        names[i] = workloads[i]->name;
    session->command = option_value(arguments, OPTION_EXEC);
    session->log_folder = option_value(arguments, OPTION_LOGS);
    if (!session->command || !*session->command || !option_value(arguments, OPTION_WORKLOAD) ||
        arguments->words.count)
        return REFUSE(
            failure,
            "a program is hosted with `asynet run --exec COMMAND --workload NAME`, and no algorithm");
    if (option_value(arguments, OPTION_BYZANTINE) || option_value(arguments, OPTION_CLOCK) ||
        option_value(arguments, OPTION_SNAPSHOT))
        return REFUSE(
            failure,
            "--byzantine, --clock and --snapshot need an algorithm's declared fields, which a hosted program lacks");
    if (!option_choice(arguments, OPTION_WORKLOAD, names, &index, failure))
        return false;
    if (problem && (!workloads[index]->problem || strcasecmp(problem, workloads[index]->name) != 0))
        return REFUSE(failure, "--problem %s: a hosted program is held to its --workload, which is %s",
                      problem, workloads[index]->name);
    session->clients.workload = workloads[index];
    session->shows_logs = option_value(arguments, OPTION_LOG_STDERR);
    session->shows_sends = option_value(arguments, OPTION_LOG_NET_SEND);
    session->shows_deliveries = option_value(arguments, OPTION_LOG_NET_RECV);
    return read_clients(arguments, &session->clients, failure);
}

static void name_as_maelstrom(struct topology *topology)
{
    struct topology names = {0};
    char name[16];

    for (int32_t node = 0; node < topology->node_count; node++) {
        snprintf(name, sizeof name, "n%d", node);
        topology_add_node(&names, name, &(struct failure){0});
    }
    topology_swap_names(topology, &names);
    topology_free(&names);
}

static bool is_complete(const struct topology *topology)
{
    return !topology->directed &&
           topology_arc_count(topology) == topology->node_count * (topology->node_count - 1);
}

static bool refuse_link_options(struct failure *failure)
{
    return REFUSE(
        failure,
        "these messages follow the lab's routes, whose links `asynet link` changes; give -t for a network of this run's own");
}

/* Any node may write to any other, and the lab forwards that. */
static bool follow_routes(const struct arguments *arguments, struct setup *setup, struct failure *failure)
{
    const struct topology *topology = &setup->topology;
    struct link_patch patch = {0};

    if (!read_link_options(arguments, true, &patch, failure) || patch.given ||
        option_value(arguments, OPTION_LINK))
        return refuse_link_options(failure);
    for (int32_t node = 0; node < topology->node_count; node++) {
        struct way *ways = router_find_ways(setup->lab, NULL, node);

        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            struct way way = ways[topology->head[arc]];

            link_table_patch(
                &setup->links, arc,
                &(struct link_patch){LINK_EVERY_SETTING,
                                     {least(way.delay_us, LONGEST_DELAY_US), .loss = way.first_arc < 0}});
        }
        free(ways);
    }
    return true;
}

/* With clients, -t is only advice, and the links form a complete graph on its nodes. */
static bool build_networks(const struct arguments *arguments, const struct session *session,
                           struct setup *setup, struct topology *advice, struct failure *failure)
{
    const char *spec = option_value(arguments, OPTION_TOPOLOGY);
    struct arguments shape = {0};
    struct link_table unused = {0};

    for (size_t i = 0; i < arguments->options.count; i++)
        if (option_specs[arguments->options.at[i].option].groups == GROUP_GRAPH &&
            arguments->options.at[i].option != OPTION_LINK)
            PUSH(shape.options, arguments->options.at[i]);

    bool built = configure_lab(setup, arguments, failure);

    setup->topology_name = spec ? spec : setup->lab ? "the lab" : session->algorithm.sample;
    built = built && read_seed(arguments, &setup->seed, failure) &&
            build_network(&shape, setup->topology_name, setup->seed, setup->lab, advice, &unused, failure) &&
            (advice->node_count <= HOSTED_NODE_LIMIT ||
             REFUSE(failure, "at most %d programs can be hosted, and this topology has %s", HOSTED_NODE_LIMIT,
                    show_count(advice->node_count, "node").text));
    setup->follows_routes = built && setup->lab && !session->algorithm.problem && !is_complete(advice);
    built = built &&
            build_network(arguments,
                          session->algorithm.problem
                              ? setup->topology_name
                              : arena_format(&setup->arena, "complete:%d", advice->node_count),
                          setup->seed, setup->follows_routes ? NULL : setup->lab, &setup->topology,
                          &setup->links, failure) &&
            (!setup->follows_routes || follow_routes(arguments, setup, failure));
    if (built)
        name_as_maelstrom(&setup->topology);
    arguments_free(&shape);
    link_table_free(&unused);
    return built;
}

/* A workload that is a standard problem counts as --problem. */
static bool configure_workload(const struct arguments *arguments, const struct session *session,
                               struct setup *setup, struct failure *failure)
{
    struct arguments marked = arguments_copy(arguments);

    setup->nemesis.span_us = session->clients.duration_us;
    setup->nemesis.takes_turns = !session->algorithm.problem;
    if (session->algorithm.problem)
        PUSH(marked.options, (struct argument){OPTION_PROBLEM, session->algorithm.name});

    bool configured = configure_algorithm(setup, &session->algorithm, &marked, failure);

    arguments_free(&marked);
    return configured &&
           (!setup->step_time_us || REFUSE(failure, "--step-time: a hosted program takes its own time"));
}

static bool check_logs(const struct arguments *arguments, const struct session *session, struct setup *setup,
                       struct failure *failure)
{
    for (asynet_id node = 0; session->log_folder && node < setup->topology.node_count; node++)
        if (!paths_check_output(arguments, "--logs",
                                arena_format(&setup->arena, LOG_PATH, session->log_folder, node), failure))
            return false;
    return true;
}

bool configure_hosted(struct setup *setup, struct session *session, const struct arguments *arguments,
                      struct failure *failure)
{
    const char *channel = option_value(arguments, OPTION_CHANNEL), *net = option_value(arguments, OPTION_NET);

    if (net && strcasecmp(net, net_names[NET_SIM]) == 0)
        return REFUSE(
            failure,
            "a hosted program runs in real time only, so --net sim cannot run it; use udp or netns, or write the algorithm in Python or C");
    if (!time_limit_begin(setup, &session->algorithm, arguments, failure) ||
        !read_session(arguments, session, failure))
        return false;
    session_make_algorithm(session, channel && strcasecmp(channel, "raw") == 0);
    if (!build_networks(arguments, session, setup, &session->advice, failure) ||
        !read_concurrency(arguments, setup->topology.node_count, &session->clients.concurrency, failure) ||
        !configure_workload(arguments, session, setup, failure) ||
        !check_logs(arguments, session, setup, failure))
        return false;
    for (size_t i = 0; setup->follows_routes && i < setup->faults.count; i++)
        if (setup->faults.at[i].kind->changes_model)
            return refuse_link_options(failure);
    setup->source = arena_format(&setup->arena, HOSTED_SOURCE "%s", session->command);
    if (!option_value(arguments, OPTION_TIMEOUT))
        setup->timeout_us += session->clients.duration_us;
    return true;
}

static bool attach(struct outputs *outputs, struct session *session, struct asynet_run *run)
{
    if (session->clients.workload == &lin_kv_workload) {
        outputs->own_history = &session->clients.evidence.history;
    } else {
        outputs->history_is_streamed = true;
        session->clients.history = outputs->history.file;
    }
    if (!outputs_attach(outputs, run))
        return false;
    session->is_traced = outputs->trace.file;
    if (session->is_traced) {
        outputs->tracer.amend = session_fill_in_trace;
        outputs->tracer.context = session;
    }
    return true;
}

static bool keep_figures(const char *folder, const struct clients *clients, struct asynet_run *run)
{
    struct draft result = {0}, plot = {0};
    struct arena arena = {0};
    bool kept = draft_open(&result, arena_format(&arena, "%s/result.json", folder), run->failure) &&
                draft_open(&plot, arena_format(&arena, "%s/latency.svg", folder), run->failure);

    if (kept) {
        result_write(run, NULL, true, result.file);
        latency_write(run->world.setup, clients->spans.at, clients->spans.count, plot.file);
    }
    kept = kept && draft_commit(&result, run->failure) && draft_commit(&plot, run->failure);
    draft_close(&result);
    draft_close(&plot);
    arena_free(&arena);
    return kept;
}

int run_hosted(const struct arguments *arguments, struct hosting_manner manner, struct failure *failure)
{
    struct session session = {.clients.staggered = manner.staggered, .exponential_us = manner.exponential_us};
    struct setup setup = {0};
    struct asynet_run run = {0};
    struct outputs outputs = {0};
    bool ready = configure_hosted(&setup, &session, arguments, failure);

    if (manner.network_name)
        setup.topology_name = manner.network_name;
    ready = ready && outputs_open(&outputs, arguments, failure) && drive_prepare(&run, &setup, failure) &&
            attach(&outputs, &session, &run);
    if (ready) {
        time_limit_follow(&run);
        session_run(&session, &run);
    }

    int status = ready ? outputs_finish(&outputs, &run) : (int)failure->status;

    if (status <= STATUS_VIOLATED && manner.folder && !keep_figures(manner.folder, &session.clients, &run))
        status = (int)failure->status;
    outputs_close(&outputs);
    session_free(&session);
    run_free(&run);
    setup_free(&setup);
    return status;
}
