#include <stdlib.h>
#include <string.h>

#include "base/os/watchdog.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/plugin/plugin.h"
#include "cli/run/configure.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "drivers/cluster/cluster.h"

/* Of Open MPI; of MPICH and its kin; and of Slurm, last, since mpirun within a job inherits those. */
static const char *const launcher_variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                    {"PMI_RANK", "PMI_SIZE"},
                                                    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                                    {"SLURM_PROCID", "SLURM_NTASKS"}};

static bool read_rank(const struct arguments *arguments, struct setup *setup, struct cluster *cluster,
                      struct failure *failure)
{
    const char *given = option_value(arguments, OPTION_RANK);
    char *rest = given ? arena_format(&setup->arena, "%s", given) : NULL;
    const char *rank = text_split(&rest, "/"), *size = rest;
    int64_t number, count = setup->topology.node_count;

    for (size_t i = 0; !rank && i < COUNT_OF(launcher_variables); i++)
        if ((size = getenv(launcher_variables[i][1])))
            rank = getenv(launcher_variables[i][0]);
    if (!rank)
        return REFUSE(failure, "start this with mpirun or srun, or give each process its --rank I/N");
    if ((size && !parse_integer(size, 1, CLUSTER_RANK_LIMIT, &count, failure)) ||
        !parse_integer(rank, 0, count - 1, &number, failure))
        return WITHIN(failure, "the rank");
    cluster->rank = (int32_t)number;
    cluster->size = (int32_t)count;
    return count <= CLUSTER_RANK_LIMIT ||
           REFUSE(failure, "a run takes at most %d ranks; write --rank I/N", CLUSTER_RANK_LIMIT);
}

/* Debian gives a host's own name a loopback address, though other hosts reach it by that name. */
static bool names_a_host(const char *address)
{
    return !strchr("0123456789:[", *address) && strncasecmp(address, "localhost:", strlen("localhost:")) != 0;
}

static bool read_cluster(const struct arguments *arguments, struct setup *setup, struct cluster *cluster,
                         struct failure *failure)
{
    const char *coordinator = option_value(arguments, OPTION_COORDINATOR),
               *key = option_value(arguments, OPTION_KEY_FILE);

    if (!coordinator)
        return REFUSE(failure, "say where rank 0 listens, with --coordinator HOST:PORT");
    if (setup->net != NET_AUTO || setup->lab)
        return REFUSE(failure, "the hosts are the network here; leave out --net, and in a lab give -t");
    if (!address_parse(&cluster->coordinator, coordinator, failure) ||
        !read_rank(arguments, setup, cluster, failure))
        return false;
    setup->net = NET_HOSTS;
    setup->shaper = SHAPER_BUILTIN;
    cluster->beyond_loopback =
        !address_is_loopback(&cluster->coordinator) || (key && names_a_host(coordinator));
    if (key)
        return seal_load(cluster->seal = arena_allocate(&setup->arena, 1, sizeof *cluster->seal), key,
                         failure) ||
               blame_option(OPTION_KEY_FILE, key, failure);
    return !cluster->beyond_loopback ||
           REFUSE(
               failure,
               "%s is beyond loopback, so every rank needs the same --key-file; make one with `head -c 32 /dev/urandom | base64 > FILE`",
               coordinator);
}

int command_node(const struct arguments *arguments, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);
    struct setup setup = {0};
    struct asynet_run run = {0};
    struct outputs outputs = {0};
    struct cluster cluster = {0};
    bool ready =
        algorithm && time_limit_begin(&setup, algorithm, arguments, failure) &&
        configure_run(&setup, algorithm, arguments, failure) &&
        read_cluster(arguments, &setup, &cluster, failure) && run_init(&run, &setup, failure) &&
        (cluster.rank || (outputs_open(&outputs, arguments, failure) && outputs_attach(&outputs, &run)));

    /* From here the ranks keep the time, and tell one another. */
    watchdog_lift_limit();

    bool ran = ready && cluster_run(&cluster, &run) && plugin_check_globals(algorithm, failure);

    run.failed = !ran;

    int status = ready && !cluster.rank ? outputs_finish(&outputs, &run)
                 : ran                  ? STATUS_OK
                                        : (int)failure->status;

    outputs_close(&outputs);
    run_free(&run);
    setup_free(&setup);
    return status;
}
