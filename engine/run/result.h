/* The result of a run that has been concluded, as JSON. docs/results.md describes it. */
#ifndef ENGINE_RUN_RESULT_H
#define ENGINE_RUN_RESULT_H

#include <stdio.h>

#include "engine/run/run.h"

enum { RESULT_FORMAT = 1 };

/* All but `nodes` and `links`. */
json_t *result_summary(const struct asynet_run *run);
/* On one line, with the members of `extra`, if that is not NULL. Nodes and links are written one by one, as
 * there may be millions. */
void result_write(const struct asynet_run *run, const json_t *extra, bool summary_only, FILE *file);

json_t *result_describe_node(const struct asynet_run *run, asynet_id id);
/* The result's `links`, all at once. */
json_t *result_describe_links(const struct asynet_run *run);
/* A link as it was set up: its ends, and its model in each direction. */
json_t *result_describe_link(const struct setup *setup, struct link link);

/* How far the median delay of a link was from the configured one, at worst, among links that have one fixed
 * delay throughout; -1 if none was measured. */
int64_t result_delay_error(const struct asynet_run *run);
/* Whether that error is large enough to have changed the run. */
bool result_was_disturbed(const struct asynet_run *run);

#endif
