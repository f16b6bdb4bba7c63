/* How far a search's answer reaches: which properties it judged, and what it held fixed. */
#ifndef CLI_EXPLORE_SCOPE_H
#define CLI_EXPLORE_SCOPE_H

#include "drivers/explore/search.h"

/* The inputs and UIDs that are searched, and how far that has come. */
struct variety {
    int64_t inputs_below; /* or 0 if they are fixed */
    bool has_all_uids;
    int64_t cases, walked, states, schedules;
};

/* The members of the JSON result that say so, as a new object. */
json_t *scope_describe(const struct search *search, const struct variety *variety);

#endif
