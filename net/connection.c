#include "net/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

/* Datagrams of one size, and perhaps a shorter last one. */
struct batch {
    size_t size, segment;
    int count;
    uint8_t bytes[2 * ENDPOINT_BATCH_BYTES];
};

/* Later than any earlier life's, unless the clock was set back, and unlike any other end's. */
static uint64_t new_incarnation(void)
{
    enum { RANDOM_BITS = 10 };
    struct timespec now;
    uint16_t luck = 0;

    clock_gettime(CLOCK_REALTIME, &now);
    if (getrandom(&luck, sizeof luck, 0) < 0)
        luck = (uint16_t)now.tv_nsec;
    return (uint64_t)(now.tv_sec * SECOND + now.tv_nsec / 1000) << RANDOM_BITS | luck % (1U << RANDOM_BITS);
}

void connection_init(struct connection *connection, struct channel_options options)
{
    connection->datagram_bytes = options.datagram_bytes ? options.datagram_bytes : CHANNEL_DATAGRAM_BYTES;
    options.datagram_bytes = connection->datagram_bytes - (connection->seal ? SEAL_OVERHEAD : 0);
    options.incarnation = new_incarnation();
    options.wary = connection->seal;
    options.narrows = true;
    connection->channel = channel_create(&options);
    connection->calls = connection->has_peer;
    connection->shaped = connection->shaping.delay_us || !link_model_is_clean(&connection->shaping);
    connection->shaper.random = random_stream(connection->seed, STREAM_SHAPER, connection->calls);
    if (connection->calls)
        channel_ping(connection->channel);
}

void connection_free(struct connection *connection)
{
    channel_free(connection->channel);
    delay_line_free(&connection->line);
    shaper_free(&connection->shaper);
    knock_stop(&connection->knock);
}

static void send_batch(struct connection *connection, struct batch *batch)
{
    endpoint_send_batch(connection->endpoint, &connection->peer, batch->bytes, batch->size, batch->segment);
    batch->size = 0;
    batch->count = 0;
}

/* The datagram lies just behind the batch. */
static void extend_batch(struct connection *connection, struct batch *batch, size_t size)
{
    if (batch->count && size > batch->segment) {
        const uint8_t *datagram = batch->bytes + batch->size;

        send_batch(connection, batch);
        memmove(batch->bytes, datagram, size);
    }
    if (!batch->count++)
        batch->segment = size;
    batch->size += size;
    if (size < batch->segment || batch->count == ENDPOINT_BATCH_DATAGRAMS ||
        batch->size + connection->datagram_bytes > ENDPOINT_BATCH_BYTES)
        send_batch(connection, batch);
}

static void shape(struct connection *connection, int64_t now_us, const uint8_t *datagram, size_t size)
{
    struct datagram *copies[2];

    for (int i = 0, count = shaper_pass(&connection->shaper, &connection->shaping,
                                        &(struct datagram){.sent_us = now_us, .size = (uint32_t)size},
                                        datagram, copies);
         i < count; i++)
        delay_line_add(&connection->line, copies[i]);
}

static int64_t flush(struct connection *connection, int64_t now_us)
{
    static struct batch batch;

    for (size_t size; (size = channel_output(connection->channel, now_us, batch.bytes + batch.size));) {
        if (connection->seal)
            size = seal_close(connection->seal, batch.bytes + batch.size, size);
        if (connection->shaped)
            shape(connection, now_us, batch.bytes, size);
        else
            extend_batch(connection, &batch, size);
    }
    while (delay_line_next(&connection->line) <= now_us) {
        struct datagram *datagram = delay_line_take(&connection->line);

        memcpy(batch.bytes + batch.size, datagram->bytes, datagram->size);
        extend_batch(connection, &batch, datagram->size);
        free(datagram);
    }
    if (batch.count)
        send_batch(connection, &batch);
    return least(channel_deadline(connection->channel), delay_line_next(&connection->line));
}

int64_t connection_flush(struct connection *connection, int64_t now_us)
{
    /* Without a key, data would follow a greeting to whoever sent the last datagram. */
    return connection->has_peer || (connection->seal && connection->peer.any.sa_family)
               ? flush(connection, now_us)
               : NEVER;
}

static void send_last_word(struct connection *connection, const union address *to, uint8_t *datagram,
                           size_t size)
{
    enum { COPIES = 3 };

    if (connection->seal)
        size = seal_close(connection->seal, datagram, size);
    for (int i = 0; i < COPIES; i++)
        endpoint_send(connection->endpoint, to, datagram, size);
}

void connection_abandon(struct connection *connection)
{
    struct channel *channel = connection->channel;
    uint8_t datagram[CHANNEL_DATAGRAM_BYTES];

    for (int turn = 0; connection->newcomer.incarnation && turn < 2; turn++)
        send_last_word(connection, &connection->newcomer.address, datagram,
                       channel_turn_away(channel, connection->newcomer.incarnation, turn, datagram));
    channel_abandon(channel);

    size_t size = channel_owes_greeting(channel) ? channel_output(channel, 0, datagram) : 0;

    if (size)
        send_last_word(connection, &connection->peer, datagram, size);
}

bool connection_peer_is_replaced(struct connection *connection, int64_t now_us)
{
    return connection->newcomer.incarnation &&
           knock_is_refused(&connection->knock, &connection->peer, now_us);
}

static void notice_newcomer(struct connection *connection, const union address *from, const uint8_t *bytes,
                            size_t size)
{
    uint64_t incarnation = connection->calls ? 0 : channel_caller(bytes, size);

    if (!incarnation)
        return;
    connection->newcomer.incarnation = incarnation;
    connection->newcomer.address = *from;
}

enum channel_status connection_input(struct connection *connection, int64_t now_us, const union address *from,
                                     uint8_t *bytes, size_t size)
{
    /* A host with several addresses may answer from another; only a key can tell that from a stranger. */
    if (connection->has_peer && !(connection->calls && connection->seal) &&
        !address_equal(from, &connection->peer)) {
        connection->strays++;
        if (!connection->seal || seal_open(connection->seal, bytes, &size))
            notice_newcomer(connection, from, bytes, size);
        return CHANNEL_STALE;
    }
    if (connection->seal && !seal_open(connection->seal, bytes, &size)) {
        connection->wrongly_keyed++;
        return CHANNEL_DAMAGED;
    }

    enum channel_status status = channel_input(connection->channel, now_us, bytes, size);

    if (!connection->has_peer && status != CHANNEL_DAMAGED)
        connection->peer = *from;
    if (status == CHANNEL_OK) {
        connection->has_peer = true;
        connection->heard_us = now_us;
        connection->newcomer.incarnation = 0;
        knock_stop(&connection->knock);
    } else if (status == CHANNEL_RESTARTED) {
        notice_newcomer(connection, from, bytes, size);
    } else if (!connection->has_peer && !connection->seal && channel_owes_greeting(connection->channel)) {
        uint8_t greeting[CHANNEL_DATAGRAM_BYTES];

        endpoint_send(connection->endpoint, from, greeting,
                      channel_output(connection->channel, now_us, greeting));
    }
    return status;
}
