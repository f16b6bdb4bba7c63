/* The events of a trace, in words. */
#ifndef VIEWS_STORY_H
#define VIEWS_STORY_H

#include <jansson.h>
#include <stdbool.h>

/* What the event's node did, without its name: "receives search from 2". For the caller to free; NULL for an
 * event that is not worth telling. The `scales` of the looks say which numbers are in fixed point. */
char *story_tell(json_t *event, const json_t *scales);

/* A message that is sent, or a note, in short: "accept(3, 79)", and its pattern, "accept(ballot, value)".
 * Both are for the caller to free. */
char *story_values(json_t *event, const json_t *scales);
char *story_pattern(json_t *event);

/* It is the rounds' own message, and not the algorithm's. */
bool story_keeps_rounds(const json_t *event);

#endif
