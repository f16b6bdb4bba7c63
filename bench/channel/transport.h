/* One end of a reliable stream of messages, whoever carries it. A process has one end. */
#ifndef BENCH_CHANNEL_TRANSPORT_H
#define BENCH_CHANNEL_TRANSPORT_H

#include "net/address.h"

struct transport {
    const char *name;
    /* The listener is open before its peer starts. */
    void (*open)(const union address *address, bool listens, size_t message_size);
    bool (*send)(const void *message, size_t size); /* false while its queue is full */
    /* Sends what waits, and returns once something has happened, or at this time of monotonic_us(). */
    void (*serve)(int64_t until_us);
};

extern const struct transport our_transport, enet_transport, tcp_transport;

/* The work's. */
void on_message(const void *bytes, size_t size);

#endif
