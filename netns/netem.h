/* The link model in the kernel: a netem queue on the device from which a direction leaves. */
#ifndef NETNS_NETEM_H
#define NETNS_NETEM_H

#include "net/link.h"
#include "netns/netlink.h"

/* Adds the queue, or changes it in place, so that what waits in it is kept. */
void netem_set(struct netlink *netlink, int device, const struct link_model *model);
/* How many packets wait in all queues of the namespace. */
int64_t netem_backlog(struct netlink *netlink);

#endif
