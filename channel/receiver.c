#include "channel/receiver.h"

#include "base/numbers.h"

enum { MOST_GAPS = 8192, MOST_UNREPORTED_RANGES = 1024 };

void receiver_free(struct receiver *receiver)
{
    free(receiver->stream.bytes);
    free(receiver->early.at);
    free(receiver->numbers.at);
    free(receiver->gathered);
}

static void cut_ranges(range_set *set, size_t index, size_t count)
{
    if (!count)
        return;
    set->count -= count;
    memmove(&set->at[index], &set->at[index + count], (set->count - index) * sizeof *set->at);
}

static void add_range(range_set *set, struct range range)
{
    size_t first = 0;

    for (size_t high = set->count; first < high;) {
        size_t middle = (first + high) / 2;

        if (set->at[middle].end < range.begin)
            first = middle + 1;
        else
            high = middle;
    }

    size_t last = first;

    for (; last < set->count && set->at[last].begin <= range.end; last++) {
        range.begin = least_offset(range.begin, set->at[last].begin);
        range.end = most_offset(range.end, set->at[last].end);
    }
    if (last == first) {
        PUSH(*set, range);
        memmove(&set->at[first + 1], &set->at[first], (set->count - first - 1) * sizeof *set->at);
    } else {
        cut_ranges(set, first + 1, last - first - 1);
    }
    set->at[first] = range;
}

/* False if there is no room, and the data must not be acknowledged. */
static bool store(struct receiver *receiver, const struct packet *packet)
{
    uint64_t begin = most_offset(packet->offset, receiver->received), end = packet->offset + packet->size;
    range_set *early = &receiver->early;

    if (end <= begin)
        return true;
    if (end > receiver->taken + receiver->window_bytes ||
        (begin > receiver->received && early->count >= MOST_GAPS))
        return false;
    ring_reserve(&receiver->stream, receiver->taken, end);
    ring_write(&receiver->stream, begin, packet->data + (begin - packet->offset), end - begin);
    if (begin > receiver->received) {
        add_range(early, (struct range){begin, end});
        return true;
    }

    size_t joined = 0;

    for (; joined < early->count && early->at[joined].begin <= end; joined++)
        end = most_offset(end, early->at[joined].end);
    cut_ranges(early, 0, joined);
    receiver->received = end;
    return true;
}

void receiver_take_packet(struct receiver *receiver, int64_t now_us, const struct packet *packet)
{
    range_set *numbers = &receiver->numbers;

    receiver->ack_due = true;
    if (!store(receiver, packet))
        return;
    if (!numbers->count || packet->number >= numbers->at[numbers->count - 1].end)
        receiver->largest_us = now_us;
    add_range(numbers, (struct range){packet->number, packet->number + 1});
    if (!receiver->unreported || packet->number < receiver->unreported)
        receiver->unreported = packet->number;
    if (numbers->count > MOST_UNREPORTED_RANGES)
        cut_ranges(numbers, 0, numbers->count / 2);
}

/* A burst may leave more ranges than an ack holds. They then go in several, the oldest first, and each range
 * in two of them, since a packet that no ack names is taken for lost. */
static size_t choose_ranges(struct receiver *receiver)
{
    range_set *numbers = &receiver->numbers;
    size_t oldest = numbers->count;

    while (receiver->unreported && oldest && numbers->at[oldest - 1].end > receiver->unreported)
        oldest--;

    size_t end = least_offset(numbers->count, oldest + WIRE_ACK_RANGES / 2),
           passed = end > WIRE_ACK_RANGES ? end - WIRE_ACK_RANGES : 0;

    receiver->unreported = end < numbers->count ? numbers->at[end].begin : 0;
    cut_ranges(numbers, 0, passed);
    return end - passed;
}

void receiver_write_ack(struct receiver *receiver, int64_t now_us, struct ack *ack)
{
    ack->received = receiver->received;
    ack->limit = receiver->promised = receiver->taken + receiver->window_bytes;
    ack->range_count = choose_ranges(receiver);
    ack->delay_us = ack->range_count ? (uint64_t)most(0, now_us - receiver->largest_us) : 0;
    for (size_t i = 0; i < ack->range_count; i++)
        ack->ranges[i] = receiver->numbers.at[ack->range_count - 1 - i];
    receiver->ack_due = receiver->unreported;
}

static void consume(struct receiver *receiver, size_t size)
{
    receiver->taken += size;
    if (receiver->taken + receiver->window_bytes - receiver->promised >= receiver->window_bytes / 4)
        receiver->ack_due = true;
}

static enum channel_status gather(struct receiver *receiver, const void **message, size_t *size)
{
    size_t more =
        least_offset(receiver->received - receiver->taken, receiver->wanted_size - receiver->gathered_size);

    if (receiver->gathered_size + more > receiver->gathered_capacity) {
        receiver->gathered_capacity =
            least_offset(2 * (receiver->gathered_size + more), receiver->wanted_size);
        receiver->gathered = reallocate(receiver->gathered, receiver->gathered_capacity, 1);
    }
    if (more) {
        ring_read(&receiver->stream, receiver->taken, receiver->gathered + receiver->gathered_size, more);
        receiver->gathered_size += more;
        consume(receiver, more);
    }
    if (receiver->gathered_size < receiver->wanted_size)
        return CHANNEL_EMPTY;
    receiver->gathering = false;
    *message = receiver->gathered;
    *size = receiver->gathered_size;
    return CHANNEL_OK;
}

/* The sizes of the frame at this offset and of its message, if the frame has arrived. */
static enum channel_status read_frame(const struct receiver *receiver, uint64_t offset, size_t *frame,
                                      size_t *size)
{
    if (offset >= receiver->received)
        return CHANNEL_EMPTY;

    uint8_t first = *ring_at(&receiver->stream, offset);

    *frame = wire_frame_size(first);
    *size = 0;
    if (!*frame)
        return first == WIRE_END ? CHANNEL_CLOSED : CHANNEL_BROKEN;
    if (offset + *frame > receiver->received)
        return CHANNEL_EMPTY;
    for (size_t i = 1; i < *frame; i++)
        *size = *size << 8 | *ring_at(&receiver->stream, offset + i);
    return *size > CHANNEL_MESSAGE_LIMIT ? CHANNEL_BROKEN : CHANNEL_OK;
}

enum channel_status receiver_next_message(struct receiver *receiver, const void **message, size_t *size)
{
    if (receiver->gathering)
        return gather(receiver, message, size);

    uint64_t ready = receiver->received - receiver->taken;
    size_t frame, wanted;
    enum channel_status status = read_frame(receiver, receiver->taken, &frame, &wanted);

    if (status != CHANNEL_OK)
        return status;
    if (ready < frame + wanted && frame + wanted <= receiver->window_bytes / 2)
        return CHANNEL_EMPTY;
    consume(receiver, frame);
    if (ready >= frame + wanted && ring_span(&receiver->stream, receiver->taken, wanted) == wanted) {
        *message = ring_at(&receiver->stream, receiver->taken);
        *size = wanted;
        consume(receiver, wanted);
        return CHANNEL_OK;
    }
    receiver->gathering = true;
    receiver->gathered_size = 0;
    receiver->wanted_size = wanted;
    return gather(receiver, message, size);
}

enum channel_status receiver_next_bytes(struct receiver *receiver, const void **bytes, size_t *size)
{
    while (!receiver->unread_size) {
        size_t frame, wanted;
        enum channel_status status = read_frame(receiver, receiver->taken, &frame, &wanted);

        if (status != CHANNEL_OK)
            return status;
        consume(receiver, frame);
        receiver->unread_size = wanted;
    }
    if (receiver->taken == receiver->received)
        return CHANNEL_EMPTY;
    *bytes = ring_at(&receiver->stream, receiver->taken);
    *size = ring_span(&receiver->stream, receiver->taken,
                      least_offset(receiver->received - receiver->taken, receiver->unread_size));
    receiver->unread_size -= *size;
    consume(receiver, *size);
    return CHANNEL_OK;
}

bool receiver_has_end(const struct receiver *receiver)
{
    uint64_t offset = receiver->taken + (receiver->gathering ? receiver->wanted_size - receiver->gathered_size
                                                             : receiver->unread_size);
    enum channel_status status;
    size_t frame, size;

    /* The last byte mostly settles it, and saves the walk over all that waits. */
    if (offset >= receiver->received || *ring_at(&receiver->stream, receiver->received - 1) != WIRE_END)
        return false;
    while ((status = read_frame(receiver, offset, &frame, &size)) == CHANNEL_OK)
        offset += frame + size;
    return status == CHANNEL_CLOSED;
}
