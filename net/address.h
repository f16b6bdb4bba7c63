/* Addresses of UDP sockets, IPv4 or IPv6. */
#ifndef NET_ADDRESS_H
#define NET_ADDRESS_H

#include <netinet/in.h>

#include "base/failure.h"
#include "base/units.h"

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* PORT, HOST:PORT or [IPV6]:PORT. Without a host it is 127.0.0.1. */
bool address_parse(union address *address, const char *text, struct failure *failure);
union address address_v4(uint32_t host, uint16_t port);
/* Any port, from which `peer` can be reached: on loopback if the peer is. */
union address address_facing(const union address *peer);
bool address_equal(const union address *a, const union address *b);
bool address_is_loopback(const union address *address);
struct shown address_show(const union address *address);

static inline socklen_t address_size(const union address *address)
{
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

#endif
