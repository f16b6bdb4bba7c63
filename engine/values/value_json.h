/* Declared values as JSON, with ports and nodes as names. What comes back is a new reference. */
#ifndef ENGINE_VALUES_VALUE_JSON_H
#define ENGINE_VALUES_VALUE_JSON_H

#include <jansson.h>

#include "engine/values/value.h"
#include "topology/topology.h"

#define JSON_STYLE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))
/* A flag beside jansson's: a real gets the digits that it needs to be read back the same. It is for
 * documents, and for JSON that was read. */
#define JSON_EXACT ((size_t)1 << 30)

/* `node` is the one whose ports are meant, or ASYNET_NO_NODE. Hidden fields are left out. */
json_t *value_to_json(const struct asynet_record *record, const void *value, const struct topology *topology,
                      asynet_id node);
json_t *item_to_json(const struct asynet_field *field, const char *item, const struct topology *topology,
                     asynet_id node);
json_t *field_to_json(const struct asynet_field *field, const void *value, const struct topology *topology,
                      asynet_id node);
/* A duration's key ends in _ms. */
void field_set_json(json_t *object, const struct asynet_field *field, json_t *value);

char *json_spell_exactly(const json_t *json, size_t flags); /* for the caller to free */
size_t json_flags_for(const struct asynet_record *state);   /* JSON_EXACT for a document */
/* Writes `before`, then the value, and gives up the reference. */
void json_write_new(json_t *json, const char *before, size_t flags, FILE *file);

json_t *node_to_json(const struct topology *topology, asynet_id node);
json_t *milliseconds_to_json(int64_t duration_us);
json_t *weight_to_json(double weight);  /* an integer if it is whole */
json_t *text_to_json(const char *text); /* with ? for bytes beyond ASCII, if it is not UTF-8 */

#endif
