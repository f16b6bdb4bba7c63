/* What the attributes of a file's links mean: "Latency (ms)" is the delay, and its bare numbers are
 * milliseconds. */
#ifndef TOPOLOGY_FORMATS_ATTRIBUTES_H
#define TOPOLOGY_FORMATS_ATTRIBUTES_H

#include "topology/formats/sketch.h"

/* Whether an attribute of this name is a link's setting or weight. */
bool attribute_is_known(const char *key);
/* "us" for "microseconds"; NULL for a word that is no unit of time. */
const char *time_unit_named(const char *word);
/* What people write where they have no value, such as N/A. */
bool value_is_blank(const char *value);

/* Reads those that are noted in the sketch. */
bool attributes_read_link(struct sketch *sketch, struct link_detail *detail, struct failure *failure);
/* For an attribute of a node or of the graph, which the user is told of if it would suit a link. */
void attribute_pass_over(struct sketch *sketch, const char *key, const char *owner);
/* Lists something as said in vain. */
void sketch_ignore(struct sketch *sketch, const char *format, ...) PRINTF(2);

#endif
