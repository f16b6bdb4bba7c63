/* The struct is taken for a row of words, so that a new member needs nothing here, unless it is a pointer. */
#include "channel/packing.h"

#include "channel/state.h"

enum {
    WORDS = sizeof(struct channel) / sizeof(uint64_t),
    MOST_NUMBER_BYTES = 10,
    MOST_BUFFERED_BYTES = 1024,
    BUFFERS = 4,
};

struct packed_channel {
    uint8_t differs[(WORDS + 7) / 8]; /* a bit for each word */
    uint8_t bytes[];                  /* those words, the buffers, and the ranges of packet numbers */
};

/* The part of a ring that is still needed. */
struct buffer {
    struct ring *ring;
    uint64_t begin, end;
};

static void list_buffers(struct channel *channel, struct buffer buffers[BUFFERS])
{
    struct sender *sender = &channel->sender;
    struct receiver *receiver = &channel->receiver;

    buffers[0] = (struct buffer){&sender->stream, sender->acked, sender->written};
    buffers[1] = (struct buffer){&sender->packets, sender->remembered * sizeof(struct sent_packet),
                                 sender->next_number * sizeof(struct sent_packet)};
    buffers[2] = (struct buffer){&sender->resends, sender->resends_begin, sender->resends_end};
    buffers[3] = (struct buffer){&receiver->stream, receiver->taken, receiver->received};
}

static bool holds_little(const struct receiver *receiver, const struct buffer buffers[BUFFERS])
{
    uint64_t bytes = receiver->numbers.count * 2 * MOST_NUMBER_BYTES;

    for (int i = 0; i < BUFFERS; i++)
        bytes += buffers[i].end - buffers[i].begin;
    return bytes <= MOST_BUFFERED_BYTES && !receiver->gathering && !receiver->early.count;
}

/* Seven bits a byte, the lowest first. */
static void put_number(uint8_t **at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *(*at)++ = (uint8_t)(number | 0x80);
    *(*at)++ = (uint8_t)number;
}

static uint64_t take_number(const uint8_t **at)
{
    uint64_t number = 0;
    int shift = 0;

    for (; **at >= 0x80; shift += 7)
        number |= (uint64_t)(*(*at)++ & 0x7f) << shift;
    return number | (uint64_t) * (*at)++ << shift;
}

static struct channel without_pointers(struct channel channel)
{
    channel.sender.stream = channel.sender.packets = channel.sender.resends = (struct ring){0};
    channel.receiver.stream = (struct ring){0};
    channel.receiver.early = (range_set){0};
    channel.receiver.numbers = (range_set){.count = channel.receiver.numbers.count};
    channel.receiver.gathered = NULL;
    channel.receiver.gathered_capacity = 0;
    return channel;
}

struct packed_channel *channel_pack(struct channel *channel, const struct channel *model)
{
    const range_set *numbers = &channel->receiver.numbers;
    struct buffer buffers[BUFFERS];

    list_buffers(channel, buffers);
    if (!holds_little(&channel->receiver, buffers))
        return NULL;

    const struct channel bare = without_pointers(*channel);
    const uint64_t *words = (const uint64_t *)&bare, *usual = (const uint64_t *)model;
    uint8_t draft[sizeof(struct packed_channel) + (size_t)WORDS * MOST_NUMBER_BYTES + MOST_BUFFERED_BYTES];
    struct packed_channel *packed = memset(draft, 0, sizeof *packed);
    uint8_t *at = packed->bytes;

    for (size_t i = 0; i < WORDS; i++)
        if (words[i] != usual[i]) {
            packed->differs[i / 8] |= (uint8_t)(1 << i % 8);
            put_number(&at, words[i]);
        }
    for (const struct buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        ring_read(buffer->ring, buffer->begin, at, buffer->end - buffer->begin);
        at += buffer->end - buffer->begin;
    }
    for (size_t i = 0; i < numbers->count; i++) {
        put_number(&at, numbers->at[i].begin);
        put_number(&at, numbers->at[i].end);
    }
    channel_free(channel);
    return duplicate(draft, (size_t)(at - draft), 1);
}

struct channel *channel_unpack(struct packed_channel *packed, const struct channel *model)
{
    struct channel *channel = duplicate(model, 1, sizeof *model);
    range_set *numbers = &channel->receiver.numbers;
    uint64_t *words = (uint64_t *)channel;
    const uint8_t *at = packed->bytes;
    struct buffer buffers[BUFFERS];

    for (size_t byte = 0; byte < sizeof packed->differs; byte++)
        for (unsigned bits = packed->differs[byte]; bits; bits &= bits - 1)
            words[8 * byte + (size_t)__builtin_ctz(bits)] = take_number(&at);
    list_buffers(channel, buffers);
    for (const struct buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        ring_reserve(buffer->ring, buffer->begin, buffer->end);
        ring_write(buffer->ring, buffer->begin, at, buffer->end - buffer->begin);
        at += buffer->end - buffer->begin;
    }
    numbers->capacity = numbers->count;
    numbers->at = numbers->count ? reallocate(NULL, numbers->count, sizeof *numbers->at) : NULL;
    for (size_t i = 0; i < numbers->count; i++) {
        numbers->at[i].begin = take_number(&at);
        numbers->at[i].end = take_number(&at);
    }
    free(packed);
    return channel;
}
