/* What came of a run, in a few sentences. */
#ifndef VIEWS_FIGURE_HEADLINE_H
#define VIEWS_FIGURE_HEADLINE_H

#include <jansson.h>

#include "base/memory.h"

/* Each is "" if there is none. */
struct headline {
    const char *trouble; /* the first violated property, or the failure */
    const char *outcome; /* the first line of the report that is a sentence */
};

/* From the last line of a trace, or NULL. */
struct headline headline_of(const json_t *end, struct arena *arena);

#endif
