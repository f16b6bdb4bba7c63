/* What a fabric needs so that any program can use it, across several hops. */
#ifndef NETNS_ROUTING_H
#define NETNS_ROUTING_H

#include "netns/netlink.h"
#include "topology/topology.h"

/* Before the device is up: it forwards, accepts a packet that came by another way than the answer will go,
 * and gives itself no IPv6 address. */
void routing_prepare_device(struct netlink *netlink, int device);
/* A relay passes frames on as they are, so the sender must finish their checksums itself. */
void routing_disable_offload(struct netlink *netlink, int32_t port);
/* Packets for the destination leave by this arc from now on, and live long enough for so many hops. */
void routing_set_route(struct netlink *netlink, const struct topology *topology, int32_t destination,
                       int32_t arc, int32_t most_hops);

#endif
