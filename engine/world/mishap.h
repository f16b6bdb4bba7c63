/* What went wrong beneath the algorithm. A world keeps a log of it, for a violation to point into. */
#ifndef ENGINE_WORLD_MISHAP_H
#define ENGINE_WORLD_MISHAP_H

#include <asynet/fields.h>

enum mishap_kind {
    /* The first four break the axioms of a reliable FIFO channel, in their order. */
    MISHAP_FORGERY,
    MISHAP_LOSS,
    MISHAP_DUPLICATE,
    MISHAP_OVERTAKING,
    AXIOMS,
    MISHAP_LATENESS = AXIOMS, /* a message missed its round */
    MISHAP_BROKEN_CUT,        /* of a snapshot */
    MISHAP_CUT_OFF,           /* a message stayed behind a cut link */
    MISHAP_CRASH,             /* what is lost with the node is no mishap of its own */
    MISHAP_KINDS,
};

struct mishap {
    enum mishap_kind kind;
    asynet_id from, to; /* both the node that crashed */
    int type;           /* of the message */
    int32_t colour;     /* likewise */
    bool is_mended;     /* a message that was given up came after all */
    bool is_in_step;    /* of a crash; else it came after its step, which may be 0 */
    int64_t message;    /* its id, or 0 if it has none */
    int64_t step;       /* a message that never came has the step that sent it */
    const char *what;   /* "was lost" */
};

#endif
