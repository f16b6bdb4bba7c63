#include "algorithms/problems/consensus.h"

#include <inttypes.h>

struct watch {
    int64_t *decisions; /* as they were after each node's last step */
    int *lives;         /* each node's restarts by then */
    int64_t revoked;    /* a decision that the latest step undid */
};

struct precedent {
    asynet_id node;
    int64_t decision;
};

static const struct asynet_record watch_record = ASYNET_RECORD(
    struct watch, ASYNET_PER_NODE(struct watch, decisions, ASYNET_MAYBE),
    ASYNET_PER_NODE(struct watch, lives, ASYNET_INT), ASYNET_FIELD(struct watch, revoked, ASYNET_MAYBE));

static const struct asynet_record precedent_record =
    ASYNET_RECORD(struct precedent, ASYNET_FIELD(struct precedent, node, ASYNET_NODE, .hidden = true),
                  ASYNET_FIELD(struct precedent, decision, ASYNET_MAYBE));

static const struct asynet_record history_record =
    ASYNET_RECORD(struct consensus_history,
                  ASYNET_PER_NODE(struct consensus_history, decided_us, ASYNET_MAYBE, .hidden = true),
                  ASYNET_PER_NODE(struct consensus_history, rounds, ASYNET_MAYBE, .hidden = true));

int64_t consensus_input(const struct asynet_run *run, asynet_id id)
{
    return asynet_input(asynet_node(run, id));
}

int64_t consensus_decision(const struct asynet_run *run, asynet_id id)
{
    return asynet_read(run, id, "decision");
}

asynet_id consensus_dissenter(const struct asynet_run *run, int64_t value)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t decision = consensus_decision(run, id);

        if (asynet_is_correct(run, id) && decision != ASYNET_NONE && decision != value)
            return id;
    }
    return ASYNET_NO_NODE;
}

const struct consensus_history *consensus_history(struct asynet_run *run)
{
    return asynet_memory(run, &history_record);
}

void consensus_observe(struct asynet_run *run)
{
    struct watch *watch = asynet_memory(run, &watch_record);
    struct consensus_history *history = asynet_memory(run, &history_record);
    asynet_id id = asynet_step(run)->node;
    int64_t before = watch->lives[id] == asynet_restarts(run, id) ? watch->decisions[id] : ASYNET_NONE;

    watch->lives[id] = asynet_restarts(run, id);
    watch->decisions[id] = consensus_decision(run, id);
    watch->revoked = watch->decisions[id] == before ? ASYNET_NONE : before;
    if (watch->decisions[id] == before)
        return;
    history->decided_us[id] = asynet_step(run)->time_us;
    history->rounds[id] =
        asynet_rounds_done(run, id) ? asynet_rounds_done(run, id) : asynet_read(run, id, "round");
}

static void disagree(struct asynet_run *run, asynet_id first, int64_t decision, asynet_id second)
{
    asynet_violated(run, "node %s decided %" PRId64 ", but node %s decided %" PRId64, asynet_name(run, first),
                    decision, asynet_name(run, second), consensus_decision(run, second));
}

/* Only at the end is it known which nodes are correct. */
void consensus_check_agreement(struct asynet_run *run)
{
    asynet_id first = consensus_dissenter(run, ASYNET_NONE);

    if (first == ASYNET_NO_NODE)
        return;

    asynet_id second = consensus_dissenter(run, consensus_decision(run, first));

    if (second != ASYNET_NO_NODE)
        disagree(run, first, consensus_decision(run, first), second);
}

void consensus_check_uniformity(struct asynet_run *run)
{
    struct precedent *first = asynet_memory(run, &precedent_record);
    asynet_id id = asynet_step(run)->node;
    int64_t decision = consensus_decision(run, id);

    if (decision == ASYNET_NONE || asynet_is_byzantine(run, id))
        return;
    if (first->decision == ASYNET_NONE)
        *first = (struct precedent){id, decision};
    else if (decision != first->decision)
        disagree(run, first->node, first->decision, id);
}

void consensus_check_unanimity(struct asynet_run *run)
{
    int64_t shared = ASYNET_NONE;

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
        asynet_violated(run, "every correct node's input is %" PRId64 ", but node %s decided %" PRId64,
                        shared, asynet_name(run, id), consensus_decision(run, id));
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

static void check_validity(struct asynet_run *run)
{
    int64_t valid = ASYNET_NONE;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_byzantine(run, id)) {
            consensus_check_unanimity(run);
            return;
        }
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        int64_t decision = consensus_decision(run, id);

        if (!asynet_is_correct(run, id) || decision == ASYNET_NONE || decision == valid ||
            decision == consensus_input(run, id))
            continue;
        if (!is_an_input(run, decision)) {
            asynet_violated(run, "node %s decided %" PRId64 ", which is nobody's input", asynet_name(run, id),
                            decision);
            return;
        }
        valid = decision;
    }
}

void consensus_check_termination(struct asynet_run *run)
{
    if (!asynet_find_field(run, "decision"))
        asynet_violated(run, "the state has no field \"decision\"");
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_correct(run, id) && consensus_decision(run, id) == ASYNET_NONE) {
            asynet_violated(run, "node %s has not decided", asynet_name(run, id));
            return;
        }
}

void consensus_check_integrity(struct asynet_run *run)
{
    const struct watch *watch = asynet_memory(run, &watch_record);
    asynet_id id = asynet_step(run)->node;

    if (watch->revoked != ASYNET_NONE && !asynet_is_byzantine(run, id))
        asynet_violated(run, "node %s went back on its decision for %" PRId64, asynet_name(run, id),
                        watch->revoked);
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
    asynet_id first = consensus_dissenter(run, ASYNET_NONE);
    int64_t decision = first == ASYNET_NO_NODE ? ASYNET_NONE : consensus_decision(run, first), decided = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        decided += asynet_is_correct(run, id) && consensus_decision(run, id) != ASYNET_NONE;
    asynet_fact(run, "decision",
                consensus_dissenter(run, decision) == ASYNET_NO_NODE ? decision : ASYNET_NONE);
    asynet_fact(run, "decided", decided);
}

const struct asynet_checks asynet_consensus_problem = {
    .observe = consensus_observe,
    .properties = (const struct asynet_property[]){CONSENSUS_AGREEMENT,
                                                   {"validity", "a decision is some node's input", NULL,
                                                    check_validity, 0},
                                                   CONSENSUS_TERMINATION,
                                                   CONSENSUS_INTEGRITY,
                                                   {0}},
    .measure = consensus_measure,
    .report = consensus_report,
};
