/* A channel to one peer over an endpoint, with the key, the shaper and kernel batching in between. The owner
 * passes on what the endpoint receives, and flushes once a turn of its loop. */
#ifndef NET_CONNECTION_H
#define NET_CONNECTION_H

#include "channel/channel.h"
#include "net/endpoint.h"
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
};

/* The options' incarnation and wariness are set here. */
void connection_init(struct connection *connection, struct channel_options options);
void connection_free(struct connection *connection);

enum channel_status connection_input(struct connection *connection, int64_t now_us, const union address *from,
                                     uint8_t *bytes, size_t size);
/* Tells the peer, if there is one, that this end gives up. That may be lost, and its timeout must then do. */
void connection_abandon(struct connection *connection);
/* Sends all that is due. Returns when to call again. */
int64_t connection_flush(struct connection *connection, int64_t now_us);

#endif
