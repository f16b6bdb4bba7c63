#include "net/knock.h"

#include <errno.h>
#include <unistd.h>

enum { PAUSE_US = 50000 };

static bool begin(struct knock *knock, const union address *address)
{
    knock->socket = socket(address->any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    knock->begun = knock->socket >= 0;
    if (knock->begun && connect(knock->socket, &address->any, address_size(address)) < 0)
        knock_stop(knock);
    return knock->begun;
}

bool knock_is_refused(struct knock *knock, const union address *address, int64_t now_us)
{
    if (!knock->begun && !begin(knock, address))
        return false;
    if (now_us >= knock->next_us) {
        knock->next_us = now_us + PAUSE_US;
        if (send(knock->socket, "", 0, 0) < 0 && errno == ECONNREFUSED)
            return true;
    }
    return recv(knock->socket, &(char){0}, 1, 0) < 0 && errno == ECONNREFUSED;
}

void knock_stop(struct knock *knock)
{
    if (knock->begun)
        close(knock->socket);
    knock->begun = false;
}
