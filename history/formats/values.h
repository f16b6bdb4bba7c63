/* The checker compares texts. So each value gets one spelling, in EDN, which equal values share and no other
 * has: 1N is spelled 1, (1 2) is [1 2], and the items of maps and sets are sorted. */
#ifndef HISTORY_FORMATS_VALUES_H
#define HISTORY_FORMATS_VALUES_H

#include <jansson.h>

#include "history/formats/edn.h"

const char *value_spelling(const struct edn *value, struct arena *arena);
/* JSON has one kind of number, so 1.0 becomes 1. NULL if it nests deeper than EDN may. */
struct edn *value_from_json(const json_t *json, struct arena *arena);

#endif
