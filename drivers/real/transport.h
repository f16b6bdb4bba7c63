/* Carries the messages of some nodes over real sockets, in real time.
 *
 * A stamp before each datagram names its arc and the time at which it left. From that the receiver measures
 * the delay, and applies the built-in shaper: delaying there, not at the sender, lets a datagram outlive a
 * sender that is killed. */
#ifndef DRIVERS_REAL_TRANSPORT_H
#define DRIVERS_REAL_TRANSPORT_H

#include "engine/node/event.h"
#include "engine/wire/carrier.h"
#include "net/endpoint.h"
#include "net/seal.h"

struct wiring {
    asynet_id first_node, node_count;
    const int *sockets;             /* one for each of these nodes, or across hosts one for all */
    const union address *addresses; /* of every node */
    bool shaped;                    /* beneath the sockets */
    struct seal *seal;              /* or NULL */
};

struct wires_owner {
    void (*deliver)(void *context, struct message *message);
    void (*note)(void *context, const struct event *event); /* of a datagram that leaves or arrives */
    void (*wake)(void *context);                            /* wires_next() may have changed */
    void *context;
};

struct wires {
    const struct conditions *conditions;
    struct wiring wiring;
    struct wires_owner owner;
    /* The run's time is monotonic_us() less this. Across hosts it shrinks whenever a stamp comes from the
     * future, so that time agrees with causality as a Lamport clock does. */
    int64_t origin_us;

    struct carrier carrier;
    struct endpoint *endpoints;
    int endpoint_count;
    struct shaper *shapers; /* per arc of the carrier, for what comes the other way */
    struct delay_line line;
    int64_t last_due_us; /* of all that was put on the line */
    int64_t channel_us;  /* no channel's deadline is earlier */
};

void wires_init(struct wires *wires, const struct conditions *conditions, struct wiring wiring,
                struct wires_owner owner);
void wires_listen(struct wires *wires, uv_loop_t *loop);
void wires_free(struct wires *wires); /* after the loop has closed */

static inline int64_t wires_now(const struct wires *wires)
{
    return monotonic_us() - wires->origin_us;
}

/* Takes in all that waits in the sockets. */
void wires_read(struct wires *wires);
/* When a datagram or a channel is next due, and doing that one thing. */
int64_t wires_next(const struct wires *wires);
void wires_advance(struct wires *wires);

#endif
