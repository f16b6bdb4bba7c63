/* Where the studio listens, and whom it lets in. */
#ifndef CLI_STUDIO_HTTP_DOOR_H
#define CLI_STUDIO_HTTP_DOOR_H

#include <stdio.h>

#include "net/address.h"

enum { TOKEN_BYTES = 16 };

struct door {
    const char *host; /* as --listen gave it, or NULL */
    union address address;
    int socket;
    char token[2 * TOKEN_BYTES + 1];
};

/* With no host, on loopback; with the port 0, on any that is free. */
bool door_open(struct door *door, const char *host, int port, struct failure *failure);

/* The address for a browser on this computer, for the caller to free. */
char *door_url(const struct door *door);
/* That, and then a line for each other address at which it is open. */
void door_print_urls(const struct door *door, FILE *file);

/* What follows the token in a request's path, or NULL if it may not come in. A header may be NULL. */
const char *door_admit(const struct door *door, const char *path, const char *host, const char *origin,
                       struct failure *failure);

#endif
