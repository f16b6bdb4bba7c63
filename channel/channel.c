#include "channel/channel.h"

#include <assert.h>

#include "base/numbers.h"
#include "channel/state.h"

enum {
    DEFAULT_SLACK_US = 5000,
    SMALLEST_DATAGRAM_BYTES = 512,
    NARROW_DATA_BYTES = 400, /* with all its headers, this fits an MTU of 576 */
    STALL_US = 1000000,
    NARROW_US = 10000000,
};

struct channel *channel_create(const struct channel_options *options)
{
    struct channel *channel = allocate(1, sizeof *channel);
    struct channel_options *own = &channel->options;

    *own = *options;
    own->slack_us = own->slack_us ? own->slack_us : DEFAULT_SLACK_US;
    own->datagram_bytes = own->datagram_bytes ? own->datagram_bytes : CHANNEL_DATAGRAM_BYTES;
    own->queue_bytes = own->queue_bytes ? own->queue_bytes : CHANNEL_BUFFER_BYTES;
    own->window_bytes = own->window_bytes ? own->window_bytes : CHANNEL_BUFFER_BYTES;
    assert(own->incarnation && own->incarnation != own->peer_incarnation);
    assert(own->datagram_bytes >= SMALLEST_DATAGRAM_BYTES && own->window_bytes >= WIRE_FIRST_WINDOW);
    sender_init(&channel->sender);
    path_init(&channel->sender.path, own->rtt_hint_us, own->slack_us, (int64_t)own->datagram_bytes);
    channel->receiver.window_bytes = own->window_bytes;
    channel->receiver.promised = WIRE_FIRST_WINDOW;
    return channel;
}

void channel_free(struct channel *channel)
{
    if (!channel)
        return;
    sender_free(&channel->sender);
    receiver_free(&channel->receiver);
    free(channel);
}

enum channel_status channel_send(struct channel *channel, const void *message, size_t size)
{
    struct sender *sender = &channel->sender;
    uint64_t queued = sender->written - sender->acked;
    uint8_t frame[WIRE_FRAME_BYTES];

    assert(message || !size);
    if (channel->peer_restarted || channel->closed)
        return channel->peer_restarted ? CHANNEL_RESTARTED : CHANNEL_CLOSED;
    if (size > CHANNEL_MESSAGE_LIMIT)
        return CHANNEL_TOO_LARGE;
    /* The byte to spare is for the end. */
    if (queued && queued + sizeof frame + size >= channel->options.queue_bytes)
        return CHANNEL_FULL;
    sender_queue(sender, frame, wire_write_frame(frame, size));
    sender_queue(sender, message, size);
    return CHANNEL_OK;
}

void channel_close(struct channel *channel)
{
    if (!channel->closed)
        sender_queue(&channel->sender, &(uint8_t){WIRE_END}, 1);
    channel->closed = true;
}

enum channel_status channel_receive(struct channel *channel, const void **message, size_t *size)
{
    assert(!channel->receiver.unread_size); /* channel_read() has not begun this message */
    return channel->peer_restarted ? CHANNEL_RESTARTED
                                   : receiver_next_message(&channel->receiver, message, size);
}

enum channel_status channel_read(struct channel *channel, const void **bytes, size_t *size)
{
    assert(!channel->receiver.gathering); /* channel_receive() has not begun this message */
    return receiver_next_bytes(&channel->receiver, bytes, size);
}

/* Incarnations grow, so a smaller one than the peer's is a ghost and a larger one a restart. */
static enum channel_status recognise(struct channel *channel, const struct packet *packet)
{
    const struct channel_options *options = &channel->options;

    if (packet->from == options->incarnation || packet->from < options->peer_incarnation)
        return CHANNEL_STALE;
    if (packet->to != options->incarnation && (packet->to || options->wary)) {
        channel->stranger = packet->from;
        return CHANNEL_STALE;
    }
    if (options->peer_incarnation && packet->from > options->peer_incarnation) {
        channel->peer_restarted = true;
        return CHANNEL_RESTARTED;
    }
    return packet->has_ack && !sender_ack_is_plausible(&channel->sender, &packet->ack) ? CHANNEL_DAMAGED
                                                                                       : CHANNEL_OK;
}

enum channel_status channel_input(struct channel *channel, int64_t now_us, const void *datagram, size_t size)
{
    struct packet packet;

    if (channel->peer_restarted)
        return CHANNEL_RESTARTED;

    enum channel_status status =
        wire_read(datagram, size, &packet) ? recognise(channel, &packet) : CHANNEL_DAMAGED;

    channel->counts.damaged += status == CHANNEL_DAMAGED;
    channel->counts.stale += status == CHANNEL_STALE;
    if (status != CHANNEL_OK)
        return status;
    channel->options.peer_incarnation = packet.from;
    if (packet.has_ack)
        sender_take_ack(&channel->sender, now_us, &packet.ack);
    if (packet.number)
        receiver_take_packet(&channel->receiver, now_us, &packet);
    channel->counts.acknowledged_bytes = channel->sender.acked;
    return CHANNEL_OK;
}

static size_t write_datagram(struct channel *channel, uint8_t *datagram, const struct packet *packet,
                             struct range *range)
{
    const struct ring *stream = &channel->sender.stream;
    size_t head = wire_write_head(datagram, packet);
    size_t size = least_offset(range->end - range->begin, wire_room(head, channel->options.datagram_bytes));
    size_t first = ring_span(stream, range->begin, size);

    range->end = range->begin + size;
    size = wire_write_data(datagram, head,
                           (const uint8_t *[]){size ? ring_at(stream, range->begin) : NULL, stream->bytes},
                           (size_t[]){first, size - first});
    assert(size <= channel->options.datagram_bytes);
    channel->latest_output = (struct channel_contents){
        .begin = range->begin,
        .end = range->end,
        .has_ack = packet->has_ack,
        .is_retransmission = range->begin < range->end && range->end <= channel->sender.sent,
    };
    channel->counts.retransmissions += channel->latest_output.is_retransmission;
    channel->counts.datagrams++;
    channel->counts.bytes += size;
    return size;
}

static size_t write_greeting(struct channel *channel, uint8_t *datagram, uint64_t to)
{
    return write_datagram(channel, datagram, &(struct packet){.from = channel->options.incarnation, .to = to},
                          &(struct range){0});
}

static bool must_call(const struct channel *channel)
{
    return channel->options.wary && !channel_knows_peer(channel);
}

/* A stall may mean that only small datagrams get through. It may as well mean that the link was down, so
 * large ones get another chance later, and at once if it was only that the peer had not started. */
static bool must_narrow(struct channel *channel, int64_t now_us)
{
    const struct sender *sender = &channel->sender;

    if (sender->acked == sender->sent || sender->acked != channel->progress) {
        channel->progress = sender->acked;
        channel->progress_us = now_us;
    }

    bool stalled = now_us - channel->progress_us > most(STALL_US, 2 * channel_probe_timeout(channel));

    if (stalled && channel_knows_peer(channel))
        channel->narrow_until_us = now_us + NARROW_US;
    return stalled || now_us < channel->narrow_until_us;
}

size_t channel_output(struct channel *channel, int64_t now_us, void *datagram)
{
    struct sender *sender = &channel->sender;
    struct range range = {0};
    struct packet packet;

    if (channel->peer_restarted)
        return 0;
    if (channel->stranger) {
        uint64_t stranger = channel->stranger;

        channel->stranger = 0;
        return write_greeting(channel, datagram, stranger);
    }
    if (must_call(channel)) {
        if (now_us < channel->call_us)
            return 0;
        channel->call_us =
            now_us + least(channel_probe_timeout(channel) * (1 + channel->calls++ / 4), SECOND);
        return write_greeting(channel, datagram, 0);
    }

    bool numbered = sender_choose(sender, now_us, &range);

    if (!numbered && !channel->receiver.ack_due)
        return 0;
    if (channel->options.narrows && must_narrow(channel, now_us))
        range.end = least_offset(range.end, range.begin + NARROW_DATA_BYTES);
    packet.from = channel->options.incarnation;
    packet.to = channel->options.peer_incarnation;
    packet.number = numbered ? sender->next_number : 0;
    packet.offset = range.begin;
    packet.has_ack =
        channel->receiver.ack_due ||
        (channel->receiver.numbers.count && range.end - range.begin < channel->options.datagram_bytes / 2);
    if (packet.has_ack)
        receiver_write_ack(&channel->receiver, now_us, &packet.ack);

    size_t size = write_datagram(channel, datagram, &packet, &range);

    if (numbered)
        sender_on_sent(sender, now_us, range, size);
    return size;
}

struct channel_contents channel_latest_output(const struct channel *channel)
{
    return channel->latest_output;
}

int64_t channel_deadline(const struct channel *channel)
{
    if (channel->peer_restarted)
        return NEVER;
    if (channel->stranger || channel->receiver.ack_due)
        return 0;
    return must_call(channel) ? channel->call_us : sender_deadline(&channel->sender);
}

void channel_ping(struct channel *channel)
{
    channel->sender.urgent |= !channel->sender.pinging;
    channel->sender.pinging = true;
}

void channel_repeat_ack(struct channel *channel)
{
    channel->receiver.ack_due = true;
}

void channel_abandon(struct channel *channel)
{
    channel->options.incarnation++;
    channel->stranger = channel->options.peer_incarnation;
}

uint64_t channel_caller(const void *datagram, size_t size)
{
    struct packet packet;

    return wire_read(datagram, size, &packet) && !packet.to ? packet.from : 0;
}

size_t channel_turn_away(struct channel *channel, uint64_t caller, int turn, void *datagram)
{
    struct packet packet = {.from = channel->options.incarnation + (uint64_t)turn, .to = caller};

    return write_datagram(channel, datagram, &packet, &(struct range){0});
}

bool channel_owes_greeting(const struct channel *channel)
{
    return channel->stranger != 0;
}

void channel_hint_rtt(struct channel *channel, int64_t rtt_us)
{
    path_hint(&channel->sender.path, rtt_us);
    channel->sender.probes = 0;
}

bool channel_is_flushed(const struct channel *channel)
{
    return channel->sender.acked == channel->sender.written;
}

bool channel_is_finished(const struct channel *channel)
{
    return channel->closed && channel_is_flushed(channel) && receiver_has_end(&channel->receiver);
}

bool channel_knows_peer(const struct channel *channel)
{
    return channel->options.peer_incarnation != 0;
}

int64_t channel_probe_timeout(const struct channel *channel)
{
    return path_probe_timeout(&channel->sender.path);
}

size_t channel_memory(const struct channel *channel)
{
    const struct sender *sender = &channel->sender;
    const struct receiver *receiver = &channel->receiver;

    return sizeof *channel + sender->stream.capacity + sender->packets.capacity + sender->resends.capacity +
           receiver->stream.capacity + receiver->gathered_capacity +
           (receiver->early.capacity + receiver->numbers.capacity) * sizeof(struct range);
}

const struct channel_counts *channel_counts(const struct channel *channel)
{
    return &channel->counts;
}
