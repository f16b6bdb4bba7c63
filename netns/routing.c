#include "netns/routing.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/ethtool.h>
#include <linux/if.h>
#include <linux/ip.h>
#include <linux/sockios.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "netns/fabric.h"

void routing_prepare_device(struct netlink *netlink, int device)
{
    enum { LOOSE = 2 };
    struct ifinfomsg link = {.ifi_index = device};
    struct nlmsghdr *request = netlink_request(netlink, RTM_SETLINK, 0, &link, sizeof link);
    struct nlattr *families = mnl_attr_nest_start(request, IFLA_AF_SPEC);
    struct nlattr *family = mnl_attr_nest_start(request, AF_INET);
    struct nlattr *settings = mnl_attr_nest_start(request, IFLA_INET_CONF);

    mnl_attr_put_u32(request, IPV4_DEVCONF_FORWARDING, 1);
    mnl_attr_put_u32(request, IPV4_DEVCONF_RP_FILTER, LOOSE);
    mnl_attr_nest_end(request, settings);
    mnl_attr_nest_end(request, family);
    if (access("/proc/self/net/if_inet6", F_OK) == 0) {
        family = mnl_attr_nest_start(request, AF_INET6);
        mnl_attr_put_u8(request, IFLA_INET6_ADDR_GEN_MODE, IN6_ADDR_GEN_MODE_NONE);
        mnl_attr_nest_end(request, family);
    }
    mnl_attr_nest_end(request, families);
}

void routing_disable_offload(struct netlink *netlink, int32_t port)
{
    struct ifreq request = {.ifr_data = &(struct ethtool_value){.cmd = ETHTOOL_STXCSUM, .data = 0}};

    snprintf(request.ifr_name, sizeof request.ifr_name, "eth%d", port);
    if (!netlink->error && ioctl(mnl_socket_get_fd(netlink->socket), SIOCETHTOOL, &request) < 0)
        netlink->error = errno;
}

static void add_route(struct netlink *netlink, int32_t destination, int32_t arc, int32_t gateway)
{
    struct rtmsg route = {.rtm_family = AF_INET,
                          .rtm_dst_len = 32,
                          .rtm_table = RT_TABLE_MAIN,
                          .rtm_protocol = RTPROT_STATIC,
                          .rtm_type = RTN_UNICAST};
    struct nlmsghdr *request = netlink_request(netlink, RTM_NEWROUTE, NLM_F_CREATE, &route, sizeof route);

    mnl_attr_put_u32(request, RTA_DST, htonl(fabric_address(destination)));
    mnl_attr_put_u32(request, RTA_GATEWAY, htonl(fabric_address(gateway)));
    mnl_attr_put_u32(request, RTA_OIF, (uint32_t)fabric_device(arc));
}

void routing_add_routes(struct netlink *netlink, const struct topology *topology, int32_t node)
{
    int32_t *queue = allocate((size_t)topology->node_count, sizeof *queue), count = 1;
    int32_t *first_arcs =
        allocate((size_t)topology->node_count, sizeof *first_arcs); /* plus one, once reached */

    queue[0] = node;
    first_arcs[node] = 1;
    for (int32_t i = 0; i < count; i++)
        for (int32_t arc = topology->first_arc[queue[i]]; arc < topology->first_arc[queue[i] + 1]; arc++) {
            int32_t reached = topology->head[arc], first = i ? first_arcs[queue[i]] - 1 : arc;

            if (first_arcs[reached])
                continue;
            first_arcs[reached] = first + 1;
            queue[count++] = reached;
            if (i)
                add_route(netlink, reached, first, topology->head[first]);
        }
    free(queue);
    free(first_arcs);
}
