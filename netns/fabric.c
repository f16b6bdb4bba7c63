#include "netns/fabric.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/if.h>
#include <linux/if_ether.h>
#include <linux/veth.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/os/interrupt.h"
#include "netns/namespaces.h"
#include "netns/netem.h"
#include "netns/routing.h"

enum {
    /* Too small for IPv6, which then neither sets itself up nor chatters; large enough for our datagrams. */
    QUIET_MTU = 1279,
    CARRIER_PATIENCE_US = 10000000,
    PATIENCE_PER_ARC_US = 10000,
    LOOPBACK = 1, /* its index */
};

static int32_t namespace_count(const struct fabric *fabric)
{
    return fabric->topology->node_count + (fabric->kind == FABRIC_RELAYED);
}

static uint64_t seed_of(const struct fabric *fabric, int32_t arc, uint64_t change)
{
    struct random random = random_stream(fabric->seed, STREAM_SHAPER, mix((uint64_t)arc, change));

    return random_next(&random);
}

static bool finish(struct netlink *netlink, struct failure *failure)
{
    if (netlink_close(netlink))
        return interrupt_check(failure);
    if (netlink->failed_type == RTM_NEWQDISC && errno == ENOENT)
        return FAIL(
            failure,
            "this kernel has no netem; try `sudo modprobe sch_netem`, which on Ubuntu may need the package linux-modules-extra");
    return FAIL(failure, "cannot set up the links between namespaces: %s%s", strerror(errno),
                errno == EOPNOTSUPP ? "; try `sudo modprobe veth`" : "");
}

static void put_hardware_address(struct nlmsghdr *request, uint16_t type, int32_t node)
{
    uint8_t address[ETH_ALEN] = {2, 0}; /* locally administered */

    memcpy(address + 2, &(uint32_t){htonl(fabric_address(node))}, sizeof(uint32_t));
    mnl_attr_put(request, type, sizeof address, address);
}

static void describe_end(const struct fabric *fabric, struct nlmsghdr *request, int32_t arc)
{
    const struct topology *topology = fabric->topology;
    bool in_hub = arc >= topology_arc_count(topology);
    int32_t node = in_hub ? topology->node_count : topology_tail(topology, arc);
    char name[IFNAMSIZ];

    snprintf(name, sizeof name, "eth%d", arc - topology->first_arc[node]);
    mnl_attr_put_strz(request, IFLA_IFNAME, name);
    mnl_attr_put_u32(request, IFLA_NET_NS_FD, (uint32_t)fabric->namespaces[node]);
    /* The hub takes any frame, so that only the nodes' own devices set a link's MTU. */
    mnl_attr_put_u32(request, IFLA_MTU, in_hub ? ETH_MAX_MTU : fabric->routed ? ETH_DATA_LEN : QUIET_MTU);
    /* One queue is much quicker to make, and a shaper must see packets one by one. */
    mnl_attr_put_u32(request, IFLA_NUM_TX_QUEUES, 1);
    mnl_attr_put_u32(request, IFLA_NUM_RX_QUEUES, 1);
    mnl_attr_put_u32(request, IFLA_GSO_MAX_SEGS, 1);
    put_hardware_address(request, IFLA_ADDRESS, node);
}

static void add_pair(const struct fabric *fabric, struct netlink *netlink, int32_t arc, int32_t other)
{
    struct ifinfomsg end = {.ifi_index = fabric_device(arc)};
    struct nlmsghdr *request =
        netlink_request(netlink, RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL, &end, sizeof end);

    describe_end(fabric, request, arc);

    struct nlattr *info = mnl_attr_nest_start(request, IFLA_LINKINFO);

    mnl_attr_put_strz(request, IFLA_INFO_KIND, "veth");

    struct nlattr *data = mnl_attr_nest_start(request, IFLA_INFO_DATA);
    struct nlattr *peer = mnl_attr_nest_start(request, VETH_INFO_PEER);

    *(struct ifinfomsg *)mnl_nlmsg_put_extra_header(request, sizeof end) =
        (struct ifinfomsg){.ifi_index = fabric_device(other)};
    describe_end(fabric, request, other);
    mnl_attr_nest_end(request, peer);
    mnl_attr_nest_end(request, data);
    mnl_attr_nest_end(request, info);
}

static bool add_pairs(const struct fabric *fabric, int32_t node, struct failure *failure)
{
    const struct topology *topology = fabric->topology;
    struct netlink netlink;

    netlink_open(&netlink, fabric->namespaces[node]);
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        int32_t other =
            fabric->kind == FABRIC_RELAYED ? topology_arc_count(topology) + arc : topology->reverse[arc];

        if (arc < other)
            add_pair(fabric, &netlink, arc, other);
    }
    return finish(&netlink, failure);
}

static void bring_up(const struct fabric *fabric, struct netlink *netlink, int device)
{
    struct ifinfomsg link = {.ifi_index = device, .ifi_flags = IFF_UP, .ifi_change = IFF_UP};

    if (fabric->routed && device >= fabric_device(0))
        routing_prepare_device(netlink, device);
    netlink_request(netlink, RTM_SETLINK, 0, &link, sizeof link);
}

/* An address with a peer brings a route to that peer with it, which would stand in the way of a detour. */
static void add_address(const struct fabric *fabric, struct netlink *netlink, int device, int32_t node,
                        int32_t peer)
{
    struct ifaddrmsg address = {.ifa_family = AF_INET, .ifa_prefixlen = 32, .ifa_index = (uint32_t)device};
    struct nlmsghdr *request = netlink_request(netlink, RTM_NEWADDR, NLM_F_CREATE, &address, sizeof address);

    mnl_attr_put_u32(request, IFA_LOCAL, htonl(fabric_address(node)));
    mnl_attr_put_u32(request, IFA_ADDRESS, htonl(fabric_address(peer)));
    if (fabric->routing != ROUTING_FIXED && peer != node)
        mnl_attr_put_u32(request, IFA_FLAGS, IFA_F_NOPREFIXROUTE);
}

void fabric_add_neighbour(struct netlink *netlink, int device, int32_t peer)
{
    struct ndmsg entry = {.ndm_family = AF_INET, .ndm_ifindex = device, .ndm_state = NUD_PERMANENT};
    struct nlmsghdr *request =
        netlink_request(netlink, RTM_NEWNEIGH, NLM_F_CREATE | NLM_F_REPLACE, &entry, sizeof entry);

    mnl_attr_put_u32(request, NDA_DST, htonl(fabric_address(peer)));
    put_hardware_address(request, NDA_LLADDR, peer);
}

static bool configure_node(const struct fabric *fabric, const struct link_table *links, int32_t node,
                           struct failure *failure)
{
    const struct topology *topology = fabric->topology;
    struct netlink netlink;

    netlink_open(&netlink, fabric->namespaces[node]);
    for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
        struct link_model model = link_table_get(links, arc);

        /* On a device that is up, a new queue would wait for the old one to fall silent. */
        if (fabric->kind == FABRIC_NETEM)
            netem_set(&netlink, fabric_device(arc), &model, seed_of(fabric, arc, 0));
        bring_up(fabric, &netlink, fabric_device(arc));
        add_address(fabric, &netlink, fabric_device(arc), node, topology->head[arc]);
        fabric_add_neighbour(&netlink, fabric_device(arc), topology->head[arc]);
        if (fabric->kind == FABRIC_RELAYED)
            routing_disable_offload(&netlink, arc - topology->first_arc[node]);
    }
    if (fabric->routed) {
        bring_up(fabric, &netlink, LOOPBACK);
        add_address(fabric, &netlink, LOOPBACK, node, node);
    }
    return finish(&netlink, failure);
}

static bool configure_hub(const struct fabric *fabric, struct failure *failure)
{
    int32_t arcs = topology_arc_count(fabric->topology);
    struct netlink netlink;

    netlink_open(&netlink, fabric->namespaces[fabric->topology->node_count]);
    for (int32_t arc = 0; arc < arcs; arc++)
        bring_up(fabric, &netlink, fabric_device(arcs + arc));
    return finish(&netlink, failure);
}

static int check_state(const struct nlattr *attribute, void *waiting)
{
    *(bool *)waiting |=
        mnl_attr_get_type(attribute) == IFLA_OPERSTATE && mnl_attr_get_u8(attribute) != IF_OPER_UP;
    return MNL_CB_OK;
}

typedef VECTOR(int) device_list;

static int note_if_waiting(const struct nlmsghdr *message, void *devices)
{
    const struct ifinfomsg *link = mnl_nlmsg_get_payload(message);
    bool is_waiting = false;
    int status = link->ifi_index < fabric_device(0)
                     ? MNL_CB_OK
                     : mnl_attr_parse(message, sizeof *link, check_state, &is_waiting);

    if (is_waiting)
        PUSH(*(device_list *)devices, link->ifi_index);
    return status;
}

/* The kernel notices a carrier in the background, and until then drops what is sent. It calls a link up just
 * before it starts the link's queue, so a request that changes nothing waits for its lock.
 *
 * Once it has fallen behind, it looks at only some hundred devices a second. A recent kernel looks at once at
 * one that it is asked about, and an older one is given the time. */
static bool await_carriers(const struct fabric *fabric, int namespace, struct failure *failure)
{
    int64_t deadline_us = monotonic_us() + CARRIER_PATIENCE_US +
                          PATIENCE_PER_ARC_US * (int64_t)topology_arc_count(fabric->topology);

    for (; monotonic_us() < deadline_us; usleep(200)) {
        struct netlink netlink;
        device_list waiting = {0};

        netlink_open(&netlink, namespace);
        netlink_dump(&netlink, RTM_GETLINK, sizeof(struct ifinfomsg), note_if_waiting, &waiting);
        for (size_t i = 0; i < waiting.count; i++)
            netlink_touch(&netlink, RTM_GETLINK, &(struct ifinfomsg){.ifi_index = waiting.at[i]},
                          sizeof(struct ifinfomsg));
        free(waiting.at);
        netlink_request(&netlink, RTM_SETLINK, 0, &(struct ifinfomsg){.ifi_index = LOOPBACK},
                        sizeof(struct ifinfomsg));
        if (!finish(&netlink, failure) || !interrupt_check(failure))
            return false;
        if (!waiting.count)
            return true;
    }
    return FAIL(failure, "the links between namespaces did not come up");
}

bool fabric_build(struct fabric *fabric, const struct link_table *links, struct failure *failure)
{
    int32_t nodes = fabric->topology->node_count, count = namespace_count(fabric);
    bool built = true;

    fabric->namespaces = allocate((size_t)count, sizeof *fabric->namespaces);
    memset(fabric->namespaces, -1, (size_t)count * sizeof *fabric->namespaces);
    for (int32_t i = 0; built && i < count; i++)
        built = (fabric->namespaces[i] = namespaces_add_network(failure)) >= 0 && interrupt_check(failure);
    for (int32_t node = 0; built && node < nodes; node++)
        built = add_pairs(fabric, node, failure);
    for (int32_t i = 0; built && i < count; i++)
        built = i < nodes ? configure_node(fabric, links, i, failure) : configure_hub(fabric, failure);
    for (int32_t i = 0; built && i < count; i++)
        built = await_carriers(fabric, fabric->namespaces[i], failure);
    return built;
}

bool fabric_enter(const struct fabric *fabric, int32_t node, struct failure *failure)
{
    return setns(fabric->namespaces[node], CLONE_NEWNET) == 0 ||
           FAIL(failure, "cannot enter a node's namespace: %s", strerror(errno));
}

bool fabric_shape(const struct fabric *fabric, int32_t arc, const struct link_model *model, uint64_t change,
                  struct failure *failure)
{
    struct netlink netlink;

    netlink_open(&netlink, fabric->namespaces[topology_tail(fabric->topology, arc)]);
    netem_set(&netlink, fabric_device(arc), model, seed_of(fabric, arc, change));
    return finish(&netlink, failure);
}

bool fabric_holds_packets(const struct fabric *fabric)
{
    int64_t packets = 0;

    for (int32_t node = 0; !packets && node < fabric->topology->node_count; node++) {
        struct netlink netlink;

        netlink_open(&netlink, fabric->namespaces[node]);
        packets = netem_backlog(&netlink);
        netlink_close(&netlink);
    }
    return packets;
}

void fabric_free(struct fabric *fabric)
{
    for (int32_t i = 0; fabric->namespaces && i < namespace_count(fabric); i++)
        if (fabric->namespaces[i] >= 0)
            close(fabric->namespaces[i]);
    free(fabric->namespaces);
    fabric->namespaces = NULL;
}
