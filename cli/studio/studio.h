/* What a studio offers, as its command line decided. docs/studio-protocol.md describes the requests, and
 * docs/architecture.md the way of one. */
#ifndef CLI_STUDIO_STUDIO_H
#define CLI_STUDIO_STUDIO_H

#include "cli/options/options.h"
#include "cli/studio/files.h"

enum {
    STUDIO_REQUEST_BYTES = 2 << 20,
    STUDIO_NODES = 500,
    STUDIO_REAL_NODES = 128,
    STUDIO_LINKS = 5000,
    STUDIO_EVENTS = 100000,
    STUDIO_TRACE_MIB = 64,
    STUDIO_VALUES = 100,
    STUDIO_MEMORY_MIB = 1024,
    STUDIO_QUEUE = 200,
    STUDIO_HELD_MIB = 128, /* of all requests, and of answers that are still to be sent */
    STUDIO_CONNECTIONS = 640,
};

/* Each has a queue and limits of its own, so that a long run never holds up a gesture. */
enum pace { PACE_QUICK, PACE_LONG, PACES };

struct studio {
    bool is_shared; /* with other computers */
    struct files files;
    int64_t time_limit_us[PACES];
    int runs_at_once[PACES];
    struct arguments start; /* one algorithm, and its options */
};

#endif
