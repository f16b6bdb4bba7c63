#include "algorithms/order/shared/workload.h"

asynet_port order_random_port(struct asynet_node *node)
{
    int choices = 0;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        choices += asynet_can_send(node, port);
    if (!choices)
        return ASYNET_NO_PORT;

    int64_t to_skip = asynet_random(node, choices);

    for (asynet_port port = 0;; port++)
        if (asynet_can_send(node, port) && to_skip-- == 0)
            return port;
}
