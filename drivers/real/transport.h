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

struct addressing {
    asynet_id first_node, node_count;
    const int *sockets;             /* one for each of these nodes, or across hosts one for all */
    const union address *addresses; /* of every node */
    bool shaped;                    /* beneath the sockets */
    struct seal *seal;              /* or NULL */
};

struct transport_owner {
    void (*deliver)(void *context, struct message *message);
    void (*note)(void *context, enum event_kind kind,
                 struct datagram_event datagram); /* of a datagram that leaves or arrives */
    void (*wake)(void *context);                  /* wires_next() may have changed */
    void *context;
};

struct transport {
    const struct conditions *conditions;
    struct addressing addressing;
    struct transport_owner owner;
    /* The run's time is monotonic_us() less this. Across hosts it shrinks whenever a stamp comes from the
     * future, so that time agrees with causality as a Lamport clock does. */
    int64_t origin_us;

    struct carrier carrier;
    struct endpoint *endpoints;
    int endpoint_count;
    struct shaper *shapers; /* per arc of the carrier, for what comes the other way */
    int32_t shaper_count;
    struct delay_line line;
    VECTOR(struct datagram *) waiting; /* that fell due at a paused node */
    int64_t last_due_us;               /* of all that was put on the line */
    int64_t channel_us;                /* no channel's deadline is earlier */
};

void transport_init(struct transport *transport, const struct conditions *conditions,
                    struct addressing addressing, struct transport_owner owner);
void transport_listen(struct transport *transport, uv_loop_t *loop);
void transport_free(struct transport *transport); /* after the loop has closed */

static inline int64_t transport_now(const struct transport *transport)
{
    return monotonic_us() - transport->origin_us;
}

/* Call it once the conditions have changed. */
void transport_on_fault(struct transport *transport, const struct fault *fault);
/* Takes in all that waits in the sockets. */
void transport_read(struct transport *transport);
/* When a datagram or a channel is next due, and doing that one thing. */
int64_t transport_next(const struct transport *transport);
void transport_advance(struct transport *transport);

#endif
