/* The kinds of event in one table: how each is named, written into a trace, and told in words. docs/traces.md
 * describes them. */
#ifndef ENGINE_TRACE_EVENTS_H
#define ENGINE_TRACE_EVENTS_H

#include <jansson.h>

#include "engine/node/event.h"

enum event_subject {
    BEGINS_STEP, /* of a node */
    OF_A_NODE,
    OF_THE_NETWORK,
};

struct event_type {
    const char *name;
    enum event_subject subject;
    /* The members of its line, but for t, event, node and step. NULL if it has none. */
    json_t *(*describe)(const struct setup *setup, const struct event *event);
    /* What follows the node's name in a story, where {member} stands for that member of the line. NULL for an
     * event that a story leaves out. */
    const char *words;
};

extern const struct event_type event_types[EVENT_KINDS];

/* Of a line of a trace. EVENT_KINDS for the last line, and for an event of a later version. */
enum event_kind event_kind_of(const json_t *line);

#endif
