#include "algorithms/storage/shared/consistency.h"

#include <string.h>

#include "algorithms/storage/shared/client.h"

enum {
    SEARCH_WORK = 20000000,
    SEARCH_WORK_PER_OPERATION = 500,
    SEARCH_BYTES = 100 << 20,
};

struct findings {
    ASYNET_LIST(struct storage_finding) by_model;
};

static const struct asynet_record findings_record = ASYNET_RECORD(
    struct findings, ASYNET_LIST_OF(struct findings, by_model, ASYNET_STRUCT, .record = &finding_record));

static void add_finding(struct findings *findings, const struct history_result *result)
{
    struct storage_finding finding = {.verdict = result->verdict,
                                      .witness = {result->witness.at, (int)result->witness.count}};

    if (result->explanation)
        memcpy(finding.explanation, result->explanation, strnlen(result->explanation, EXPLANATION_BYTES - 1));
    asynet_append(&findings->by_model, &finding);
}

/* The models go from the strongest to the weakest, so one that holds implies all later ones. */
static void search_all_models(struct asynet_run *run, struct findings *findings)
{
    struct history history = {0};
    int notes;

    storage_history(run, &history);
    asynet_notes(run, &notes);

    struct history_budget budget = {
        SEARCH_WORK + SEARCH_WORK_PER_OPERATION * (int64_t)history.operations.count, SEARCH_BYTES};

    for (enum history_model model = 0; model < HISTORY_MODELS; model++) {
        bool implied = model > 0 && findings->by_model.at[model - 1].verdict == HISTORY_HOLDS;
        struct history_result result =
            implied ? (struct history_result){HISTORY_HOLDS} : history_check(&history, model, budget);

        if (model == HISTORY_LINEARIZABLE && !asynet_has_real_time(run))
            add_finding(findings,
                        &(struct history_result){HISTORY_UNDECIDED, "real time is not known across hosts"});
        else if (result.verdict == HISTORY_HOLDS && history.events.count < (size_t)notes)
            add_finding(findings,
                        &(struct history_result){HISTORY_UNDECIDED,
                                                 "only the beginning of the history could be checked"});
        else
            add_finding(findings, &result);
        history_result_free(&result);
    }
    history_free(&history);
}

const struct storage_finding *storage_finding(struct asynet_run *run, enum history_model model)
{
    struct findings *findings = asynet_memory(run, &findings_record);

    if (!findings->by_model.count)
        search_all_models(run, findings);
    return &findings->by_model.at[model];
}

static bool has_answered_read(const struct asynet_run *run)
{
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++)
        if (note->type == NOTE_RETURN && ((const struct operation *)note->body)->function == OPERATION_READ)
            return true;
    return false;
}

/* Each operation is a witness, with the step that ended it. The explanation describes a few, or counts them.
 */
static void blame_operations(struct asynet_run *run, const struct storage_finding *finding)
{
    struct history history = {0};
    struct arena arena = {0};
    const struct asynet_note *notes = asynet_notes(run, &(int){0}); /* one for each event of the history */
    const char *all = asynet_text(run, "these %s", asynet_count(run, finding->witness.count, "operation"));

    storage_history(run, &history);
    for (int i = 0; i < finding->witness.count; i++) {
        const struct history_operation *operation = &history.operations.at[finding->witness.at[i]];
        const struct asynet_note *note =
            &notes[operation->completed.event == HISTORY_NEVER ? operation->invoked.event
                                                               : operation->completed.event];

        asynet_witness_step(
            run, note->node, note->step,
            strstr(finding->explanation, all) ? all : history_describe(&history, operation, &arena));
    }
    asynet_violated(run, "%s", finding->explanation);
    arena_free(&arena);
    history_free(&history);
}

void storage_check_model(struct asynet_run *run, enum history_model model, bool claimed)
{
    const struct storage_finding *finding = storage_finding(run, model);

    if (!claimed)
        asynet_does_not_apply(run);
    else if (finding->verdict == HISTORY_HOLDS && !has_answered_read(run))
        asynet_holds(run, "no read returned, so none was wrong");
    else if (finding->verdict == HISTORY_VIOLATED)
        blame_operations(run, finding);
    else if (finding->verdict != HISTORY_HOLDS)
        asynet_undecided(run, "%s", finding->explanation);
}
