/* How a long list or dictionary has changed, as the `edits` of a trace tell it. docs/traces.md gives the
 * form. */
#ifndef ENGINE_TRACE_EDITS_H
#define ENGINE_TRACE_EDITS_H

#include <jansson.h>
#include <stdint.h>

#include "base/memory.h"

typedef VECTOR(uint64_t) item_hashes;

/* A list of which only the new items need to be turned into JSON. */
struct edited_list {
    item_hashes hashes;
    json_t *(*describe)(const void *context, size_t index);
    const void *context;
};

/* These return a new reference, and add the items that it spells out to `cost`. */
json_t *edit_of_list(const item_hashes *before, const struct edited_list *now, size_t *cost);
/* NULL unless both are arrays, or both objects. */
json_t *edit_of_json(const json_t *before, json_t *now, size_t *cost);

/* Applies the `edits` of an event to a node's state. What does not fit is passed over. */
void edits_apply(json_t *edits, json_t *state);

#endif
