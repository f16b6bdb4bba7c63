/* The input is a row of datagrams, each after a byte of length and one of time. Most get a true checksum, or
 * none would pass the decoder's first test. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "channel/channel.h"
#include "channel/wire.h"

enum { WINDOW_BYTES = 1 << 16, MOST_MEMORY = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t bytes[8 * CHANNEL_DATAGRAM_BYTES];
    struct channel *channel = channel_create(&(struct channel_options){
        .incarnation = 2, .window_bytes = WINDOW_BYTES, .wary = size % 5 == 0, .narrows = size % 2});
    int64_t now_us = 0;
    const void *message;
    size_t message_size;

    channel_send(channel, bytes, sizeof bytes);
    for (size_t at = 0, length; at + 2 < size; at += 2 + length) {
        length = (size_t)least(data[at], (int64_t)(size - at - 2));

        uint8_t *datagram = malloc(length + sizeof(uint32_t));
        uint32_t sum = htobe32((uint32_t)XXH3_64bits(data + at + 2, length) + (data[at + 1] == UINT8_MAX));

        memcpy(datagram, data + at + 2, length);
        memcpy(datagram + length, &sum, sizeof sum);
        now_us += data[at + 1] * data[at + 1] * 10;
        for (int sent = 0; channel_output(channel, now_us, bytes); sent++)
            if (sent > 10000)
                abort();
        wire_read_raw(datagram, length + sizeof sum, &message, &message_size);
        channel_turn_away(channel, channel_caller(datagram, length + sizeof sum), 1, bytes);
        channel_input(channel, now_us, datagram, length + sizeof sum);
        free(datagram);
        while (channel_receive(channel, &message, &message_size) == CHANNEL_OK)
            channel_send(channel, message, message_size);
        if (channel_memory(channel) > MOST_MEMORY)
            abort();
    }
    channel_free(channel);
    return 0;
}
