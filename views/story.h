/* The events of a trace, in words. */
#ifndef VIEWS_STORY_H
#define VIEWS_STORY_H

#include <jansson.h>

/* What the event's node did, without its name: "receives search from 2". For the caller to free; NULL for an
 * event that is not worth telling. */
char *story_tell(json_t *event);
/* The same, where the `looks` of the trace's header say which numbers are in fixed point. */
char *story_tell_scaled(json_t *event, const json_t *looks);

#endif
