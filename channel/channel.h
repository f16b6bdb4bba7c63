/* Reliable FIFO messages over datagrams, as a state machine with no I/O and no clock.
 *
 * Between two live ends, however datagrams are lost (short of all), duplicated, reordered, delayed or
 * damaged, exactly the messages sent are received, once each and in order. The caller gives the time and the
 * datagrams that arrive. After any call it takes datagrams until there are none, and comes back at the
 * deadline. docs/channel.md describes the protocol. */
#ifndef CHANNEL_CHANNEL_H
#define CHANNEL_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CHANNEL_MESSAGE_LIMIT = 32 << 20,
    CHANNEL_DATAGRAM_BYTES = 1200,
    CHANNEL_BUFFER_BYTES = 8 << 20,
};

/* Zero stands for the default. */
struct channel_options {
    uint64_t incarnation;      /* required: larger in each new life of this end */
    uint64_t peer_incarnation; /* if it is known */
    int64_t rtt_hint_us;
    int64_t slack_us;      /* how late a busy peer may answer before a probe goes out */
    size_t datagram_bytes; /* the largest to send; at least 512 */
    size_t queue_bytes;    /* of messages sent and not yet acknowledged */
    size_t window_bytes;   /* of messages arrived and not yet taken; at least 64 KiB */
    bool wary;             /* trust only datagrams that echo our incarnation, which a recording cannot */
    bool narrows;          /* the path may drop large datagrams without a word, so try small ones */
};

struct channel_counts {
    uint64_t datagrams, bytes; /* sent */
    uint64_t retransmissions;  /* datagrams sent with data, none of it new */
    uint64_t damaged, stale;   /* datagrams dropped */
    uint64_t acknowledged_bytes;
};

/* What a datagram holds. */
struct channel_contents {
    uint64_t begin, end; /* offsets in the stream of all messages sent, each with its frame */
    bool has_ack;
    bool is_retransmission; /* it has data, none of it new */
};

enum channel_status {
    CHANNEL_OK,
    CHANNEL_FULL,      /* send: try again after an acknowledgement */
    CHANNEL_TOO_LARGE, /* send */
    CHANNEL_EMPTY,     /* receive: no whole message yet */
    CHANNEL_CLOSED,    /* send: this end has closed; receive: the peer has, and all is delivered */
    CHANNEL_DAMAGED,   /* input: dropped, as no datagram of ours */
    CHANNEL_STALE,     /* input: dropped, as from or for another life */
    /* These two are final. The fate of unacknowledged messages is unknown. */
    CHANNEL_RESTARTED, /* the peer began a new life */
    CHANNEL_BROKEN,    /* the peer's bytes are no stream of messages */
};

struct channel;

struct channel *channel_create(const struct channel_options *options);
void channel_free(struct channel *channel);

enum channel_status channel_send(struct channel *channel, const void *message, size_t size);
/* The message stays valid until the next channel_receive() or channel_input(). */
enum channel_status channel_receive(struct channel *channel, const void **message, size_t *size);
/* Instead of that, for a caller that needs no borders between messages: the next bytes, as soon as they have
 * arrived. All that this end acknowledged can be read so, even after the peer has restarted. */
enum channel_status channel_read(struct channel *channel, const void **bytes, size_t *size);
/* Ends this direction, after the messages already sent. */
void channel_close(struct channel *channel);

enum channel_status channel_input(struct channel *channel, int64_t now_us, const void *datagram, size_t size);
/* Writes the next datagram, of at most `datagram_bytes`, and returns its size, or 0. */
size_t channel_output(struct channel *channel, int64_t now_us, void *datagram);
struct channel_contents channel_latest_output(const struct channel *channel);
int64_t channel_deadline(const struct channel *channel); /* INT64_MAX if there is none */

/* Asks the peer for a sign of life, until it gives one. */
void channel_ping(struct channel *channel);
/* Sends the latest ack once more, as an end that is about to leave should. */
void channel_repeat_ack(struct channel *channel);
/* Gives up: the next datagram tells the peer so, as a restart. */
void channel_abandon(struct channel *channel);
/* If this datagram is the first word of an end that knows no peer yet, its incarnation; else 0. */
uint64_t channel_caller(const void *datagram, size_t size);
/* Writes a greeting to a caller, as from a later life of this end for each larger `turn`. Any two that arrive
 * in order tell the caller that this end has given up. */
size_t channel_turn_away(struct channel *channel, uint64_t caller, int turn, void *datagram);
/* The path has changed: forgets what was measured. */
void channel_hint_rtt(struct channel *channel, int64_t rtt_us);

bool channel_is_flushed(const struct channel *channel); /* all that was sent is acknowledged */
/* Both ends have closed, and all has arrived at both, though it may not have been taken yet. */
bool channel_is_finished(const struct channel *channel);
bool channel_knows_peer(const struct channel *channel);
bool channel_owes_greeting(const struct channel *channel);    /* the next datagram is one, for a stranger */
int64_t channel_probe_timeout(const struct channel *channel); /* a generous round trip */
size_t channel_memory(const struct channel *channel);         /* bytes held */
const struct channel_counts *channel_counts(const struct channel *channel);

#endif
