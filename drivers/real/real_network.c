#include "drivers/real/real_network.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/processes.h"
#include "net/endpoint.h"
#include "netns/netem.h"

static bool check_size(const struct setup *setup, struct failure *failure)
{
    const struct topology *topology = &setup->topology;

    if (topology->node_count <= SITE_NODE_LIMIT && topology_arc_count(topology) <= 2 * FABRIC_LINK_LIMIT)
        return true;
    return REFUSE(failure, "%s and %s are too many for real processes, which take %s and %s; use --net sim",
                  show_count(topology->node_count, "node").text,
                  show_count((int64_t)topology->links.count, "link").text, show_number(SITE_NODE_LIMIT).text,
                  show_number(FABRIC_LINK_LIMIT).text);
}

/* The links as they begin, and as the planned faults change them. */
static bool check_netem(const struct setup *setup, struct failure *failure)
{
    for (size_t i = 0; i < setup->faults.count; i++) {
        const struct fault *fault = &setup->faults.at[i];

        if (fault->kind == FAULT_LINK && !netem_check(&fault->change.patch.model, failure))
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

bool site_choose(struct setup *setup, struct failure *fallback, struct failure *failure)
{
    if (setup->net == NET_SIM || !check_size(setup, failure))
        return setup->net == NET_SIM;
    if (setup->net != NET_AUTO && setup->net != NET_NETNS)
        return !setup->lab ||
               REFUSE(failure, "a lab's network is namespaces; give -t for another, or use --net sim");
    return setup->lab ? choose_lab(setup, failure) : choose_own(setup, fallback, failure);
}

static bool shape(struct site *site, int32_t arc, struct failure *failure)
{
    struct link_model model = conditions_link(&site->conditions, arc);
    struct lab *lab = site->setup->lab;

    if (!lab)
        return fabric_shape(site->fabric, arc, &model, ++site->changes, failure);
    return link_model_equal(&model, &lab->board->models[arc]) || lab_shape(lab, arc, &model, failure);
}

static bool lay_links(struct site *site, struct failure *failure)
{
    const struct setup *setup = site->setup;
    bool laid = true;

    site->shapes = setup->lab || setup->shaper == SHAPER_NETEM;
    if (!setup->lab) {
        site->own_fabric = (struct fabric){.topology = &setup->topology,
                                           .kind = site->shapes ? FABRIC_NETEM : FABRIC_PLAIN,
                                           .seed = setup->seed};
        site->fabric = &site->own_fabric;
        return fabric_build(&site->own_fabric, &setup->links, failure);
    }
    site->fabric = &setup->lab->fabric;
    site->before = duplicate(setup->lab->board->models, (size_t)setup->links.arc_count, sizeof *site->before);
    for (int32_t arc = 0; laid && arc < setup->links.arc_count; arc++)
        laid = shape(site, arc, failure);
    return laid;
}

bool site_open(struct site *site, const struct setup *setup, struct failure *failure)
{
    size_t nodes = (size_t)setup->topology.node_count;

    *site = (struct site){.setup = setup,
                          .sockets = allocate(nodes, sizeof *site->sockets),
                          .addresses = allocate(nodes, sizeof *site->addresses)};
    memset(site->sockets, -1, nodes * sizeof *site->sockets);
    conditions_init(&site->conditions, setup);
    if (!reserve_descriptors(2 * nodes, failure) || (setup->net == NET_NETNS && !lay_links(site, failure)))
        return false;
    for (int32_t node = 0; node < setup->topology.node_count; node++) {
        union address *address = &site->addresses[node];

        *address = address_v4(site->fabric ? INADDR_ANY : INADDR_LOOPBACK, 0);
        if ((site->fabric && !fabric_enter(site->fabric, node, failure)) ||
            (site->sockets[node] = udp_open(address, failure)) < 0)
            return false;
        if (site->fabric)
            address->v4.sin_addr.s_addr = htonl(fabric_address(node));
    }
    return site_advance(site, 0, failure);
}

void site_close(struct site *site)
{
    struct failure ignored;

    for (int32_t arc = 0; site->before && arc < site->setup->links.arc_count; arc++)
        if (!link_model_equal(&site->before[arc], &site->setup->lab->board->models[arc]))
            lab_shape(site->setup->lab, arc, &site->before[arc], &ignored);
    for (int32_t node = 0; node < site->setup->topology.node_count; node++)
        if (site->sockets[node] >= 0)
            close(site->sockets[node]);
    fabric_free(&site->own_fabric);
    conditions_free(&site->conditions);
    free(site->sockets);
    free(site->addresses);
    free(site->before);
}

static bool crosses(const int32_t *sides, const struct topology *topology, int32_t arc)
{
    return sides && sides[topology->head[arc]] != sides[topology_tail(topology, arc)];
}

bool site_advance(struct site *site, int64_t now_us, struct failure *failure)
{
    const struct topology *topology = &site->setup->topology;
    bool shaped = true;

    while (shaped && site->shapes && conditions_next_fault(&site->conditions) <= now_us) {
        const int32_t *sides = site->conditions.sides;
        const struct fault *fault = conditions_advance(&site->conditions);

        if (fault->kind == FAULT_LINK)
            shaped = shape(site, fault->change.arc, failure) &&
                     shape(site, topology->reverse[fault->change.arc], failure);
        for (int32_t arc = 0; shaped && sides != site->conditions.sides && arc < topology_arc_count(topology);
             arc++)
            if (crosses(sides, topology, arc) != crosses(site->conditions.sides, topology, arc))
                shaped = shape(site, arc, failure);
    }
    return shaped;
}

bool site_holds_datagrams(const struct site *site)
{
    return site->shapes && (site->fabric->kind == FABRIC_NETEM ? fabric_holds_packets(site->fabric)
                                                               : site->setup->lab->board->relayed > 0);
}
