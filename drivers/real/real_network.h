/* Where a real run takes place: a UDP socket for each node, on loopback or in its namespace, and whatever
 * shapes the links beneath them. It outlives the nodes, so what one sent before it was killed still
 * arrives. */
#ifndef DRIVERS_REAL_REAL_NETWORK_H
#define DRIVERS_REAL_REAL_NETWORK_H

#include "engine/scenario/faults/conditions.h"
#include "net/address.h"
#include "netns/lab/lab.h"

enum { REAL_NODE_LIMIT = 4096 };

struct real_network {
    const struct setup *setup;
    int *sockets;
    union address *addresses;
    bool shapes; /* netem or a lab's relay does, so the nodes need not */

    struct fabric own_fabric;
    const struct fabric *fabric; /* that or a lab's; NULL on loopback */
    struct conditions conditions;
    uint64_t changes;          /* of its own fabric's links, so far */
    struct link_model *before; /* per arc: what a lab gets back */
};

/* Settles `auto`. Where the system denied the first choice, `fallback` says what is used and why. */
bool real_network_choose(struct setup *setup, struct failure *fallback, struct failure *failure);

/* Call site_close() even after a failure. */
bool real_network_open(struct real_network *network, const struct setup *setup, struct failure *failure);
void real_network_close(struct real_network *network);

/* Applies the planned faults up to this time to the links. */
bool real_network_advance(struct real_network *network, int64_t now_us, struct failure *failure);
bool real_network_holds_datagrams(const struct real_network *network);

#endif
