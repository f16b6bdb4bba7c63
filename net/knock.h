/* Finds out whether a UDP port is closed, by sending it empty datagrams, which its host then refuses. An
 * endpoint that is still there takes no notice of them. Silence proves nothing, as a firewall may drop the
 * refusal. */
#ifndef NET_KNOCK_H
#define NET_KNOCK_H

#include "net/address.h"

/* It starts as zeros. */
struct knock {
    bool begun;
    int socket; /* of its own, since only a connected one is told of a refusal */
    int64_t next_us;
};

/* Knocks again if it is time to, and never waits. The address stays the same until knock_stop(). */
bool knock_is_refused(struct knock *knock, const union address *address, int64_t now_us);
void knock_stop(struct knock *knock);

#endif
