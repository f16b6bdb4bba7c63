/* Keeps each node's routes in step with the lab's links. It also hears of every device that a user switches
 * off or on, since the kernel then forgets the routes through it. */
#ifndef NETNS_LAB_ROUTER_H
#define NETNS_LAB_ROUTER_H

#include <uv.h>

#include "netns/lab/lab.h"

struct router {
    const struct lab *lab;
    int32_t *laid; /* for each node and destination: the arc that the kernel has, or -1 */
    bool *is_off;  /* per arc: its device */
    struct device_watch *watches;
};

/* It runs as long as the process. */
bool router_start(struct router *router, uv_loop_t *loop, const struct lab *lab, struct failure *failure);
/* After a link was cut, mended or changed. */
void router_update(struct router *router);

struct way {
    int32_t first_arc; /* -1 to the node itself, and where no link leads */
    int32_t hops;
    int64_t delay_us, cost;
};

/* From one node to each, for the caller to free. `is_off` may be NULL. */
struct way *router_find_ways(const struct lab *lab, const bool *is_off, int32_t source);

#endif
