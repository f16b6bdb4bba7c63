/* The studio's HTTP. It has one thread, which never waits for a client or a run, and so may fork. */
#ifndef CLI_STUDIO_HTTP_SERVER_H
#define CLI_STUDIO_HTTP_SERVER_H

#include "cli/studio/http/exchange.h"

/* Fill in the site. */
struct server {
    struct site site;
    struct MHD_Daemon *daemon;
};

bool server_start(struct server *server, struct failure *failure);
/* Until Ctrl-C or its kin. Then it ends every request. */
void server_run(struct server *server);

#endif
