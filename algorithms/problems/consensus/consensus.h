/* The parts of asynet_consensus_problem, for algorithms that claim more, or another validity. All read the
 * state's `decision`. */
#ifndef ALGORITHMS_PROBLEMS_CONSENSUS_CONSENSUS_H
#define ALGORITHMS_PROBLEMS_CONSENSUS_CONSENSUS_H

#include <asynet/asynet.h>

int64_t consensus_input(const struct asynet_run *run, asynet_id id);
int64_t consensus_decision(const struct asynet_run *run, asynet_id id); /* or ASYNET_NONE */

/* The first correct node that has decided, and the first that has decided something other than `value`; or no
 * node. */
asynet_id consensus_first_decider(const struct asynet_run *run);
asynet_id consensus_dissenter(const struct asynet_run *run, int64_t value);

/* When each node decided, for facts and the report: no property depends on it. */
struct consensus_history {
    int64_t *decided_us;
    int64_t *rounds; /* ASYNET_NONE in an algorithm that has none */
};

static const struct asynet_record consensus_history_record =
    ASYNET_RECORD(struct consensus_history,
                  ASYNET_PER_NODE(struct consensus_history, decided_us, ASYNET_MAYBE, .hidden = true),
                  ASYNET_PER_NODE(struct consensus_history, rounds, ASYNET_MAYBE, .hidden = true));

/* Ask here, not with asynet_memory(): each file's copy of the table would name another memory. */
const struct consensus_history *consensus_history(struct asynet_run *run);
void consensus_record_step(struct asynet_run *run, bool decision_changed);

void consensus_observe(struct asynet_run *run);
void consensus_check_agreement(struct asynet_run *run);
void consensus_check_unanimity(struct asynet_run *run); /* an input that all correct nodes share is decided */
void consensus_check_termination(struct asynet_run *run);
void consensus_check_integrity(struct asynet_run *run);
void consensus_check_uniformity(struct asynet_run *run);
void consensus_measure(struct asynet_run *run);
void consensus_report(struct asynet_run *run);

/* This agreement and this integrity are for a model in which a node that restarts counts as a traitor. The
 * standard problem's own hold it to its word. */
/* clang-format off */
#define CONSENSUS_AGREEMENT \
    {"agreement", "no two correct nodes decide differently", NULL, consensus_check_agreement, ASYNET_ANY_ORDER}
#define CONSENSUS_TERMINATION \
    {"termination", "every correct node decides", NULL, consensus_check_termination, ASYNET_LIVENESS | ASYNET_ANY_ORDER}
#define CONSENSUS_INTEGRITY \
    {"integrity", "no correct node changes its decision", consensus_check_integrity, NULL, ASYNET_ANY_ORDER}
#define CONSENSUS_UNIFORMITY \
    {"uniform-agreement", "at no step do two decisions differ, even of nodes that crash", \
     consensus_check_uniformity, NULL, ASYNET_ANY_ORDER}
/* clang-format on */

/* Says that the assumption is broken if more than `f` nodes are faulty. */
void consensus_assume_at_most(struct asynet_run *run, int f);

#endif
