#include "netns/routing.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/ethtool.h>
#include <linux/if.h>
#include <linux/ip.h>
#include <linux/sockios.h>
#include <stdio.h>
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

void routing_set_route(struct netlink *netlink, const struct topology *topology, int32_t destination,
                       int32_t arc, int32_t most_hops)
{
    bool is_direct = topology->head[arc] == destination;
    struct rtmsg route = {.rtm_family = AF_INET,
                          .rtm_dst_len = 32,
                          .rtm_table = RT_TABLE_MAIN,
                          .rtm_protocol = RTPROT_STATIC,
                          .rtm_scope = is_direct ? RT_SCOPE_LINK : RT_SCOPE_UNIVERSE,
                          .rtm_type = RTN_UNICAST,
                          .rtm_flags = is_direct ? 0 : RTNH_F_ONLINK};
    struct nlmsghdr *request =
        netlink_request(netlink, RTM_NEWROUTE, NLM_F_CREATE | NLM_F_REPLACE, &route, sizeof route);

    mnl_attr_put_u32(request, RTA_DST, htonl(fabric_address(destination)));
    mnl_attr_put_u32(request, RTA_OIF, (uint32_t)fabric_device(arc));
    if (!is_direct)
        mnl_attr_put_u32(request, RTA_GATEWAY, htonl(fabric_address(topology->head[arc])));
    if (most_hops > IPDEFTTL) {
        struct nlattr *metrics = mnl_attr_nest_start(request, RTA_METRICS);

        mnl_attr_put_u32(request, RTAX_HOPLIMIT, MAXTTL);
        mnl_attr_nest_end(request, metrics);
    }
}
