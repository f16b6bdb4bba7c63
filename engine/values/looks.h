/* How a state looks: which field is the parent, and which give the colour, the caption and the progress.
 * Views go by this alone, and know no field by name. docs/traces.md describes the JSON.
 *
 * A field that declares no look gets the one that is customary for its name, if there is one. */
#ifndef ENGINE_VALUES_LOOKS_H
#define ENGINE_VALUES_LOOKS_H

#include <asynet/asynet.h>
#include <jansson.h>

/* A new reference. */
json_t *looks_to_json(const struct asynet_record *state);
/* The same for a state of which nothing is known, as in a trace without looks. */
json_t *looks_by_custom(void);

/* For the name of each fixed-point field, in the state, a message or a note: what to divide its values by. */
json_t *looks_scales(const struct asynet_algorithm *algorithm, const void *settings);

/* The name under which a state shows the field; a duration's ends in _ms. A new reference. */
json_t *looks_key_of(const struct asynet_field *field);

const struct asynet_field *looks_customary_field(const char *name); /* or NULL */

/* The visible port that looks like a parent, or NULL. */
const struct asynet_field *looks_parent_field(const struct asynet_record *state);
/* The visible scalar that gives a node its colour, or NULL. */
const struct asynet_field *looks_colour_field(const struct asynet_record *state);
/* The visible set of ports that looks like a tree's branches, or NULL. */
const struct asynet_field *looks_branches_field(const struct asynet_record *state);

#endif
