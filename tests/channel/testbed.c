#include "tests/channel/testbed.h"

#include <stdlib.h>

#include "channel/packing.h"
#include "tests/support.h"

void testbed_init(struct testbed *bed, struct channel_options options)
{
    for (int side = 0; side < 2; side++) {
        options.incarnation = 10 + side;
        bed->ends[side].channel = channel_create(&options);
        bed->ends[side].shaper.random = (struct random){mix(bed->seed, side)};
    }
}

void testbed_free(struct testbed *bed)
{
    channel_free(bed->ends[0].channel);
    channel_free(bed->ends[1].channel);
    delay_line_free(&bed->line);
}

/* A message's size and bytes follow from its place, so the receiver knows exactly what must come next. */
static size_t compose(const struct testbed *bed, int side, int64_t number, const uint8_t **message)
{
    static uint64_t words[(1 << 20) / sizeof(uint64_t) + 1];
    uint64_t luck = mix(bed->seed, 2 * number + side);
    size_t size = (luck >> 8) % (luck % 64 ? least(bed->largest_message, 40) + 1 : bed->largest_message + 1);

    for (size_t i = 0; i * sizeof *words < size; i++)
        words[i] = luck * (i + 1);
    *message = (const uint8_t *)words;
    return size;
}

static bool within(const int64_t span_us[2], int64_t now_us)
{
    return now_us >= span_us[0] && now_us < span_us[1];
}

static void exchange_messages(struct testbed *bed, int side)
{
    struct end *end = &bed->ends[side];
    enum channel_status status = CHANNEL_EMPTY;
    const uint8_t *expected;
    const void *message;
    size_t size;

    for (; end->sent < end->to_send && bed->now_us >= end->next_send_us; end->sent++) {
        size = compose(bed, side, end->sent, &expected);
        if (channel_send(end->channel, expected, size) != CHANNEL_OK)
            break;
        end->next_send_us = bed->now_us + end->pause_us;
    }
    if (end->sent == end->to_send)
        channel_close(end->channel);
    while (!within(bed->weather.stall_us, bed->now_us) &&
           (status = channel_receive(end->channel, &message, &size)) == CHANNEL_OK)
        if (end->received == bed->ends[!side].sent ||
            size != compose(bed, !side, end->received++, &expected) ||
            (size && memcmp(message, expected, size) != 0))
            cr_assert_fail("seed %d: message %d is not the one that was sent", (int)bed->seed,
                           (int)end->received);
    if (status != CHANNEL_EMPTY && (status != CHANNEL_CLOSED || end->received != bed->ends[!side].to_send))
        cr_assert_fail("seed %d: status %d after %d messages", (int)bed->seed, status, (int)end->received);
    end->closed |= status == CHANNEL_CLOSED;
    bed->peak_memory = most(bed->peak_memory, channel_memory(end->channel));
}

static void transmit(struct testbed *bed, int side)
{
    struct end *end = &bed->ends[side];
    uint8_t bytes[CHANNEL_DATAGRAM_BYTES];
    struct datagram *copies[2];

    for (size_t size; (size = channel_output(end->channel, bed->now_us, bytes));) {
        if (bed->weather.largest_datagram && size > bed->weather.largest_datagram)
            continue;
        if (random_chance(&end->shaper.random, bed->weather.burst))
            end->losses_left = (int)random_below(&end->shaper.random, 30);
        if (end->losses_left ? end->losses_left-- : within(bed->weather.blackout_us, bed->now_us))
            continue;
        for (int i = shaper_pass(&end->shaper, &bed->weather.model,
                                 &(struct datagram){.sent_us = bed->now_us, .arc = !side, .size = size},
                                 bytes, copies);
             i--;)
            delay_line_add(&bed->line, copies[i]);
    }
}

static void repack(struct testbed *bed, struct end *end)
{
    struct packed_channel *packed = bed->model ? channel_pack(end->channel, bed->model) : NULL;

    if (packed) {
        end->channel = channel_unpack(packed, bed->model);
        bed->packings++;
    }
}

void testbed_run(struct testbed *bed)
{
    while (!(bed->ends[0].closed && bed->ends[1].closed && channel_is_flushed(bed->ends[0].channel) &&
             channel_is_flushed(bed->ends[1].channel))) {
        int64_t next_us = within(bed->weather.stall_us, bed->now_us) ? bed->weather.stall_us[1] : NEVER;

        for (int side = 0; side < 2; side++) {
            struct end *end = &bed->ends[side];

            exchange_messages(bed, side);
            transmit(bed, side);
            repack(bed, end);
            next_us = least(next_us, channel_deadline(end->channel));
            if (end->sent < end->to_send && end->next_send_us > bed->now_us)
                next_us = least(next_us, end->next_send_us);
        }
        next_us = least(next_us, delay_line_next(&bed->line));
        if (next_us == NEVER && !(bed->ends[0].closed && bed->ends[1].closed))
            cr_assert_fail("seed %d: stuck, with %d and %d received", (int)bed->seed,
                           (int)bed->ends[0].received, (int)bed->ends[1].received);
        bed->now_us = next_us == NEVER ? bed->now_us : most(next_us, bed->now_us + 1);
        while (delay_line_next(&bed->line) <= bed->now_us) {
            struct datagram *datagram = delay_line_take(&bed->line);

            channel_input(bed->ends[datagram->arc].channel, bed->now_us, datagram->bytes, datagram->size);
            free(datagram);
        }
    }
}
