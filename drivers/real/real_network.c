#include "drivers/real/real_network.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/processes.h"
#include "base/os/watchdog.h"
#include "net/endpoint.h"
#include "netns/netem.h"

static bool check_size(const struct setup *setup, struct failure *failure)
{
    const struct topology *topology = &setup->topology;

    if (topology->node_count <= REAL_NODE_LIMIT && topology_arc_count(topology) <= 2 * FABRIC_LINK_LIMIT)
        return true;
    return REFUSE(failure, "%s and %s are too many for real processes, which take %s and %s; use --net sim",
                  show_count(topology->node_count, "node").text,
                  show_count((int64_t)topology->links.count, "link").text, show_number(REAL_NODE_LIMIT).text,
                  show_number(FABRIC_LINK_LIMIT).text);
}

/* The links as they begin, and as the planned faults change them. */
static bool check_netem(const struct setup *setup, struct failure *failure)
{
    for (size_t i = 0; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];

        if (fault->kind->changes_model && !netem_check(&fault->change.patch.model, failure))
            return false;
    }
    return netem_check_table(&setup->links, failure);
}

static bool choose_lab(struct setup *setup, struct failure *failure)
{
    enum shaping shaper = setup->lab->fabric.kind == FABRIC_NETEM ? SHAPER_NETEM : SHAPER_BUILTIN;

    if (setup->shaper != SHAPER_AUTO && setup->shaper != shaper)
        return FAIL(failure, "--shaper %s: this lab was opened with --shaper %s", shaper_names[setup->shaper],
                    shaper_names[shaper]);
    if (shaper == SHAPER_NETEM && !check_netem(setup, failure))
        return WITHIN(failure, "this needs a lab that was opened with --shaper builtin");
    setup->net = NET_NETNS;
    setup->shaper = shaper;
    return true;
}

static bool choose_own(struct setup *setup, struct failure *fallback, struct failure *failure)
{
    struct failure misfit;
    bool fits_netem = check_netem(setup, &misfit);

    if (setup->shaper == SHAPER_NETEM && !fits_netem)
        return REFUSE(failure, "%s; use --shaper builtin", misfit.text);

    struct fabric_support support = fabric_probe();

    if (support.namespaces.status && (setup->net == NET_NETNS || setup->shaper == SHAPER_NETEM))
        return FAIL(failure, "%s: %s", setup->net == NET_NETNS ? "--net netns" : "--shaper netem",
                    support.namespaces.text);
    if (support.netem.status && setup->shaper == SHAPER_NETEM)
        return FAIL(failure, "--shaper netem: %s", support.netem.text);
    if (support.namespaces.status)
        failure_set(fallback, STATUS_FAILED, "using --net udp, as %s", support.namespaces.text);
    else if (support.netem.status && setup->shaper == SHAPER_AUTO)
        failure_set(fallback, STATUS_FAILED,
                    "using --shaper builtin, as this kernel has no netem; see `asynet doctor`");
    else if (!fits_netem && setup->shaper == SHAPER_AUTO)
        failure_set(fallback, STATUS_FAILED, "using --shaper builtin, as %s", misfit.text);
    setup->net = support.namespaces.status ? NET_UDP : NET_NETNS;
    if (setup->shaper == SHAPER_AUTO)
        setup->shaper = support.netem.status || !fits_netem ? SHAPER_BUILTIN : SHAPER_NETEM;
    return true;
}

bool real_network_choose(struct setup *setup, struct failure *fallback, struct failure *failure)
{
    if (setup->net == NET_SIM || !check_size(setup, failure))
        return setup->net == NET_SIM;
    if (setup->net != NET_AUTO && setup->net != NET_NETNS)
        return !setup->lab ||
               REFUSE(failure, "a lab's network is namespaces; give -t for another, or use --net sim");
    return setup->lab ? choose_lab(setup, failure) : choose_own(setup, fallback, failure);
}

static bool shape(struct real_network *network, int32_t arc, struct failure *failure)
{
    struct link_model model = conditions_link(&network->conditions, arc);
    struct lab *lab = network->setup->lab;

    /* A sender drops what would cross a cut, so that needs no help from the lab. */
    if (network->setup->follows_routes)
        return true;
    if (!lab)
        return fabric_shape(network->fabric, arc, &model, ++network->changes, failure);
    return link_model_equal(&model, &lab->board->models[arc]) || lab_shape(lab, arc, &model, failure);
}

static bool lay_links(struct real_network *network, struct failure *failure)
{
    const struct setup *setup = network->setup;
    bool laid = true;

    network->shapes = setup->lab || setup->shaper == SHAPER_NETEM;
    if (!setup->lab) {
        network->own_fabric = (struct fabric){.topology = &setup->topology,
                                              .kind = network->shapes ? FABRIC_NETEM : FABRIC_PLAIN,
                                              .seed = setup->seed};
        network->fabric = &network->own_fabric;
        return fabric_build(&network->own_fabric, &setup->links, failure);
    }
    watchdog_hold(); /* until the lab has its links back as they were */
    network->fabric = &setup->lab->fabric;
    if (setup->follows_routes)
        return true;
    network->before =
        duplicate(setup->lab->board->models, (size_t)setup->links.arc_count, sizeof *network->before);
    for (int32_t arc = 0; laid && arc < setup->links.arc_count; arc++)
        laid = shape(network, arc, failure);
    return laid;
}

bool real_network_open(struct real_network *network, const struct setup *setup, struct failure *failure)
{
    size_t nodes = (size_t)setup->topology.node_count;

    *network = (struct real_network){.setup = setup,
                                     .sockets = allocate(nodes, sizeof *network->sockets),
                                     .addresses = allocate(nodes, sizeof *network->addresses)};
    memset(network->sockets, -1, nodes * sizeof *network->sockets);
    conditions_init(&network->conditions, setup);
    if (!reserve_descriptors(2 * nodes, failure) || (setup->net == NET_NETNS && !lay_links(network, failure)))
        return false;
    for (int32_t node = 0; node < setup->topology.node_count; node++) {
        union address *address = &network->addresses[node];

        *address = address_v4(network->fabric ? INADDR_ANY : INADDR_LOOPBACK, 0);
        if ((network->fabric && !fabric_enter(network->fabric, node, failure)) ||
            (network->sockets[node] = udp_open(address, failure)) < 0)
            return false;
        if (network->fabric)
            address->v4.sin_addr.s_addr = htonl(fabric_address(node));
    }
    return real_network_advance(network, 0, failure);
}

void real_network_close(struct real_network *network)
{
    struct failure ignored;

    for (int32_t arc = 0; network->before && arc < network->setup->links.arc_count; arc++)
        if (!link_model_equal(&network->before[arc], &network->setup->lab->board->models[arc]))
            lab_shape(network->setup->lab, arc, &network->before[arc], &ignored);
    watchdog_release();
    for (int32_t node = 0; node < network->setup->topology.node_count; node++)
        if (network->sockets[node] >= 0)
            close(network->sockets[node]);
    fabric_free(&network->own_fabric);
    conditions_free(&network->conditions);
    free(network->sockets);
    free(network->addresses);
    free(network->before);
}

static bool crosses(const int32_t *sides, const struct topology *topology, int32_t arc)
{
    return sides && sides[topology->head[arc]] != sides[topology_tail(topology, arc)];
}

bool real_network_advance(struct real_network *network, int64_t now_us, struct failure *failure)
{
    const struct topology *topology = &network->setup->topology;
    bool shaped = true;

    while (shaped && network->shapes && conditions_next_fault(&network->conditions) <= now_us) {
        const int32_t *sides = network->conditions.sides;
        const struct fault *fault = conditions_advance(&network->conditions);

        if (fault->kind->changes_model || fault->kind->switches_link)
            shaped = shape(network, fault->change.arc, failure) &&
                     shape(network, topology->reverse[fault->change.arc], failure);
        for (int32_t arc = 0;
             shaped && sides != network->conditions.sides && arc < topology_arc_count(topology); arc++)
            if (crosses(sides, topology, arc) != crosses(network->conditions.sides, topology, arc))
                shaped = shape(network, arc, failure);
    }
    return shaped;
}

bool real_network_holds_datagrams(const struct real_network *network)
{
    return network->shapes &&
           (network->fabric->kind == FABRIC_NETEM ? fabric_holds_packets(network->fabric)
                                                  : network->setup->lab->board->relayed > 0);
}
