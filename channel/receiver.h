/* The receiving half of a channel: puts the stream together, cuts it into messages, and says what arrived. */
#ifndef CHANNEL_RECEIVER_H
#define CHANNEL_RECEIVER_H

#include "channel/channel.h"
#include "channel/ring.h"
#include "channel/wire.h"

/* Sorted ranges that do not touch. */
typedef VECTOR(struct range) range_set;

struct receiver {
    struct ring stream;
    uint64_t taken, received; /* offsets: handed to the caller, and arrived without a gap */
    uint64_t promised;        /* the limit in the latest ack */
    size_t window_bytes;
    range_set early;     /* offsets that arrived beyond a gap */
    range_set numbers;   /* the latest packet numbers */
    uint64_t unreported; /* the least that has come since the latest ack, or 0 */
    int64_t largest_us;
    bool ack_due;

    /* A message that wraps around the ring, or may outgrow it, is gathered here. */
    bool gathering;
    uint8_t *gathered;
    size_t gathered_size, gathered_capacity, wanted_size;

    size_t unread_size; /* of a message that is taken in pieces */
};

void receiver_free(struct receiver *receiver);
void receiver_take_packet(struct receiver *receiver, int64_t now_us, const struct packet *packet);
void receiver_write_ack(struct receiver *receiver, int64_t now_us, struct ack *ack);
enum channel_status receiver_next_message(struct receiver *receiver, const void **message, size_t *size);
enum channel_status receiver_next_bytes(struct receiver *receiver, const void **bytes, size_t *size);
bool receiver_has_end(const struct receiver *receiver);

#endif
