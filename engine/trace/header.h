/* The first line of a trace: the whole configuration of its run. docs/traces.md describes it. */
#ifndef ENGINE_TRACE_HEADER_H
#define ENGINE_TRACE_HEADER_H

#include <jansson.h>

#include "engine/scenario/setup.h"

enum { TRACE_FORMAT = 1, TRACE_EDITS = 1 };

/* Nodes and links are written one by one, as there may be millions. */
void header_write(const struct setup *setup, FILE *file);

/* A new reference. A trace that has none gets the customary ones. */
json_t *header_read_looks(const json_t *header);
/* Both start as zeros, and are the caller's to free even after a failure. */
bool header_read_network(const json_t *header, struct topology *topology, struct link_table *links,
                         struct failure *failure);
/* Gives a finished setup, which borrows from the header. Its "problem" is one of `problems`. */
bool header_read_setup(const json_t *header, const struct asynet_algorithm *algorithm,
                       const struct problem *problems, struct setup *setup, struct failure *failure);

/* The `looks` that a header of this setup has, for the caller to free. */
json_t *header_describe_looks(const struct setup *setup);

#endif
