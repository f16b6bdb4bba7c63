/* What `asynet check` says of one history. */
#ifndef VIEWS_CHECK_VERDICT_H
#define VIEWS_CHECK_VERDICT_H

#include <jansson.h>

#include "history/check.h"
#include "history/formats/files.h"

/* A new object, as --json prints it. The timeline is for the page. */
json_t *verdict_describe(const char *path, const struct history *history, const struct history_doubts *doubts,
                         enum history_model model, const struct history_result *result, bool with_timeline);
/* The same for a file that could not be read. A page that left it out would show only the ticks of the
 * others. */
json_t *verdict_describe_unread(const char *path, const struct failure *flaw);
/* The first kind, as text on standard output. */
void verdict_print(const json_t *checked);

#endif
