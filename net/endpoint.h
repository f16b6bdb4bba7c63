/* A UDP socket on a libuv loop. It is polled rather than given to uv_udp_t, which hides the control messages
 * of kernel batching, and it is unconnected, as an ICMP error would otherwise stop the poll. */
#ifndef NET_ENDPOINT_H
#define NET_ENDPOINT_H

#include <uv.h>

#include "net/address.h"

enum { ENDPOINT_BATCH_BYTES = 65000, ENDPOINT_BATCH_DATAGRAMS = 64 };

struct endpoint_owner {
    void (*receive)(void *context, const union address *from, uint8_t *bytes, size_t size);
    void (*settle)(void *context); /* after those that came together */
    void *context;
};

struct endpoint {
    uv_poll_t poll;
    int socket;
    struct endpoint_owner owner;
    bool batching; /* the kernel cuts batches into datagrams */
};

/* Returns a bound socket, or -1. A port of 0 is replaced by the one that the kernel chose. */
int udp_open(union address *local, struct failure *failure);

/* The socket stays the caller's to close, after the loop. */
void endpoint_start(struct endpoint *endpoint, uv_loop_t *loop, int socket, struct endpoint_owner owner);
/* Where the kernel lacks it, nothing changes but the speed. */
void endpoint_try_batching(struct endpoint *endpoint);
/* Takes in some of what is waiting, without calling `settle`. True if there may be more. */
bool endpoint_read(struct endpoint *endpoint);

/* What the kernel will not take is lost, as on any link. */
void endpoint_send(struct endpoint *endpoint, const union address *to, const void *bytes, size_t size);
/* Datagrams that lie end to end, all of `segment` bytes but perhaps the last. */
void endpoint_send_batch(struct endpoint *endpoint, const union address *to, const uint8_t *bytes,
                         size_t size, size_t segment);

#endif
