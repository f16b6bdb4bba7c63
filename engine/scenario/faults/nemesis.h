/* Draws a plan of faults from the seed. Each is added as the text that --at would give, so nothing after the
 * setup needs to know of a nemesis. */
#ifndef ENGINE_SCENARIO_FAULTS_NEMESIS_H
#define ENGINE_SCENARIO_FAULTS_NEMESIS_H

#include <stdint.h>

#include "base/failure.h"

struct setup;

struct nemesis {
    unsigned kinds;      /* a bit for each that was named */
    int64_t interval_us; /* or 0 for the default */
    int64_t span_us;     /* how long there is work to disturb, if the caller knows; or 0 */
    bool is_endless;     /* without a span it goes on for as many episodes as it may */
    bool takes_turns;    /* with calm spells, as Jepsen's does; it needs a span */
    const bool *targets; /* per node: whether it may be chosen; or NULL for all */
};

/* From the text of --nemesis. */
bool nemesis_add_kinds(struct setup *setup, const char *text, struct failure *failure);
/* The setup has all its options, and its largest delay. */
bool nemesis_draw(struct setup *setup, struct failure *failure);

#endif
