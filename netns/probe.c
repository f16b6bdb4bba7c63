#include <unistd.h>

#include "base/os/processes.h"
#include "netns/fabric.h"
#include "netns/netem.h"

static void try_two_nodes(struct fabric_support *support)
{
    struct topology pair = {.node_count = 2};
    struct fabric fabric = {.topology = &pair};
    struct link_table links;
    struct netlink netlink;

    PUSH(pair.links, (struct link){0, 1});
    topology_finish(&pair);
    link_table_init(&links, &pair);
    if (!fabric_build(&fabric, &links, &support->namespaces))
        return;
    support->namespaces.status = STATUS_OK;
    if (!fabric_shape(&fabric, 0, &links.common, 1, &support->netem))
        return;
    support->netem.status = STATUS_OK;
    netlink_open(&netlink, fabric.namespaces[0]);
    support->netem_seeded = netem_is_seeded(&netlink);
    netlink_close(&netlink);
}

struct fabric_support fabric_probe(void)
{
    struct fabric_support *shared = shared_allocate(sizeof *shared);

    failure_set(&shared->namespaces, STATUS_FAILED,
                "this system ends or denies a process that tries to make a namespace");
    failure_set(&shared->netem, STATUS_FAILED,
                "netem sits on the links between namespaces, and there are none");

    pid_t child = process_fork(&shared->namespaces);

    if (!child) {
        try_two_nodes(shared);
        _exit(0);
    }
    if (child > 0)
        process_wait(child);

    struct fabric_support support = *shared;

    shared_free(shared, sizeof *shared);
    return support;
}
