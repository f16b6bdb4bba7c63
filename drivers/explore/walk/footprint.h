/* What steps touch, the checks that follow them included. Steps that touch nothing in common give the same
 * state and verdicts in either order. The sets are of node_bit() and arc_bit(), so on a large graph they may
 * say too much, and never too little. */
#ifndef DRIVERS_EXPLORE_WALK_FOOTPRINT_H
#define DRIVERS_EXPLORE_WALK_FOOTPRINT_H

#include "engine/run/run.h"

/* Of any number of steps. */
struct footprint {
    uint64_t sent_on;
    uint32_t changed;      /* the nodes that changed their state, sent, or made a note */
    uint32_t readers;      /* those after whose steps a check read beyond the node */
    uint32_t states_read;  /* by such checks */
    uint32_t senders_read; /* of the arcs that they read */
};

/* Of one choice, with every draw that it can make. */
struct touch {
    struct footprint footprint;
    uint64_t arcs_read;
    uint32_t emptied; /* the sender of the arc from which it takes a message */
    bool is_noticed;  /* the checks' memory, or the notes, changed */
};

static inline void footprint_add(struct footprint *sum, struct footprint more)
{
    sum->sent_on |= more.sent_on;
    sum->changed |= more.changed;
    sum->readers |= more.readers;
    sum->states_read |= more.states_read;
    sum->senders_read |= more.senders_read;
}

static inline void touch_add(struct touch *sum, struct touch more)
{
    footprint_add(&sum->footprint, more.footprint);
    sum->arcs_read |= more.arcs_read;
    sum->emptied |= more.emptied;
    sum->is_noticed |= more.is_noticed;
}

/* Whether a check after one of those steps reads something that this choice changes. */
static inline bool footprint_reads(struct footprint steps, const struct touch *touch)
{
    return steps.states_read & touch->footprint.changed ||
           steps.senders_read & (touch->footprint.changed | touch->emptied);
}

#endif
