#include <stdlib.h>

#include "bench/channel/transport.h"
#include "net/alarm.h"
#include "net/connection.h"

static struct endpoint endpoint;
static struct connection connection;
static struct alarm waker;
static int64_t arrival_us;

static void on_datagram(void *context, const union address *from, uint8_t *bytes, size_t size)
{
    const void *message;

    connection_input(&connection, arrival_us = arrival_us ? arrival_us : monotonic_us(), from, bytes, size);
    while (channel_receive(connection.channel, &message, &size) == CHANNEL_OK)
        on_message(message, size);
}

static void on_wake(void *context)
{
    arrival_us = 0;
}

static void open_end(const union address *address, bool listens, size_t message_size)
{
    union address local = listens ? *address : address_facing(address);
    struct failure failure;
    int socket = udp_open(&local, &failure);

    if (socket < 0 || !alarm_open(&waker, uv_default_loop(), on_wake, NULL, &failure))
        exit(STATUS_FAILED);
    endpoint_start(&endpoint, uv_default_loop(), socket, (struct endpoint_owner){on_datagram, on_wake});
    endpoint_try_batching(&endpoint);
    connection = (struct connection){&endpoint, *address, !listens};
    connection_init(&connection, (struct channel_options){0});
}

static bool send_message(const void *message, size_t size)
{
    return channel_send(connection.channel, message, size) == CHANNEL_OK;
}

static void serve(int64_t until_us)
{
    alarm_set(&waker, least(until_us, connection_flush(&connection, monotonic_us())));
    uv_run(uv_default_loop(), UV_RUN_ONCE);
}

const struct transport our_transport = {"asynet", open_end, send_message, serve};
