/* The stamps, state and settings of the logical clocks. */
#ifndef ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H
#define ALGORITHMS_ORDER_LOGICAL_CLOCKS_STATE_H

#include "algorithms/order/shared/workload.h"

enum { STAMPED };    /* messages */
enum { NEXT_EVENT }; /* timers */

/* Every event is a note of one of these types. */
enum { LOCAL_EVENT, SEND_EVENT, RECEIVE_EVENT };

struct state {
    int32_t lamport;
    int32_t *vector;
    int32_t events_begun; /* or the place in the script */
    int32_t *unawaited;   /* messages from each node, less those that the script has awaited */
    bool is_awaiting;
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_FIELD(struct state, lamport, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
                  ASYNET_PER_NODE(struct state, vector, ASYNET_INT),
                  ASYNET_FIELD(struct state, events_begun, ASYNET_INT, .hidden = true),
                  ASYNET_PER_NODE(struct state, unawaited, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, is_awaiting, ASYNET_BOOL, .hidden = true));

/* The body of the message, and of every note. */
struct stamps {
    int32_t lamport;
    int32_t *vector;
};

static const struct asynet_record stamps_record =
    ASYNET_RECORD(struct stamps, ASYNET_FIELD(struct stamps, lamport, ASYNET_INT),
                  ASYNET_PER_NODE(struct stamps, vector, ASYNET_INT));

static const char *const cue_names[] = {"local", "send", "await", "wait", NULL};

/* A line of the script. */
struct cue {
    asynet_id node, other;
    enum { CUE_LOCAL, CUE_SEND, CUE_AWAIT, CUE_WAIT } action;
    int line;
    int64_t at_us, wait_us;
};

static const struct asynet_record cue_record = ASYNET_RECORD(
    struct cue, ASYNET_FIELD(struct cue, node, ASYNET_NODE), ASYNET_FIELD(struct cue, other, ASYNET_NODE),
    ASYNET_FIELD(struct cue, action, ASYNET_ENUM, .labels = cue_names),
    ASYNET_FIELD(struct cue, line, ASYNET_INT), ASYNET_FIELD(struct cue, at_us, ASYNET_DURATION),
    ASYNET_FIELD(struct cue, wait_us, ASYNET_DURATION));

struct settings {
    int32_t events;
    int64_t pause_us;
    ASYNET_LIST(char) script;
    ASYNET_LIST(struct cue) cues;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, events, ASYNET_INT, .initial = "4", .least = 1, .most = 100000,
                 .help = "local events and sends at each node"),
    ASYNET_FIELD(struct settings, pause_us, ASYNET_DURATION, .initial = "60ms", .most = ORDER_LONGEST_PAUSE,
                 .help = "the longest wait before each"),
    ASYNET_LIST_OF(
        struct settings, script, ASYNET_BYTE,
        .help =
            "in place of those events, lines of NODE [at TIME] and then local, send NODE, await NODE or wait TIME; a ; also ends a line"),
    ASYNET_LIST_OF(struct settings, cues, ASYNET_STRUCT, .record = &cue_record, .hidden = true));

/* cues.c */
void cues_read(struct asynet_run *run, void *values);
/* Sets the timer for this node's next line, unless that awaits a message or there is none. */
void cues_plan(struct asynet_node *node);
const struct cue *cues_take(struct asynet_node *node); /* when that timer fires */
void cues_receive(struct asynet_node *node, asynet_port from);

/* checks.c */
extern const struct asynet_property logical_clocks_properties[];
void logical_clocks_measure(struct asynet_run *run);
void logical_clocks_report(struct asynet_run *run);

#endif
