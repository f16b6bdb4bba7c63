/* The events of a trace, in words. */
#ifndef VIEWS_STORY_H
#define VIEWS_STORY_H

#include <jansson.h>

/* What the event's node did, without its name: "receives search from 2". For the caller to free; NULL for an
 * event that is not worth telling. The `scales` of the looks say which numbers are in fixed point. */
char *story_tell(json_t *event, const json_t *scales);

#endif
