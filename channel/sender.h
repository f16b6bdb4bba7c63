/* The sending half of a channel: queues the stream, chooses what goes out next, and finds what was lost. */
#ifndef CHANNEL_SENDER_H
#define CHANNEL_SENDER_H

#include "channel/path.h"
#include "channel/ring.h"
#include "channel/wire.h"

enum fate { IN_FLIGHT, ACKED, LOST };

struct sent_packet {
    int64_t sent_us;
    uint64_t offset;
    uint32_t size, datagram_size, flight_bytes;
    enum fate fate;
};

struct sender {
    struct ring stream;
    uint64_t acked, sent, written; /* offsets: without a gap at the peer, sent at least once, queued */
    uint64_t limit;                /* the peer's window ends here */

    /* Packet numbers. Those from `remembered` on are in `packets`; those before `unsettled` are acked or
     * lost. */
    struct ring packets;
    uint64_t remembered, unsettled, largest_acked, next_number;

    struct ring resends; /* a queue of ranges */
    uint64_t resends_begin, resends_end;

    struct path path;
    int64_t last_sent_us, last_heard_us;
    int64_t loss_us;      /* when the oldest overtaken packet will count as lost */
    int reordering;       /* how often a packet given up for lost has turned up */
    int probes;           /* in a row, with no answer */
    int repeats_left;     /* early copies of the latest small messages */
    uint64_t lossy_until; /* up to this packet number, small messages are repeated */
    int unanswered_losses;
    bool urgent; /* the next packet ignores the window and the pace */
    bool pinging;
};

void sender_init(struct sender *sender);
void sender_free(struct sender *sender);
void sender_queue(struct sender *sender, const void *bytes, size_t size);

/* False for an ack of something that was never sent. */
bool sender_ack_is_plausible(const struct sender *sender, const struct ack *ack);
void sender_take_ack(struct sender *sender, int64_t now_us, const struct ack *ack);

/* Says which bytes, perhaps none, a numbered packet should carry now. False if no packet is due. */
bool sender_choose(struct sender *sender, int64_t now_us, struct range *range);
/* The packet `next_number` has left, with the beginning of the range that was chosen. */
void sender_on_sent(struct sender *sender, int64_t now_us, struct range range, size_t datagram_size);
int64_t sender_deadline(const struct sender *sender);

#endif
