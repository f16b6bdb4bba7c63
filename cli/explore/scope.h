/* How far a search's answer reaches: which properties it judged, and what it held fixed. */
#ifndef CLI_EXPLORE_SCOPE_H
#define CLI_EXPLORE_SCOPE_H

#include "drivers/explore/search.h"

/* The members of the JSON result that say so, as a new object. */
json_t *scope_describe(const struct search *search);

#endif
