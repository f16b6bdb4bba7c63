/* What `asynet check` says beside a verdict: what it assumed, what it left out, and what to try. */
#ifndef VIEWS_CHECK_NOTES_H
#define VIEWS_CHECK_NOTES_H

#include <jansson.h>

#include "history/check.h"
#include "history/formats/files.h"

/* To follow the news that a history holds: a clause if it could not have done otherwise, else "". */
const char *check_caveat(const struct history *history);
/* Adds the members `succeeded`, `initial`, `ignored` and `notes`. */
void check_add_notes(json_t *checked, const struct history *history, const struct history_doubts *doubts,
                     const struct history_result *result);

#endif
