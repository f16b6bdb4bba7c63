/* Atomic commit: all commit or all abort, and any node can force an abort. */
#include <inttypes.h>

#include "algorithms/common/problem.h"

enum { NODES_SHOWN = 8 };

/* Who first decided each way. That binds the others, even if the node crashes or forgets. */
struct deciders {
    asynet_id committer, aborter;
    bool any_committed, any_aborted; /* a search need not know who */
};

static const struct asynet_record deciders_record =
    ASYNET_RECORD(struct deciders, ASYNET_FIELD(struct deciders, committer, ASYNET_NODE, .hidden = true),
                  ASYNET_FIELD(struct deciders, aborter, ASYNET_NODE, .hidden = true),
                  ASYNET_FIELD(struct deciders, any_committed, ASYNET_BOOL),
                  ASYNET_FIELD(struct deciders, any_aborted, ASYNET_BOOL));

static int64_t decision_of(const struct asynet_run *run, asynet_id id)
{
    return problem_can_read(run, "decision") ? asynet_read(run, id, "decision") : ASYNET_NONE;
}

static asynet_id find_objector(const struct asynet_run *run)
{
    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (!asynet_input(asynet_node(run, id)))
            return id;
    return ASYNET_NO_NODE;
}

static void observe(struct asynet_run *run)
{
    struct deciders *deciders = asynet_memory(run, &deciders_record);
    asynet_id id = asynet_step(run)->node;
    int64_t decision = asynet_is_byzantine(run, id) ? ASYNET_NONE : decision_of(run, id);

    if (decision == ASYNET_COMMIT && !deciders->any_committed) {
        deciders->committer = id;
        deciders->any_committed = true;
        asynet_bookmark(run, "commit");
    } else if (decision == ASYNET_ABORT && !deciders->any_aborted) {
        deciders->aborter = id;
        deciders->any_aborted = true;
        asynet_bookmark(run, "abort");
    }
}

static void check_agreement(struct asynet_run *run)
{
    const struct deciders *deciders = asynet_memory(run, &deciders_record);
    asynet_id id = asynet_step(run)->node;
    int64_t decision = decision_of(run, id);

    if (decision != ASYNET_NONE && decision != ASYNET_COMMIT && decision != ASYNET_ABORT)
        asynet_violated(run, "node %s decided %" PRId64 ", which is neither 1 for commit nor 0 for abort",
                        asynet_name(run, id), decision);
    else if (deciders->any_committed && deciders->any_aborted)
        asynet_violated(run, "%s committed, but %s aborted",
                        problem_witness(run, deciders->committer, "commit"),
                        problem_witness(run, deciders->aborter, "abort"));
}

static void conclude_agreement(struct asynet_run *run)
{
    const struct deciders *deciders = asynet_memory(run, &deciders_record);

    if (problem_require_field(run, "decision") && !deciders->any_committed && !deciders->any_aborted)
        asynet_holds(run, "no node decided, so none could differ");
}

static void check_validity(struct asynet_run *run)
{
    const struct deciders *deciders = asynet_memory(run, &deciders_record);
    asynet_id objector = deciders->committer == asynet_step(run)->node ? find_objector(run) : ASYNET_NO_NODE;

    if (objector != ASYNET_NO_NODE)
        asynet_violated(run, "%s committed, though %s votes no",
                        problem_witness(run, deciders->committer, "commit"), asynet_name(run, objector));
}

static void conclude_validity(struct asynet_run *run)
{
    if (problem_require_field(run, "decision") && find_objector(run) == ASYNET_NO_NODE)
        asynet_holds(run, "all vote yes, so a commit is allowed");
}

static void check_non_triviality(struct asynet_run *run)
{
    const struct deciders *deciders = asynet_memory(run, &deciders_record);
    asynet_id objector = find_objector(run);

    if (!problem_require_field(run, "decision"))
        return;
    if (objector != ASYNET_NO_NODE)
        asynet_holds(run, "node %s votes no, so an abort is allowed", asynet_name(run, objector));
    else if (deciders->any_aborted)
        asynet_violated(run, "%s aborted, though all vote yes and nothing failed",
                        problem_witness(run, deciders->aborter, "abort"));
}

static void check_termination(struct asynet_run *run)
{
    for (asynet_id id = 0; problem_require_field(run, "decision") && id < asynet_nodes(run); id++)
        if (decision_of(run, id) == ASYNET_NONE) {
            asynet_violated(run, "node %s never decided, though nothing failed", asynet_name(run, id));
            return;
        }
}

static int count_live(const struct asynet_run *run, int64_t decision)
{
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += asynet_is_up(run, id) && decision_of(run, id) == decision;
    return count;
}

static void measure(struct asynet_run *run)
{
    const struct deciders *deciders = asynet_memory(run, &deciders_record);

    asynet_fact_bool(run, "committed", deciders->any_committed);
    asynet_fact(run, "undecided_nodes", count_live(run, ASYNET_NONE));
}

static void tell_group(struct asynet_run *run, int64_t decision, const char *what)
{
    const char *names = "";
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        if (asynet_is_up(run, id) && decision_of(run, id) == decision && count++ < NODES_SHOWN)
            names = asynet_text(run, "%s%s%s", names, count > 1 ? ", " : "", asynet_name(run, id));
    if (count > 1 && count == asynet_nodes(run))
        asynet_say(run, "All %s %s.", asynet_count(run, count, "node"), what);
    else if (count)
        asynet_say(run, "%s %s: %s%s.", asynet_count(run, count, "live node"), what, names,
                   count > NODES_SHOWN ? ", …" : "");
}

static void report(struct asynet_run *run)
{
    asynet_id objector = find_objector(run);

    tell_group(run, ASYNET_COMMIT, "committed");
    tell_group(run, ASYNET_ABORT, "aborted");
    tell_group(run, ASYNET_NONE, "did not decide");
    if (objector == ASYNET_NO_NODE)
        asynet_say(run, "No input is 0, so every vote is yes.");
    else
        asynet_say(run, "The input of node %s is 0, so its vote is no.", asynet_name(run, objector));
}

const struct asynet_checks asynet_atomic_commit_problem = {
    observe,
    (const struct asynet_property[]){
        {"agreement", "no node commits where another aborts, even across crashes and restarts",
         check_agreement, conclude_agreement, 0},
        {"validity", "a node commits only if all vote yes", check_validity, conclude_validity, 0},
        {"non-triviality", "if all vote yes and nothing fails, no node aborts", NULL, check_non_triviality,
         ASYNET_FAULT_FREE},
        {"termination", "if nothing fails, every node decides", NULL, check_termination,
         ASYNET_FAULT_FREE | ASYNET_LIVENESS},
        {0}},
    measure,
    report,
};
