/* A channel to one peer over an endpoint, with the key, the shaper and kernel batching in between. The owner
 * passes on what the endpoint receives, and flushes once a turn of its loop. */
#ifndef NET_CONNECTION_H
#define NET_CONNECTION_H

#include "channel/channel.h"
#include "net/endpoint.h"
#include "net/knock.h"
#include "net/seal.h"
#include "net/shaper.h"

/* Fill in the first part. */
struct connection {
    struct endpoint *endpoint;
    union address peer;
    bool has_peer;             /* else the first to speak becomes it */
    struct seal *seal;         /* or NULL */
    struct link_model shaping; /* of what this end sends */
    uint64_t seed;

    struct channel *channel;
    size_t datagram_bytes;
    bool shaped, calls; /* `calls`: the peer was given */
    struct shaper shaper;
    struct delay_line line;
    int64_t heard_us; /* 0 until the peer has spoken */
    uint64_t strays, wrongly_keyed;

    /* Who has called since the peer last spoke: the peer in a new life, or someone else. */
    struct {
        uint64_t incarnation; /* or 0 */
        union address address;
    } newcomer;
    struct knock knock;
};

/* The options' `incarnation`, `wary` and `narrows` are set here. */
void connection_init(struct connection *connection, struct channel_options options);
void connection_free(struct connection *connection);

enum channel_status connection_input(struct connection *connection, int64_t now_us, const union address *from,
                                     uint8_t *bytes, size_t size);
/* A caller that restarts comes from a new port, as any stranger would. It has restarted if the old port is
 * closed, which this finds out over several calls. */
bool connection_peer_is_replaced(struct connection *connection, int64_t now_us);
/* Tells the peer and any newcomer that this end gives up. That may be lost, and its timeout must then do. */
void connection_abandon(struct connection *connection);
/* Sends all that is due. Returns when to call again. */
int64_t connection_flush(struct connection *connection, int64_t now_us);

#endif
