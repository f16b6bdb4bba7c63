/* The floor for a network: a square grid of namespaces, with veth pairs that are up and have addresses, and
 * nothing else. It ends without taking them down. */
#include <arpa/inet.h>
#include <linux/if.h>
#include <linux/veth.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/processes.h"
#include "netns/namespaces.h"
#include "netns/netlink.h"

static struct netlink netlink;

static void add_pair(int device, int other_namespace)
{
    struct nlmsghdr *request =
        netlink_request(&netlink, RTM_NEWLINK, NLM_F_CREATE, &(struct ifinfomsg){.ifi_index = device},
                        sizeof(struct ifinfomsg));
    struct nlattr *nests[3] = {mnl_attr_nest_start(request, IFLA_LINKINFO)};

    mnl_attr_put_strz(request, IFLA_INFO_KIND, "veth");
    nests[1] = mnl_attr_nest_start(request, IFLA_INFO_DATA);
    nests[2] = mnl_attr_nest_start(request, VETH_INFO_PEER);
    ((struct ifinfomsg *)mnl_nlmsg_put_extra_header(request, sizeof(struct ifinfomsg)))->ifi_index =
        device + 1;
    mnl_attr_put_u32(request, IFLA_NET_NS_FD, (uint32_t)other_namespace);
    for (int i = 3; i--;)
        mnl_attr_nest_end(request, nests[i]);
}

static void bring_up(int device)
{
    netlink_request(&netlink, RTM_SETLINK, 0,
                    &(struct ifinfomsg){.ifi_index = device, .ifi_flags = IFF_UP, .ifi_change = IFF_UP},
                    sizeof(struct ifinfomsg));
    mnl_attr_put_u32(netlink_request(&netlink, RTM_NEWADDR, NLM_F_CREATE,
                                     &(struct ifaddrmsg){AF_INET, 31, .ifa_index = (uint32_t)device},
                                     sizeof(struct ifaddrmsg)),
                     IFA_LOCAL, htonl((10U << 24) + (uint32_t)device));
}

int main(int argc, char **argv)
{
    enum { EAST = 10, WEST, SOUTH, NORTH, MOST_NODES = 4096 };
    static int namespaces[MOST_NODES];
    int side = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, nodes = side * side;
    struct failure failure = {.text = "give a side of 1 to 64, on a system that allows namespaces"};
    bool well = side > 0 && nodes <= MOST_NODES && reserve_descriptors((size_t)nodes, &failure);

    for (int node = 0; well && node < nodes; node++)
        well = (namespaces[node] = namespaces_add_network(&failure)) >= 0;
    for (int node = 0; well && node < nodes; node++) {
        const bool has[] = {node % side<side - 1, node % side> 0, node + side < nodes, node >= side};

        netlink_open(&netlink, namespaces[node]);
        for (int device = EAST; device <= NORTH; device++) {
            if (has[device - EAST] && (device == EAST || device == SOUTH))
                add_pair(device, namespaces[node + (device == EAST ? 1 : side)]);
            if (has[device - EAST])
                bring_up(device);
        }
        well = netlink_close(&netlink);
    }
    if (!well)
        fprintf(stderr, "%s\n", failure.text);
    return !well;
}
