/* The wire format: one MessagePack array and a checksum in each datagram. */
#ifndef CHANNEL_WIRE_H
#define CHANNEL_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WIRE_ACK_RANGES = 24,
    WIRE_FIRST_WINDOW = 65536, /* what a sender may assume before the first ack */
    WIRE_RAW_OVERHEAD = 11,
};

struct range {
    uint64_t begin, end; /* the end is not in it */
};

struct ack {
    uint64_t received; /* every byte of the stream before this offset has arrived */
    uint64_t limit;    /* no byte may be sent from this offset on */
    uint64_t delay_us; /* since the largest packet number arrived */
    size_t range_count;
    struct range ranges[WIRE_ACK_RANGES]; /* of packet numbers, the largest first */
};

struct packet {
    uint64_t from, to; /* incarnations; `to` is 0 until the sender has heard from its peer */
    uint64_t number;   /* from 1; 0 asks for no ack, and carries no data */
    uint64_t offset;
    const uint8_t *data;
    size_t size;
    bool has_ack;
    struct ack ack;
};

/* A datagram is written in two steps, as its head decides how much data fits. The first returns the head's
 * size, which is below 512 bytes. The second appends the data, given in two pieces, and returns the whole
 * size. */
size_t wire_write_head(uint8_t *datagram, const struct packet *packet);
size_t wire_room(size_t head_size, size_t datagram_bytes);
size_t wire_write_data(uint8_t *datagram, size_t head_size, const uint8_t *const pieces[2],
                       const size_t sizes[2]);
/* The packet's data points into the datagram. */
bool wire_read(const uint8_t *datagram, size_t size, struct packet *packet);

/* One message with the checksum and nothing else, for running without the channel. */
size_t wire_write_raw(uint8_t *datagram, const void *message, size_t size);
bool wire_read_raw(const uint8_t *datagram, size_t size, const void **message, size_t *message_size);

/* In the stream, each message is a MessagePack bin, and a nil ends them. */
enum { WIRE_FRAME_BYTES = 5, WIRE_END = 0xc0 };

size_t wire_write_frame(uint8_t frame[WIRE_FRAME_BYTES], size_t message_size);

/* The size of a frame that starts with this byte, or 0 if none does. */
static inline size_t wire_frame_size(uint8_t first)
{
    return first == 0xc4 ? 2 : first == 0xc5 ? 3 : first == 0xc6 ? 5 : 0;
}

#endif
