/* Batches of rtnetlink requests, in the network namespace in which the batch was opened. The first error is
 * kept, and later requests are skipped. */
#ifndef NETNS_NETLINK_H
#define NETNS_NETLINK_H

#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>

struct netlink {
    struct mnl_socket *socket;
    int error;             /* an errno */
    uint16_t failed_type;  /* of the request that met it */
    struct nlmsghdr *last; /* the request being written */
    _Alignas(8) char batch[32768];
};

/* Moves this process into the namespace, and leaves it there. */
void netlink_open(struct netlink *netlink, int namespace);
/* Starts a request of at most 1 KiB with this header. The caller adds attributes. */
struct nlmsghdr *netlink_request(struct netlink *netlink, uint16_t type, uint16_t flags, const void *header,
                                 size_t size);
/* Calls back with each object of a kind. */
void netlink_dump(struct netlink *netlink, uint16_t type, size_t header_size, mnl_cb_t visit, void *context);
/* Asks about one object, for what the question itself does. The answer is dropped. */
void netlink_touch(struct netlink *netlink, uint16_t type, const void *header, size_t size);
/* Sends what is left. False after any error, which is then in errno. */
bool netlink_close(struct netlink *netlink);

#endif
