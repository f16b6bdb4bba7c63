/* The link model in the kernel: a netem queue on the device from which a direction leaves. */
#ifndef NETNS_NETEM_H
#define NETNS_NETEM_H

#include "netns/netlink.h"
#include "topology/link.h"

/* False for a model that the kernel would quietly turn into another. */
bool netem_check(const struct link_model *model, struct failure *failure);
bool netem_check_table(const struct link_table *links, struct failure *failure);

/* Adds the queue, or changes it in place, so that what waits in it is kept. Its draws start anew from the
 * seed, if the kernel takes one. */
void netem_set(struct netlink *netlink, int device, const struct link_model *model, uint64_t seed);
/* Whether the queues of the namespace took their seeds, as they do since Linux 6.6. */
bool netem_is_seeded(struct netlink *netlink);
/* How many packets wait in all queues of the namespace. */
int64_t netem_backlog(struct netlink *netlink);

#endif
