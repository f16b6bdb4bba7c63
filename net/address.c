#include "net/address.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool resolve(union address *address, const char *host, const char *port, struct failure *failure)
{
    struct addrinfo *found;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &found);

    if (error)
        return REFUSE(failure, "cannot find the host \"%s\": %s", host, gai_strerror(error));
    memset(address, 0, sizeof *address);
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool address_parse(union address *address, const char *text, struct failure *failure)
{
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    int bracket = colon && text[0] == '[' && colon[-1] == ']';
    int64_t number;

    if (!parse_integer(port, 1, UINT16_MAX, &number, failure) || (!bracket && colon != strchr(text, ':')))
        return REFUSE(
            failure,
            "\"%s\" is no address; write PORT, HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535", text);
    if (!colon || colon == text) {
        *address = address_v4(INADDR_LOOPBACK, (uint16_t)number);
        return true;
    }

    char *host = format_text("%.*s", (int)(colon - text) - 2 * bracket, text + bracket);
    bool found = resolve(address, host, port, failure);

    free(host);
    return found;
}

union address address_v4(uint32_t host, uint16_t port)
{
    return (union address){.v4 = {AF_INET, htons(port), {htonl(host)}}};
}

union address address_facing(const union address *peer)
{
    bool near = address_is_loopback(peer);

    if (peer->any.sa_family == AF_INET)
        return address_v4(near ? INADDR_LOOPBACK : INADDR_ANY, 0);
    return (union address){
        .v6 = {.sin6_family = AF_INET6, .sin6_addr = near ? in6addr_loopback : in6addr_any}};
}

bool address_equal(const union address *a, const union address *b)
{
    if (a->any.sa_family != b->any.sa_family || a->v4.sin_port != b->v4.sin_port)
        return false;
    return a->any.sa_family == AF_INET ? a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr
                                       : !memcmp(&a->v6.sin6_addr, &b->v6.sin6_addr, sizeof a->v6.sin6_addr);
}

bool address_is_loopback(const union address *address)
{
    return address->any.sa_family == AF_INET ? ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                                             : IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

struct shown address_show(const union address *address)
{
    char host[INET6_ADDRSTRLEN] = "?";
    struct shown shown;

    getnameinfo(&address->any, address_size(address), host, sizeof host, NULL, 0, NI_NUMERICHOST);
    snprintf(shown.text, sizeof shown.text, address->any.sa_family == AF_INET6 ? "[%s]:%d" : "%s:%d", host,
             ntohs(address->v4.sin_port));
    return shown;
}
