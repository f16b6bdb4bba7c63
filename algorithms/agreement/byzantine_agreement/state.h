/* What the two ways to Byzantine agreement share. A message that does not come counts as the value 0. */
#ifndef ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_STATE_H
#define ALGORITHMS_AGREEMENT_BYZANTINE_AGREEMENT_STATE_H

#include "algorithms/problems/consensus/consensus.h"

enum { ORDER, VOTE, DECREE }; /* messages */
enum { PHASE_ENDED };         /* notes */

struct settings {
    enum { ORAL_MESSAGES, PHASE_KING } by;
    int f;
};

struct order {
    int64_t value;
    ASYNET_LIST(asynet_id) path; /* from the commander to the sender */
};

struct opinion {
    int64_t value;
};

struct phase_end {
    bool kept; /* its own majority, and not the king's value */
};

struct state {
    int64_t decision;
    int64_t *votes;             /* the value that it puts down to each node */
    ASYNET_LIST(int64_t) heard; /* oral messages: the order that came along each path */
    int64_t preference, decree; /* phase king */
};

struct majority {
    int64_t value; /* 0 if none has more than half */
    int votes;     /* for that value */
};

struct majority byzantine_majority(const int64_t *values, int count);

/* Each way's steps of a round, which are called only while the node is undecided, and its part of the report.
 */

int64_t oral_messages_count(int n, int f); /* ASYNET_NONE if it is too large to run */
void oral_messages_start(struct asynet_node *node);
void oral_messages_send(struct asynet_node *node);
void oral_messages_on_order(struct asynet_node *node, asynet_port from, const void *body);
void oral_messages_compute(struct asynet_node *node);
void oral_messages_report(struct asynet_run *run);

void phase_king_start(struct asynet_node *node);
void phase_king_send(struct asynet_node *node);
void phase_king_on_vote(struct asynet_node *node, asynet_port from, const void *body);
void phase_king_on_decree(struct asynet_node *node, asynet_port from, const void *body);
void phase_king_compute(struct asynet_node *node);
void phase_king_report(struct asynet_run *run);

#endif
