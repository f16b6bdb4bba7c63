/* TCP with a write for each message, no Nagle delay, and BBR where the kernel offers it. */
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "bench/channel/transport.h"

static int stream, listener = -1;
static size_t size_of_each, received, written;
static bool blocked;

static void open_end(const union address *address, bool listens, size_t message_size)
{
    size_of_each = message_size;
    stream = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(stream, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(stream, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(stream, IPPROTO_TCP, TCP_CONGESTION, "bbr", strlen("bbr"));
    if (!listens)
        (void)connect(stream, &address->any, address_size(address));
    else if (bind(listener = stream, &address->any, address_size(address)) < 0 || listen(listener, 1) < 0)
        exit(STATUS_FAILED);
}

static bool send_message(const void *message, size_t size)
{
    written += (size_t)most(0, send(stream, (const char *)message + written, size - written, MSG_NOSIGNAL));
    blocked = written < size;
    written %= size;
    return !blocked;
}

static void serve(int64_t until_us)
{
    static char bytes[1 << 18];
    int64_t wait_us = most(0, until_us - monotonic_us());
    struct pollfd ready = {stream, blocked ? POLLIN | POLLOUT : POLLIN};

    if (ppoll(&ready, 1, &(struct timespec){wait_us / SECOND, wait_us % SECOND * 1000}, NULL) <= 0 ||
        !(ready.revents & POLLIN))
        return;
    if (stream == listener) {
        stream = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
        return;
    }

    size_t at = 0;

    for (received += (size_t)most(0, read(stream, bytes + received, sizeof bytes - received));
         at + size_of_each <= received; at += size_of_each)
        on_message(bytes + at, size_of_each);
    memmove(bytes, bytes + at, received -= at);
}

const struct transport tcp_transport = {"tcp", open_end, send_message, serve};
