/* The messages, state and settings of the two protocols for Byzantine agreement. */
#ifndef ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_STATE_H
#define ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_STATE_H

#include "algorithms/problems/consensus/consensus.h"

enum { ORDER, VOTE, DECREE }; /* messages */
enum { PHASE_ENDED };         /* notes */

struct state {
    int64_t decision;
    int64_t *votes; /* what it takes each node to have said */

    /* Oral messages. */
    ASYNET_LIST(int64_t) heard; /* the order that came along each path */

    /* Phase king. */
    int64_t preference;
    int64_t decree; /* of this phase's king */
};

static const struct asynet_record state_record =
    ASYNET_RECORD(struct state, ASYNET_DECISION(struct state),
                  ASYNET_PER_NODE(struct state, votes, ASYNET_MAYBE, .hidden = true),
                  ASYNET_LIST_OF(struct state, heard, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, preference, ASYNET_INT, .hidden = true),
                  ASYNET_FIELD(struct state, decree, ASYNET_INT, .hidden = true));

struct order {
    int64_t value;
    ASYNET_LIST(asynet_id) path; /* from the commander to the sender */
};

static const struct asynet_record order_record =
    ASYNET_RECORD(struct order, ASYNET_FIELD(struct order, value, ASYNET_INT, .forgeable = true),
                  ASYNET_LIST_OF(struct order, path, ASYNET_NODE));

/* The body of a vote, and of a decree. */
struct opinion {
    int64_t value;
};

static const struct asynet_record opinion_record =
    ASYNET_RECORD(struct opinion, ASYNET_FIELD(struct opinion, value, ASYNET_INT, .forgeable = true));

struct phase_end {
    bool kept; /* its own majority, and not the king's value */
};

static const struct asynet_record phase_end_record =
    ASYNET_RECORD(struct phase_end, ASYNET_FIELD(struct phase_end, kept, ASYNET_BOOL));

struct settings {
    enum { ORAL_MESSAGES, PHASE_KING } by;
    int f;
};

static const struct asynet_record settings_record = ASYNET_RECORD(
    struct settings,
    ASYNET_FIELD(struct settings, by, ASYNET_ENUM, .labels = ASYNET_LABELS("oral-messages", "phase-king"),
                 .help = "agree on the root's input, or on all nodes' inputs", .initial = "oral-messages"),
    ASYNET_FIELD(struct settings, f, ASYNET_INT, .help = "traitors to tolerate", .initial = "1",
                 .most = 10000));

/* Each protocol's handlers, and its part of the report. A node sends and computes only while undecided. */

/* oral_messages.c */
int64_t oral_messages_count(int n, int f); /* ASYNET_NONE if it is too large to run */
void oral_messages_start(struct asynet_node *node);
void oral_messages_send(struct asynet_node *node);
void oral_messages_on_order(struct asynet_node *node, asynet_port from, const void *body);
void oral_messages_compute(struct asynet_node *node);
void oral_messages_report(struct asynet_run *run);

/* phase_king.c */
void phase_king_start(struct asynet_node *node);
void phase_king_send(struct asynet_node *node);
void phase_king_on_vote(struct asynet_node *node, asynet_port from, const void *body);
void phase_king_on_decree(struct asynet_node *node, asynet_port from, const void *body);
void phase_king_compute(struct asynet_node *node);
void phase_king_report(struct asynet_run *run);

/* checks.c */
extern const struct asynet_property byzantine_properties[];
void byzantine_measure(struct asynet_run *run);
void byzantine_report(struct asynet_run *run);

#endif
