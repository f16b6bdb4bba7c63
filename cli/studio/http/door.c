#include "cli/studio/http/door.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_address(struct door *door, struct failure *failure)
{
    const char *host = door->host ? door->host : "127.0.0.1";
    bool is_bare_v6 = inet_pton(AF_INET6, host, &(struct in6_addr){0}) == 1;

    if (!*host || (strchr(host, ':') && !is_bare_v6 && host[strlen(host) - 1] != ']'))
        return REFUSE(failure,
                      "--listen takes an address of this host, such as 0.0.0.0, and --port the port");

    char *with_port = format_text(is_bare_v6 ? "[%s]:1" : "%s:1", host);
    bool found = address_parse(&door->address, with_port, failure) || WITHIN(failure, "--listen");

    free(with_port);
    return found;
}

bool door_open(struct door *door, const char *host, int port, struct failure *failure)
{
    unsigned char secret[TOKEN_BYTES];

    door->host = host;
    if (!find_address(door, failure))
        return false;
    if (sodium_init() < 0)
        return FAIL(failure, "cannot draw a random token");
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(door->token, sizeof door->token, secret, sizeof secret);

    socklen_t size = address_size(&door->address);

    door->address.v4.sin_port = htons((uint16_t)port);
    door->socket = socket(door->address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    setsockopt(door->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (door->socket >= 0 && bind(door->socket, &door->address.any, size) == 0 &&
        listen(door->socket, SOMAXCONN) == 0 && getsockname(door->socket, &door->address.any, &size) == 0)
        return true;

    int error = errno;

    return FAIL(failure, "cannot listen at %s: %s; %s", address_show(&door->address).text, strerror(error),
                error == EADDRNOTAVAIL ? "--listen takes an address of this host" : "choose another --port");
}

static bool is_open_everywhere(const struct door *door)
{
    return door->address.any.sa_family == AF_INET ? door->address.v4.sin_addr.s_addr == INADDR_ANY
                                                  : IN6_IS_ADDR_UNSPECIFIED(&door->address.v6.sin6_addr);
}

static char *url_at(const struct door *door, union address address)
{
    address.v4.sin_port = door->address.v4.sin_port;
    return format_text("http://%s/%s/", address_show(&address).text, door->token);
}

char *door_url(const struct door *door)
{
    return url_at(door, is_open_everywhere(door) ? address_v4(INADDR_LOOPBACK, 0) : door->address);
}

static void print_url(char *url, FILE *file)
{
    fprintf(file, "%s\n", url);
    free(url);
}

void door_print_urls(const struct door *door, FILE *file)
{
    struct ifaddrs *interfaces;

    print_url(door_url(door), file);
    if (!is_open_everywhere(door) || getifaddrs(&interfaces) != 0)
        return;
    for (const struct ifaddrs *interface = interfaces; interface; interface = interface->ifa_next) {
        union address address = {0};

        if (interface->ifa_addr && interface->ifa_addr->sa_family == AF_INET)
            memcpy(&address.v4, interface->ifa_addr, sizeof address.v4);
        if (address.any.sa_family && !address_is_loopback(&address))
            print_url(url_at(door, address), file);
    }
    freeifaddrs(interfaces);
}

/* A foreign page can point a name of its own at this host, but has no say over a number or these names. */
static bool is_own_name(const struct door *door, const char *name)
{
    union address address = {0};
    char own[HOST_NAME_MAX + 1] = "";

    if (inet_pton(AF_INET, name, &address.v4.sin_addr) == 1)
        address.any.sa_family = AF_INET;
    else if (inet_pton(AF_INET6, name, &address.v6.sin6_addr) == 1)
        address.any.sa_family = AF_INET6;
    if (address.any.sa_family)
        return door->host || address_is_loopback(&address);
    return strcasecmp(name, "localhost") == 0 ||
           (door->host && (strcasecmp(name, door->host) == 0 ||
                           (gethostname(own, sizeof own) == 0 && strcasecmp(name, own) == 0)));
}

/* The port may be any, as that of a tunnel. */
static bool is_own_host(const struct door *door, const char *host)
{
    bool in_brackets = *host == '[';
    size_t length = strcspn(host + in_brackets, in_brackets ? "]" : ":");
    const char *port = host + in_brackets + length;

    if (in_brackets && *port++ != ']')
        return false;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")]))
        return false;

    char *name = format_text("%.*s", (int)length, host + in_brackets);
    bool is_own = is_own_name(door, name);

    free(name);
    return is_own;
}

static bool is_own_origin(const char *origin, const char *host)
{
    const char *scheme = "http://";

    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0;
}

const char *door_admit(const struct door *door, const char *path, const char *host, const char *origin,
                       struct failure *failure)
{
    size_t length = strlen(door->token);

    if (!host || !is_own_host(door, host))
        failure_set(failure, STATUS_BAD_INPUT,
                    "the Host is foreign; use the address that the studio printed");
    else if (origin && !is_own_origin(origin, host))
        failure_set(failure, STATUS_BAD_INPUT, "the Origin is foreign; only the studio's own page may ask");
    else if (*path != '/' || strcspn(path + 1, "/") != length ||
             sodium_memcmp(path + 1, door->token, length) != 0)
        failure_set(
            failure, STATUS_BAD_INPUT,
            "the token is wrong; use the whole address that the studio printed, which is new each time");
    else
        return path + 1 + length;
    return NULL;
}
