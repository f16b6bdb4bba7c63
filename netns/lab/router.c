#include "netns/lab/router.h"

#include <errno.h>
#include <linux/if.h>
#include <stdlib.h>
#include <string.h>

#include "netns/routing.h"

/* More than any way over links that work. Where there is none, packets go as far as the cut and vanish. */
#define COST_OF_A_CUT (LONGEST_DELAY_US * LAB_NODE_LIMIT * LAB_NODE_LIMIT)

struct device_watch {
    uv_poll_t poll;
    struct mnl_socket *socket;
    struct router *router;
    int32_t node;
    bool has_news;
};

/* Between equal delays, the hops decide. */
static int64_t cost_of(const struct lab *lab, const bool *is_off, int32_t arc)
{
    if (lab->fabric.routing == ROUTING_FIXED)
        return 1;
    if (lab->board->is_cut[arc] || (is_off && (is_off[arc] || is_off[lab->topology.reverse[arc]])))
        return COST_OF_A_CUT;
    return 1 + (lab->fabric.routing == ROUTING_DELAY ? lab->board->models[arc].delay_us * LAB_NODE_LIMIT : 0);
}

/* Bellman and Ford's, with a queue. Where all costs are equal, that is a breadth-first search. */
struct way *router_find_ways(const struct lab *lab, const bool *is_off, int32_t source)
{
    const struct topology *topology = &lab->topology;
    struct way *ways = allocate((size_t)topology->node_count, sizeof *ways);
    int32_t queue[LAB_NODE_LIMIT] = {source};
    bool is_queued[LAB_NODE_LIMIT] = {0};

    for (int32_t node = 0; node < topology->node_count; node++)
        ways[node] = (struct way){.first_arc = -1, .cost = node == source ? 0 : INT64_MAX};
    for (size_t front = 0, back = 1; front < back; front++) {
        int32_t node = queue[front % LAB_NODE_LIMIT];
        struct way way = ways[node];

        is_queued[node] = false;
        for (int32_t arc = topology->first_arc[node]; arc < topology->first_arc[node + 1]; arc++) {
            int32_t next = topology->head[arc];
            int64_t cost = way.cost + cost_of(lab, is_off, arc);

            if (cost >= ways[next].cost)
                continue;
            ways[next] = (struct way){node == source ? arc : way.first_arc, way.hops + 1,
                                      way.delay_us + lab->board->models[arc].delay_us, cost};
            if (!is_queued[next])
                queue[back++ % LAB_NODE_LIMIT] = next;
            is_queued[next] = true;
        }
    }
    return ways;
}

static int32_t *routes_of(const struct router *router, int32_t node)
{
    return router->laid + (ptrdiff_t)node * router->lab->topology.node_count;
}

static void forget_routes(struct router *router, int32_t node)
{
    memset(routes_of(router, node), -1, (size_t)router->lab->topology.node_count * sizeof *router->laid);
}

/* Sends the kernel what differs. That fails if a device has just been switched off, of which news will come.
 */
static bool lay_routes(struct router *router, int32_t node)
{
    const struct topology *topology = &router->lab->topology;
    struct way *ways = router_find_ways(router->lab, router->is_off, node);
    int32_t *laid = routes_of(router, node);
    struct netlink netlink;

    netlink_open(&netlink, router->lab->fabric.namespaces[node]);
    for (int32_t other = 0; other < topology->node_count; other++) {
        int32_t arc = ways[other].first_arc;

        if (arc < 0 || arc == laid[other] || router->is_off[arc])
            continue;
        if (topology->head[arc] == other)
            fabric_add_neighbour(&netlink, fabric_device(arc), other);
        /* A way may grow longer while its first arc stays. */
        routing_set_route(&netlink, topology, other, arc,
                          router->lab->fabric.routing == ROUTING_FIXED ? ways[other].hops
                                                                       : topology->node_count - 1);
        laid[other] = arc;
    }
    free(ways);
    if (netlink_close(&netlink))
        return true;
    forget_routes(router, node);
    return false;
}

void router_update(struct router *router)
{
    if (router->lab->fabric.routing == ROUTING_FIXED)
        return;
    for (int32_t node = 0; node < router->lab->topology.node_count; node++)
        lay_routes(router, node);
}

static int note_device(const struct nlmsghdr *message, void *context)
{
    struct device_watch *watch = context;
    const struct ifinfomsg *device = mnl_nlmsg_get_payload(message);
    const int32_t *arcs = &watch->router->lab->topology.first_arc[watch->node];
    int32_t arc = device->ifi_index - fabric_device(0);
    bool is_off = !(device->ifi_flags & IFF_UP);

    if (arc >= arcs[0] && arc < arcs[1] && watch->router->is_off[arc] != is_off) {
        watch->router->is_off[arc] = is_off;
        watch->has_news = true;
    }
    return MNL_CB_OK;
}

static void on_news(uv_poll_t *poll, int status, int events)
{
    struct device_watch *watch = poll->data;
    _Alignas(8) char news[8192];

    watch->has_news = false;
    for (ssize_t size;
         (size = mnl_socket_recvfrom(watch->socket, news, sizeof news)) > 0 || (size && errno == ENOBUFS);)
        if (size > 0)
            mnl_cb_run(news, (size_t)size, 0, 0, note_device, watch);
    /* libuv stops listening to a socket that has overflowed. */
    uv_poll_start(poll, UV_READABLE, on_news);
    if (!watch->has_news)
        return;
    forget_routes(watch->router, watch->node);
    lay_routes(watch->router, watch->node);
    router_update(watch->router);
}

/* The process is in the node's namespace. */
static bool watch_devices(struct router *router, uv_loop_t *loop, int32_t node)
{
    struct device_watch *watch = &router->watches[node];

    *watch = (struct device_watch){.poll.data = watch,
                                   .socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC | SOCK_NONBLOCK),
                                   router,
                                   node};
    return watch->socket && mnl_socket_bind(watch->socket, RTMGRP_LINK, MNL_SOCKET_AUTOPID) == 0 &&
           uv_poll_init(loop, &watch->poll, mnl_socket_get_fd(watch->socket)) == 0 &&
           uv_poll_start(&watch->poll, UV_READABLE, on_news) == 0;
}

bool router_start(struct router *router, uv_loop_t *loop, const struct lab *lab, struct failure *failure)
{
    size_t nodes = (size_t)lab->topology.node_count;

    *router = (struct router){lab, allocate(nodes * nodes, sizeof *router->laid),
                              allocate((size_t)lab->board->arc_count, sizeof *router->is_off),
                              allocate(nodes, sizeof *router->watches)};
    for (int32_t node = 0; node < lab->topology.node_count; node++) {
        forget_routes(router, node);
        if (!lay_routes(router, node) || !watch_devices(router, loop, node))
            return FAIL(failure, "cannot give the nodes their routes: %s", strerror(errno));
    }
    return true;
}
