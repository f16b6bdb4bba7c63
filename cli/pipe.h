/* Standard input to a peer, and what the peer sends to standard output. */
#ifndef CLI_PIPE_H
#define CLI_PIPE_H

#include "net/connection.h"

struct pipe_options {
    union address local;
    struct connection connection; /* its first part, but for the endpoint */
    int64_t timeout_us;           /* on the peer's silence */
    bool waits_for_ever;          /* for the peer's first word */
    bool prints_counts;
};

/* True once both directions have ended, and the peer has acknowledged everything. What this end
 * acknowledged is written out even after a failure. A read of standard input may then still be waiting, so
 * the process must end with _exit(). */
bool pipe_run(struct pipe_options *options, struct failure *failure);

#endif
