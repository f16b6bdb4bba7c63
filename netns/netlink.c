#include "netns/netlink.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

enum { LARGEST_REQUEST = 1024 };

void netlink_open(struct netlink *netlink, int namespace)
{
    netlink->last = NULL;
    netlink->failed_type = 0;
    netlink->socket =
        setns(namespace, CLONE_NEWNET) == 0 ? mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC) : NULL;
    netlink->error = netlink->socket ? 0 : errno;
}

static char *batch_end(struct netlink *netlink)
{
    return netlink->last ? mnl_nlmsg_get_payload_tail(netlink->last) : netlink->batch;
}

static void send_batch(struct netlink *netlink)
{
    if (!netlink->error && netlink->last &&
        mnl_socket_sendto(netlink->socket, netlink->batch, (size_t)(batch_end(netlink) - netlink->batch)) < 0)
        netlink->error = errno;
    netlink->last = NULL;
}

/* The kernel carries out a batch within the call that sends it, and answers only what fails. */
static void commit(struct netlink *netlink)
{
    const struct nlmsgerr *answer = mnl_nlmsg_get_payload((struct nlmsghdr *)netlink->batch);

    send_batch(netlink);
    if (!netlink->error &&
        recv(mnl_socket_get_fd(netlink->socket), netlink->batch, sizeof netlink->batch, MSG_DONTWAIT) > 0) {
        netlink->error = -answer->error;
        netlink->failed_type = answer->msg.nlmsg_type;
    }
}

struct nlmsghdr *netlink_request(struct netlink *netlink, uint16_t type, uint16_t flags, const void *header,
                                 size_t size)
{
    if (batch_end(netlink) + LARGEST_REQUEST > netlink->batch + sizeof netlink->batch)
        commit(netlink);
    netlink->last = mnl_nlmsg_put_header(memset(batch_end(netlink), 0, LARGEST_REQUEST));
    netlink->last->nlmsg_type = type;
    netlink->last->nlmsg_flags = NLM_F_REQUEST | flags;
    memcpy(mnl_nlmsg_put_extra_header(netlink->last, size), header, size);
    return netlink->last;
}

void netlink_dump(struct netlink *netlink, uint16_t type, size_t header_size, mnl_cb_t visit, void *context)
{
    static const char everything[64];

    netlink_request(netlink, type, NLM_F_DUMP, everything, header_size);
    send_batch(netlink);
    for (int status = MNL_CB_OK; !netlink->error && status == MNL_CB_OK;) {
        ssize_t size = mnl_socket_recvfrom(netlink->socket, netlink->batch, sizeof netlink->batch);

        status = size < 0 ? MNL_CB_ERROR : mnl_cb_run(netlink->batch, (size_t)size, 0, 0, visit, context);
        if (status == MNL_CB_ERROR)
            netlink->error = errno;
    }
}

void netlink_touch(struct netlink *netlink, uint16_t type, const void *header, size_t size)
{
    netlink_request(netlink, type, 0, header, size);
    send_batch(netlink);
    if (!netlink->error && mnl_socket_recvfrom(netlink->socket, netlink->batch, sizeof netlink->batch) < 0)
        netlink->error = errno;
}

bool netlink_close(struct netlink *netlink)
{
    commit(netlink);
    if (netlink->socket)
        mnl_socket_close(netlink->socket);
    errno = netlink->error;
    return !netlink->error;
}
