/* What came of a run, in a few sentences. */
#ifndef VIEWS_FIGURE_HEADLINE_H
#define VIEWS_FIGURE_HEADLINE_H

#include <jansson.h>

#include "base/memory.h"

/* Each is "" if there is none. */
struct headline {
    const char *trouble; /* the first violated property, or the failure */
    const char *outcome; /* the first sentence of the report */
};

/* From the last line of a trace, or NULL. */
struct headline headline_of(const json_t *end, struct arena *arena);

/* The property that its `trouble` names first, or NULL. */
const json_t *headline_violation(const json_t *end);

#endif
