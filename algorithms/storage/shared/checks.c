#include <string.h>

#include "algorithms/common/problem.h"
#include "algorithms/storage/shared/checks.h"

enum {
    SEARCH_WORK = 20000000,
    SEARCH_WORK_PER_OPERATION = 500,
    SEARCH_BYTES = 100 << 20,
    EDGES_PER_STEP = 64, /* that looking for a partition may cost */
};

struct findings {
    ASYNET_LIST(struct storage_finding) by_model;
};

static const struct asynet_record finding_record =
    ASYNET_RECORD(struct storage_finding, ASYNET_FIELD(struct storage_finding, verdict, ASYNET_INT),
                  ASYNET_FIELD(struct storage_finding, explanation, ASYNET_TEXT),
                  ASYNET_LIST_OF(struct storage_finding, witness, ASYNET_INT));

static const struct asynet_record findings_record = ASYNET_RECORD(
    struct findings, ASYNET_LIST_OF(struct findings, by_model, ASYNET_STRUCT, .record = &finding_record));

static const struct asynet_record partition_record =
    ASYNET_RECORD(struct storage_partition, ASYNET_FIELD(struct storage_partition, phase, ASYNET_INT),
                  ASYNET_FIELD(struct storage_partition, first_note, ASYNET_INT),
                  ASYNET_FIELD(struct storage_partition, end_note, ASYNET_INT),
                  ASYNET_PER_NODE(struct storage_partition, side, ASYNET_NODE));

const struct site *storage_site(const struct asynet_run *run, asynet_id id)
{
    return asynet_state_of(run, id);
}

bool storage_keeps_history(const struct asynet_run *run)
{
    const struct asynet_field *field = asynet_find_field(run, "client");

    return field && field->record == &client_record;
}

bool storage_history(struct asynet_run *run, struct history *history)
{
    if (!storage_keeps_history(run))
        return false;

    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    const char **names = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *names);
    struct failure failure;

    for (const struct asynet_note *note = notes; count--; note++) {
        const struct operation *operation = note->body;

        if (!names[note->node])
            names[note->node] = asynet_name(run, note->node);

        /* A restart leaves the old client's operation open, so the new client is another process. */
        struct history_event event = {
            .type = note->type == NOTE_INVOKE ? HISTORY_INVOKE : HISTORY_OK,
            .function = operation->function == OPERATION_WRITE ? HISTORY_WRITE : HISTORY_READ,
            .process = note->restarts
                           ? asynet_text(run, "%s (life %d)", names[note->node], note->restarts + 1)
                           : names[note->node],
            .key = operation->key,
            .value = operation->value,
            .timed = true,
            .time_us = note->time_us,
        };

        if (!history_add(history, &event, &failure))
            break;
    }
    return true;
}

static void add_finding(struct findings *findings, const struct history_result *result)
{
    struct storage_finding finding = {.verdict = result->verdict,
                                      .witness = {result->witness.at, (int)result->witness.count}};

    if (result->explanation)
        memcpy(finding.explanation, result->explanation, strnlen(result->explanation, EXPLANATION_BYTES - 1));
    asynet_append(&findings->by_model, &finding);
}

const struct storage_finding *storage_finding(struct asynet_run *run, enum history_model model)
{
    struct findings *findings = asynet_memory(run, &findings_record);
    struct history history = {0};

    if (findings->by_model.count)
        return &findings->by_model.at[model];
    storage_history(run, &history);

    int notes;

    asynet_notes(run, &notes);

    struct history_budget budget = {
        SEARCH_WORK + SEARCH_WORK_PER_OPERATION * (int64_t)history.operations.count, SEARCH_BYTES};

    for (enum history_model next = 0; next < HISTORY_MODELS; next++) {
        bool implied = next > 0 && findings->by_model.at[next - 1].verdict == HISTORY_HOLDS;
        struct history_result result =
            implied ? (struct history_result){HISTORY_HOLDS} : history_check(&history, next, budget);

        if (next == HISTORY_LINEARIZABLE && !asynet_has_real_time(run))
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

void storage_check_model(struct asynet_run *run, enum history_model model, bool claimed)
{
    const struct storage_finding *finding = storage_finding(run, model);

    if (!claimed)
        asynet_does_not_apply(run);
    else if (finding->verdict == HISTORY_HOLDS && !has_answered_read(run))
        asynet_holds(run, "no read returned, so none was wrong");
    else if (finding->verdict != HISTORY_HOLDS)
        (finding->verdict == HISTORY_VIOLATED ? asynet_violated : asynet_undecided)(run, "%s",
                                                                                    finding->explanation);
}

int64_t storage_invocations(const struct asynet_run *run, enum operation_function function, asynet_id node)
{
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);
    int64_t invocations = 0;

    for (int i = 0; i < count; i++)
        invocations += notes[i].type == NOTE_INVOKE && (node == ASYNET_NO_NODE || notes[i].node == node) &&
                       ((const struct operation *)notes[i].body)->function == function;
    return invocations;
}

static bool is_serving(const struct asynet_run *run, asynet_id id)
{
    return asynet_is_up(run, id) && !asynet_is_byzantine(run, id);
}

/* Member by member: a store whose own order of versions is wrong must not be its own judge. */
static bool is_same_version(const struct version *a, const struct version *b)
{
    return strcmp(a->key, b->key) == 0 && strcmp(a->value, b->value) == 0 && a->counter == b->counter &&
           a->writer == b->writer;
}

static bool hold_the_same(const version_list *a, const version_list *b)
{
    for (int i = 0; a->count == b->count && i < a->count; i++)
        if (!is_same_version(&a->at[i], &b->at[i]))
            return false;
    return a->count == b->count;
}

asynet_id storage_divergent_node(struct asynet_run *run, asynet_id *other)
{
    const asynet_id *sides = asynet_components(run);
    asynet_id *after_first = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *after_first);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (!is_serving(run, id))
            continue;
        if (!after_first[sides[id]])
            after_first[sides[id]] = id + 1;
        *other = after_first[sides[id]] - 1;
        if (!hold_the_same(&storage_site(run, id)->replica, &storage_site(run, *other)->replica))
            return id;
    }
    return ASYNET_NO_NODE;
}

/* Replicas that keep nothing would be the same too. */
static void check_writes_are_kept(struct asynet_run *run)
{
    int count;

    for (const struct asynet_note *note = asynet_notes(run, &count); count--; note++) {
        const struct operation *operation = note->body;

        if (note->type == NOTE_RETURN && operation->function == OPERATION_WRITE &&
            asynet_is_correct(run, note->node) &&
            !replica_get(&storage_site(run, note->node)->replica, operation->key).counter) {
            asynet_violated(run, "the client at %s wrote %s, but its replica has no such key",
                            asynet_name(run, note->node), operation->key);
            return;
        }
    }
}

void storage_check_convergence(struct asynet_run *run)
{
    asynet_id other, id = storage_divergent_node(run, &other);

    if (id != ASYNET_NO_NODE)
        asynet_violated(run, "the replicas of nodes %s and %s differ", asynet_name(run, other),
                        asynet_name(run, id));
    else
        check_writes_are_kept(run);
}

/* Itself included. Replicas do not pass one another's questions on. */
static int replicas_in_reach(const struct asynet_run *run, asynet_id id)
{
    const struct asynet_node *node = asynet_node(run, id);
    int count = 1;

    for (asynet_port port = 0; port < asynet_degree(node); port++)
        count += is_serving(run, asynet_neighbour(node, port)) && !asynet_is_cut(run, id, port);
    return count;
}

void storage_check_availability(struct asynet_run *run, int quorum)
{
    int excused = 0;

    if (!problem_require_correct_node(run))
        return;
    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        const struct client *client = &storage_site(run, id)->client;

        if (!asynet_is_correct(run, id) || client->phase == CLIENT_DONE || client->phase == CLIENT_GAVE_UP)
            continue;
        if (replicas_in_reach(run, id) < quorum)
            excused++;
        else if (client->phase == CLIENT_WAITING)
            asynet_violated(run, "the client at %s has no answer to its %s of %s", asynet_name(run, id),
                            client->operation.function == OPERATION_WRITE ? "write" : "read",
                            client->operation.key);
        else
            asynet_violated(run, "the client at %s has more to do", asynet_name(run, id));
    }
    if (excused)
        asynet_holds(run, "all were answered but %s with no majority in reach",
                     asynet_count(run, excused, "client"));
}

const struct storage_partition *storage_partition(struct asynet_run *run)
{
    return asynet_memory(run, &partition_record);
}

static bool is_split(const struct asynet_run *run, const asynet_id *sides)
{
    int count = 0;

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        count += sides[id] == id;
    return count > 1;
}

void storage_observe(struct asynet_run *run)
{
    const struct asynet_step *step = asynet_step(run);

    if (asynet_has_exact_time(run) || step->number % (1 + asynet_edges(run) / EDGES_PER_STEP))
        return;

    struct storage_partition *partition = asynet_memory(run, &partition_record);

    if (partition->phase == PARTITION_HEALED)
        return;

    const asynet_id *sides = asynet_components(run);

    if (partition->phase == PARTITION_NONE && is_split(run, sides)) {
        *partition =
            (struct storage_partition){PARTITION_LASTS, step->first_note, INT32_MAX, partition->side};
        memcpy(partition->side, sides, (size_t)asynet_nodes(run) * sizeof *sides);
    } else if (partition->phase == PARTITION_LASTS && !is_split(run, sides)) {
        partition->phase = PARTITION_HEALED;
        partition->end_note = step->first_note;
    }
}
