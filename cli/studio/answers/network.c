#include <stdlib.h>

#include "cli/run/network.h"
#include "cli/studio/answers/kinds.h"
#include "cli/studio/answers/recording.h"
#include "engine/trace/header.h"

/* A trace's header needs one. */
static const struct asynet_algorithm no_algorithm = {.name = "", .state = &(const struct asynet_record){0}};

static const char *choose_topology(const struct reply *reply)
{
    const char *spec = option_value(&reply->request->arguments, OPTION_TOPOLOGY);

    return spec ? spec : reply->algorithm && reply->algorithm->sample ? reply->algorithm->sample : "ring:6";
}

/* After a bad --link, the network is there all the same. */
static bool add_network(struct reply *reply, struct failure *failure)
{
    const struct arguments *arguments = &reply->request->arguments;
    struct setup setup = {&no_algorithm,        .topology_name = choose_topology(reply),
                          .net = NET_SIM,       .shaper = SHAPER_BUILTIN,
                          .snapshot_us = NEVER, .until_us = NEVER};
    bool built = read_seed(arguments, &setup.seed, failure) &&
                 build_network(arguments, setup.topology_name, setup.seed, NULL, &setup.topology,
                               &setup.links, failure);
    const char *root = option_value(arguments, OPTION_ROOT);
    struct draft draft = {0};

    if (!setup.links.delay_us || !draft_open(&draft, NULL, failure))
        return false;
    setup.root = root ? (asynet_id)most(0, topology_find_node(&setup.topology, root)) : 0;
    header_write(&setup, draft.file);
    return add_data(reply, "network", draft.file, failure) && built;
}

bool answer_network(struct reply *reply)
{
    struct request *request = reply->request;

    if (!option_value(&request->arguments, OPTION_TOPOLOGY)) {
        PUSH(request->arguments.options, (struct argument){OPTION_TOPOLOGY, choose_topology(reply)});
        free(request->command);
        request->command = request_spell(request, &request->arguments, NULL);
    }
    return add_network(reply, &reply->failure);
}

void add_network_if_any(struct reply *reply)
{
    if (reply->algorithm || option_value(&reply->request->arguments, OPTION_TOPOLOGY))
        add_network(reply, &(struct failure){0});
}
