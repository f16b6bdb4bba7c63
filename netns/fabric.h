/* A topology in the kernel: a network namespace for each node, and a veth pair for each link. A node has one
 * address, and a device for each port. Neighbour entries are static, so that no message waits for ARP. */
#ifndef NETNS_FABRIC_H
#define NETNS_FABRIC_H

#include "netns/netlink.h"
#include "topology/link.h"

enum { FABRIC_LINK_LIMIT = 20000 };

enum fabric_kind {
    FABRIC_PLAIN,
    FABRIC_NETEM,
    FABRIC_RELAYED, /* each link is cut in two, and the halves end in a hub: see lab/relay.h */
};

/* Fixed routes take the fewest hops, whatever happens. The others go round a link that is down. */
enum routing { ROUTING_FIXED, ROUTING_HOPS, ROUTING_DELAY };

/* Fill in the first part. */
struct fabric {
    const struct topology *topology;
    enum fabric_kind kind;
    bool routed; /* for any program: nodes forward, and have a loopback device. lab/router.h adds routes */
    enum routing routing;
    uint64_t seed; /* of netem's draws */

    int *namespaces; /* a descriptor for each node, and then the hub's */
};

/* These leave the process in one of the namespaces. Call fabric_free() even after a failure. */
bool fabric_build(struct fabric *fabric, const struct link_table *links, struct failure *failure);
bool fabric_enter(const struct fabric *fabric, int32_t node, struct failure *failure);
/* Under netem. Number the changes from 1, so that a link does not repeat its draws after each. */
bool fabric_shape(const struct fabric *fabric, int32_t arc, const struct link_model *model, uint64_t change,
                  struct failure *failure);
/* A device forgets its neighbour when it is switched off. */
void fabric_add_neighbour(struct netlink *netlink, int device, int32_t peer);
bool fabric_holds_packets(const struct fabric *fabric);
void fabric_free(struct fabric *fabric);

/* What this system allows, found by trying it in a child process. A status of 0 means that it does. */
struct fabric_support {
    struct failure namespaces, netem;
    bool netem_seeded;
};

struct fabric_support fabric_probe(void);

static inline uint32_t fabric_address(int32_t node)
{
    return (10U << 24) + (uint32_t)node + 1;
}

/* The index of the device from which an arc leaves; for an arc past the last, of that arc's end in the hub.
 * The two ends of a veth pair must differ in it, or the kernel takes a second to notice their carrier. */
static inline int fabric_device(int32_t arc)
{
    return 1000 + arc;
}

#endif
