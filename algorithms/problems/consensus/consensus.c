/* Consensus: every correct node decides, once, and all the same value, which is some node's input. */
#include "algorithms/problems/consensus/consensus.h"

#include <inttypes.h>

#include "algorithms/common/problem.h"

struct watch {
    int64_t *decisions;       /* as they were after each node's last step */
    int *restarts;            /* each node's restarts by then */
    int64_t *first_decisions; /* which bind a node even if a restart makes it forget */
    int64_t revoked;          /* a decision that the latest step undid */
};

static const struct asynet_record watch_record =
    ASYNET_RECORD(struct watch, ASYNET_PER_NODE(struct watch, decisions, ASYNET_MAYBE),
                  ASYNET_PER_NODE(struct watch, restarts, ASYNET_INT),
                  ASYNET_PER_NODE(struct watch, first_decisions, ASYNET_MAYBE),
                  ASYNET_FIELD(struct watch, revoked, ASYNET_MAYBE));

/* The first decision of the whole run. */
struct earliest {
    asynet_id node;
    int64_t decision;
};

static const struct asynet_record earliest_record =
    ASYNET_RECORD(struct earliest, ASYNET_FIELD(struct earliest, node, ASYNET_NODE, .hidden = true),
                  ASYNET_FIELD(struct earliest, decision, ASYNET_MAYBE));

void consensus_observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;
    bool restarted = watch->restarts[id] != asynet_restarts(run, id);
    int64_t before = restarted ? ASYNET_NONE : watch->decisions[id], now = consensus_decision(run, id);

    watch->restarts[id] = asynet_restarts(run, id);
    watch->decisions[id] = now;
    watch->revoked = now == before ? ASYNET_NONE : before;
    if (watch->first_decisions[id] == ASYNET_NONE)
        watch->first_decisions[id] = now;
    consensus_record_step(run, now != before);
}

static void blame_disagreement(struct asynet_run *run, asynet_id first, int64_t decision, asynet_id second,
                               int64_t other)
{
    asynet_violated(run, "%s decided %" PRId64 ", but %s decided %" PRId64,
                    problem_witness(run, first, "decision"), decision,
                    problem_witness(run, second, "decision"), other);
}

/* Only at the end is it known which nodes are correct. */
void consensus_check_agreement(struct asynet_run *run)
{
    asynet_id first = consensus_first_decider(run);

    if (first == ASYNET_NO_NODE) {
        asynet_holds(run, "no correct node decided, so none could disagree");
        return;
    }

    asynet_id second = consensus_dissenter(run, consensus_decision(run, first));

    if (second != ASYNET_NO_NODE)
        blame_disagreement(run, first, consensus_decision(run, first), second,
                           consensus_decision(run, second));
}

void consensus_check_uniformity(struct asynet_run *run)
{
    struct earliest *first = asynet_memory(run, &earliest_record);
    asynet_id id = asynet_step(run)->node;
    int64_t decision = consensus_decision(run, id);

    if (decision == ASYNET_NONE || asynet_is_byzantine(run, id))
        return;
    if (first->decision == ASYNET_NONE)
        *first = (struct earliest){id, decision};
    else if (decision != first->decision)
        blame_disagreement(run, first->node, first->decision, id, decision);
}

void consensus_check_unanimity(struct asynet_run *run)
{
    int64_t shared = ASYNET_NONE;

    if (!problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (!asynet_is_correct(run, id))
            continue;
        if (shared != ASYNET_NONE && shared != consensus_input(run, id)) {
            asynet_holds(run, "the correct nodes' inputs differ, so any decision is valid");
            return;
        }
        shared = consensus_input(run, id);
    }

    asynet_id id = consensus_dissenter(run, shared);

    if (id != ASYNET_NO_NODE)
        asynet_violated(run, "every correct node's input is %" PRId64 ", but %s decided %" PRId64, shared,
                        problem_witness(run, id, "decision"), consensus_decision(run, id));
    else
        asynet_holds(run, "the correct nodes share one input, and decide no other value");
}

static bool is_an_input(const struct asynet_run *run, int64_t value)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (consensus_input(run, id) == value)
            return true;
    return false;
}

/* Its decision, or the one that it has forgotten. */
static int64_t lasting_decision(struct asynet_run *run, asynet_id id)
{
    const struct watch *watch = asynet_memory(run, &watch_record);

    return consensus_decision(run, id) == ASYNET_NONE ? watch->first_decisions[id]
                                                      : consensus_decision(run, id);
}

/* A crash excuses no decision that is nobody's input. */
static void check_validity(struct asynet_run *run)
{
    int64_t valid = ASYNET_NONE;
    bool decided = false;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_byzantine(run, id)) {
            consensus_check_unanimity(run);
            return;
        }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t decision = lasting_decision(run, id);

        decided |= decision != ASYNET_NONE;
        if (decision == ASYNET_NONE || decision == valid || decision == consensus_input(run, id))
            continue;
        if (!is_an_input(run, decision)) {
            asynet_violated(run, "%s decided %" PRId64 ", which is nobody's input",
                            problem_witness(run, id, "decision"), decision);
            return;
        }
        valid = decision;
    }
    if (!decided)
        asynet_holds(run, "no node decided, so none decided wrongly");
}

static bool inputs_differ(const struct asynet_run *run)
{
    for (asynet_id id = 1; id < asynet_nodes(run); id++)
        if (consensus_input(run, id) != consensus_input(run, 0))
            return true;
    return false;
}

/* A node that has come back takes part again, and so must agree too. */
static void check_agreement_of_the_living(struct asynet_run *run)
{
    asynet_id first = ASYNET_NO_NODE;
    int64_t agreed = ASYNET_NONE;
    int deciders = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t decision = lasting_decision(run, id);

        if (!asynet_is_up(run, id) || asynet_is_byzantine(run, id) || decision == ASYNET_NONE)
            continue;
        if (deciders++ == 0) {
            first = id;
            agreed = decision;
        } else if (decision != agreed) {
            blame_disagreement(run, first, agreed, id, decision);
            return;
        }
    }
    if (deciders < 2)
        asynet_holds(run, "%s live node decided, so none could disagree", deciders ? "only one" : "no");
    else if (!inputs_differ(run))
        asynet_holds(run, "no two live nodes decide differently, but all had the same input");
}

void consensus_check_termination(struct asynet_run *run)
{
    if (!problem_require_field(run, "decision") || !problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && consensus_decision(run, id) == ASYNET_NONE) {
            asynet_violated(run, "node %s has not decided", asynet_name(run, id));
            return;
        }
    asynet_holds(run, "every correct node decides%s", problem_tell_excused(run));
}

void consensus_check_integrity(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;

    if (watch->revoked != ASYNET_NONE && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s went back on its decision for %" PRId64, asynet_name(run, id),
                        watch->revoked);
}

static void check_integrity_across_restarts(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;

    consensus_check_integrity(run);
    if (lasting_decision(run, id) != watch->first_decisions[id] && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s decided %" PRId64 ", restarted, and decided %" PRId64,
                        asynet_name(run, id), watch->first_decisions[id], consensus_decision(run, id));
}

void consensus_assume_at_most(struct asynet_run *run, int f)
{
    int faulty = asynet_faulty_nodes(run);

    if (faulty > f)
        asynet_assumption_broken(run, "at most f = %d of the %s may fail, but %d did", f,
                                 asynet_count(run, asynet_nodes(run), "node"), faulty);
}

void consensus_measure(struct asynet_run *run)
{
    asynet_id first = consensus_first_decider(run);
    int64_t decision = first == ASYNET_NO_NODE ? ASYNET_NONE : consensus_decision(run, first), decided = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        decided += asynet_is_correct(run, id) && consensus_decision(run, id) != ASYNET_NONE;
    asynet_fact(run, "decision",
                consensus_dissenter(run, decision) == ASYNET_NO_NODE ? decision : ASYNET_NONE);
    asynet_fact(run, "decided", decided);
}

const struct asynet_checks asynet_consensus_problem = {
    .observe = consensus_observe,
    .properties =
        (const struct asynet_property[]){
            {"agreement", "no two live nodes decide differently", NULL, check_agreement_of_the_living,
             ASYNET_ANY_ORDER},
            {"validity", "a decision is some node's input", NULL, check_validity, ASYNET_ANY_ORDER},
            CONSENSUS_TERMINATION,
            {"integrity", "no node changes its decision, even after a restart",
             check_integrity_across_restarts, NULL, ASYNET_ANY_ORDER},
            {0}},
    .measure = consensus_measure,
    .report = consensus_report,
};
