/* What ghs shares with its checks. The names are those of the paper. */
#ifndef ALGORITHMS_WEIGHTED_GHS_STATE_H
#define ALGORITHMS_WEIGHTED_GHS_STATE_H

#include <asynet/asynet.h>

enum { CONNECT, INITIATE, TEST, ACCEPT, REJECT, REPORT, CHANGE_ROOT };

/* A fragment is a piece of the tree. It is named by its core: the link over which its two halves merged. */
struct fragment {
    int level;
    struct asynet_link_key core;
};

static const struct asynet_record fragment_record =
    ASYNET_RECORD(struct fragment, ASYNET_FIELD(struct fragment, level, ASYNET_INT),
                  ASYNET_FIELD(struct fragment, core, ASYNET_STRUCT, .record = &asynet_link_key_record));

/* A connect, a test or a report that cannot be answered yet. */
struct postponed {
    int type;
    asynet_port from;
    int level;
    struct asynet_link_key link;
};

static const struct asynet_record postponed_record = ASYNET_RECORD(
    struct postponed, ASYNET_FIELD(struct postponed, type, ASYNET_INT),
    ASYNET_FIELD(struct postponed, from, ASYNET_PORT), ASYNET_FIELD(struct postponed, level, ASYNET_INT),
    ASYNET_FIELD(struct postponed, link, ASYNET_STRUCT, .record = &asynet_link_key_record));

struct state {
    bool *branches, *rejected; /* a link that is neither is basic */
    int level;
    struct asynet_link_key core;
    char fragment[48];     /* the core in words, for the pictures: the UIDs of its ends */
    asynet_port in_branch; /* towards the core, whose two ends point at each other */
    asynet_port parent;    /* the same for the pictures, but that one of those ends is the root */

    /* The search for the fragment's lightest outgoing link. */
    bool finding;
    int find_count; /* reports that are awaited */
    asynet_port test_port, best_port;
    struct asynet_link_key best;

    bool halted; /* it lies on the last core, and knows that the tree is whole */
    ASYNET_LIST(struct postponed) postponed;
};

static const struct asynet_record state_record = ASYNET_RECORD(
    struct state, ASYNET_BRANCHES(struct state), ASYNET_PER_PORT(struct state, rejected, ASYNET_BOOL),
    ASYNET_FIELD(struct state, level, ASYNET_INT, .look = ASYNET_LOOK_PROGRESS),
    ASYNET_FIELD(struct state, core, ASYNET_STRUCT, .record = &asynet_link_key_record, .hidden = true),
    ASYNET_FIELD(struct state, fragment, ASYNET_TEXT, .look = ASYNET_LOOK_CAPTION),
    ASYNET_FIELD(struct state, in_branch, ASYNET_PORT), ASYNET_PARENT(struct state),
    ASYNET_FIELD(struct state, finding, ASYNET_BOOL),
    ASYNET_FIELD(struct state, find_count, ASYNET_INT, .hidden = true),
    ASYNET_FIELD(struct state, test_port, ASYNET_PORT, .hidden = true),
    ASYNET_FIELD(struct state, best_port, ASYNET_PORT, .hidden = true),
    ASYNET_FIELD(struct state, best, ASYNET_STRUCT, .record = &asynet_link_key_record, .hidden = true),
    ASYNET_FIELD(struct state, halted, ASYNET_BOOL),
    ASYNET_LIST_OF(struct state, postponed, ASYNET_STRUCT, .record = &postponed_record, .hidden = true));

struct connect {
    int level;
};

static const struct asynet_record connect_record =
    ASYNET_RECORD(struct connect, ASYNET_FIELD(struct connect, level, ASYNET_INT));

struct initiate {
    int level;
    struct asynet_link_key core;
    bool finding;
};

static const struct asynet_record initiate_record =
    ASYNET_RECORD(struct initiate, ASYNET_FIELD(struct initiate, level, ASYNET_INT),
                  ASYNET_FIELD(struct initiate, core, ASYNET_STRUCT, .record = &asynet_link_key_record),
                  ASYNET_FIELD(struct initiate, finding, ASYNET_BOOL));

extern const struct asynet_property ghs_properties[];

void ghs_measure(struct asynet_run *run);
void ghs_report(struct asynet_run *run);

#endif
