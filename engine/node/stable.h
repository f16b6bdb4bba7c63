/* Stable storage: the part of a node's state that outlives a crash. <asynet/fields.h> gives the rule. */
#ifndef ENGINE_NODE_STABLE_H
#define ENGINE_NODE_STABLE_H

#include <jansson.h>

#include "engine/scenario/setup.h"

/* Whether the tables have the setting that their stable fields ask for. */
bool stable_validate(const struct asynet_algorithm *algorithm, struct failure *failure);

/* Under this run's settings. */
bool stable_is_used(const struct setup *setup);
unsigned stable_tolerance(const struct setup *setup); /* the model's, with ASYNET_RESTARTS if that applies */
json_t *stable_names(const struct setup *setup);      /* of those that show; a new reference */

/* What a crash leaves of this state: its stable fields, and the others fresh. For value_free(). */
void *stable_remains(const struct setup *setup, asynet_id node, const void *state);

#endif
