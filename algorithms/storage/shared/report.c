/* A store's facts and report: what its clients could observe, and what that cost them. */
#include <stdlib.h>
#include <string.h>

#include "algorithms/common/sorted.h"
#include "algorithms/storage/shared/checks.h"

enum { COLUMNS = 100, TIMELINE_ROWS = 14, WITNESS_ROWS = 8, SIDES_SHOWN = 4, NAMES_SHOWN = 4 };

struct latency {
    int count;
    int64_t median_us, slowest_us;
};

static struct latency latency_of(struct asynet_run *run, enum operation_function function)
{
    int note_count, count = 0;
    const struct asynet_note *notes = asynet_notes(run, &note_count);
    int64_t *invoked_us = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *invoked_us);
    int64_t *took_us = asynet_check_scratch(run, (size_t)note_count + 1, sizeof *took_us);

    for (int i = 0; i < note_count; i++)
        if (notes[i].type == NOTE_INVOKE)
            invoked_us[notes[i].node] = notes[i].time_us;
        else if (((const struct operation *)notes[i].body)->function == function)
            took_us[count++] = notes[i].time_us - invoked_us[notes[i].node];
    qsort(took_us, (size_t)count, sizeof *took_us, sorted_by_value);
    return (struct latency){count, took_us[count / 2], took_us[count ? count - 1 : 0]};
}

/* What one node's client got during the partition, or a whole side's. */
struct service {
    int nodes;
    int served;  /* operations that began and ended in it */
    int stalled; /* that were open at its end */
    const char *names;
};

static struct service *service_by_node(struct asynet_run *run)
{
    const struct storage_partition *partition = storage_partition(run);
    struct service *services = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *services);
    bool *began_in_it = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *began_in_it);
    int count;
    const struct asynet_note *notes = asynet_notes(run, &count);

    for (int i = 0; i < count && i < partition->end_note; i++) {
        asynet_id id = notes[i].node;

        services[id].stalled = notes[i].type == NOTE_INVOKE;
        services[id].served += notes[i].type == NOTE_RETURN && began_in_it[id];
        began_in_it[id] = i >= partition->first_note;
    }
    return services;
}

static void measure_latency(struct asynet_run *run, enum operation_function function, const char *name)
{
    struct latency latency = latency_of(run, function);
    const char *median = asynet_text(run, "%s_median_ms", name),
               *slowest = asynet_text(run, "%s_slowest_ms", name);

    asynet_fact(run, asynet_text(run, "%ss", name), latency.count);
    if (latency.count) {
        asynet_fact_real(run, median, (double)latency.median_us / ASYNET_MS);
        asynet_fact_real(run, slowest, (double)latency.slowest_us / ASYNET_MS);
    } else {
        asynet_fact(run, median, ASYNET_NONE);
        asynet_fact(run, slowest, ASYNET_NONE);
    }
}

void storage_measure(struct asynet_run *run)
{
    for (enum history_model model = 0; model < HISTORY_MODELS; model++) {
        enum history_verdict verdict = storage_finding(run, model)->verdict;

        if (verdict == HISTORY_UNDECIDED)
            asynet_fact(run, history_model_names[model], ASYNET_NONE);
        else
            asynet_fact_bool(run, history_model_names[model], verdict == HISTORY_HOLDS);
    }
    measure_latency(run, OPERATION_READ, "read");
    measure_latency(run, OPERATION_WRITE, "write");
    if (storage_partition(run)->phase == PARTITION_NONE)
        return;

    const struct service *services = service_by_node(run);
    int64_t *served = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *served);

    for (asynet_id id = 0; id < asynet_nodes(run); id++)
        served[id] = services[id].served;
    asynet_fact_list(run, "served_in_partition", served, asynet_nodes(run));
}

static void say_wrapped(struct asynet_run *run, const char *text)
{
    while (strlen(text) > COLUMNS) {
        int length = COLUMNS;

        while (length && text[length] != ' ')
            length--;
        if (!length)
            break;
        asynet_say(run, "%.*s", length, text);
        text += length + 1;
    }
    asynet_say(run, "%s", text);
}

/* Returns the finding of the weakest model that is violated, or NULL. */
static const struct storage_finding *say_verdict(struct asynet_run *run, int64_t operations)
{
    static const char *const adjectives[] = {"linearizable", "sequentially consistent",
                                             "causally consistent"};
    const char *met = NULL, *missed = NULL;
    const struct storage_finding *violation = NULL;

    for (enum history_model model = 0; model < HISTORY_MODELS && !met; model++) {
        const struct storage_finding *finding = storage_finding(run, model);

        if (finding->verdict == HISTORY_HOLDS) {
            met = adjectives[model];
        } else if (finding->verdict == HISTORY_VIOLATED) {
            missed = adjectives[model];
            violation = finding;
        }
    }
    if (violation)
        say_wrapped(run, asynet_text(run, "This run is %s%snot %s: %s.", met ? met : "", met ? ", but " : "",
                                     missed, violation->explanation));
    else if (met == adjectives[HISTORY_LINEARIZABLE])
        asynet_say(run, "This run is linearizable: a single copy could have answered its %s.",
                   asynet_count(run, operations, "operation"));
    else
        say_wrapped(run, asynet_text(run, "Whether this run is linearizable is undecided: %s.",
                                     storage_finding(run, HISTORY_LINEARIZABLE)->explanation));
    return violation;
}

/* An operation, and the same read repeated after it. */
struct row {
    const struct history_operation *first, *last;
    int times;
    bool at_fault;
};

static void say_rows(struct asynet_run *run, const struct history *history, const struct row *rows, int count)
{
    struct arena arena = {0};

    asynet_blank_line(run);
    asynet_say(run, "  %-9s %s", "from", "to");
    for (const struct row *row = rows; row < rows + count; row++)
        asynet_say(run, "%s %-9s %-9s %s%s", row->at_fault ? "→" : " ",
                   asynet_duration(run, row->first->invoked.time_us),
                   row->last->outcome == HISTORY_OK ? asynet_duration(run, row->last->completed.time_us)
                                                    : "never",
                   history_describe(history, row->first, &arena),
                   row->times > 1 ? asynet_text(run, ", %d times", row->times) : "");
    arena_free(&arena);
}

static bool repeats(const struct history_operation *operation, const struct history_operation *earlier)
{
    return operation->function == HISTORY_READ && earlier->function == HISTORY_READ &&
           operation->key == earlier->key && operation->value == earlier->value &&
           operation->outcome == earlier->outcome;
}

/* Returns whether it did. */
static bool say_timeline_if_short(struct asynet_run *run, const struct history *history,
                                  const struct storage_finding *violation)
{
    struct row rows[TIMELINE_ROWS];
    int count = 0, witnesses = 0;

    for (int32_t i = 0; i < (int32_t)history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.at[i];
        int row = count - 1;

        while (row >= 0 && rows[row].first->process != operation->process)
            row--;
        if (row < 0 || !repeats(operation, rows[row].first)) {
            if (count == TIMELINE_ROWS)
                return false;
            rows[row = count++] = (struct row){operation};
        }
        rows[row].last = operation;
        rows[row].times++;
        if (violation && witnesses < violation->witness.count && violation->witness.at[witnesses] == i) {
            rows[row].at_fault = true;
            witnesses++;
        }
    }
    say_rows(run, history, rows, count);
    return true;
}

static void say_witness(struct asynet_run *run, const struct history *history,
                        const struct storage_finding *violation)
{
    struct row rows[WITNESS_ROWS];
    int count = 0;

    for (; count < violation->witness.count && count < WITNESS_ROWS; count++) {
        const struct history_operation *operation = &history->operations.at[violation->witness.at[count]];

        rows[count] = (struct row){operation, operation, 1, true};
    }
    say_rows(run, history, rows, count);
    if (count < violation->witness.count)
        asynet_say(run, "  … and %d more", violation->witness.count - count);
}

static void say_latency(struct asynet_run *run, enum operation_function function, const char *noun)
{
    struct latency latency = latency_of(run, function);

    if (latency.count && !latency.slowest_us)
        asynet_say(run, "%s returned at once.", asynet_count(run, latency.count, noun));
    else if (latency.count == 1)
        asynet_say(run, "1 %s took %s.", noun, asynet_duration(run, latency.slowest_us));
    else if (latency.count)
        asynet_say(run, "%s took %s at the median, and %s at most.", asynet_count(run, latency.count, noun),
                   asynet_duration(run, latency.median_us), asynet_duration(run, latency.slowest_us));
}

static struct service *service_by_side(struct asynet_run *run)
{
    const asynet_id *side_of = storage_partition(run)->side;
    const struct service *services = service_by_node(run);
    struct service *sides = asynet_check_scratch(run, (size_t)asynet_nodes(run), sizeof *sides);

    for (asynet_id id = 0; id < asynet_nodes(run); id++) {
        if (side_of[id] == ASYNET_NO_NODE)
            continue;

        struct service *side = &sides[side_of[id]];

        side->served += services[id].served;
        side->stalled += services[id].stalled;
        if (!side->nodes++)
            side->names = asynet_name(run, id);
        else if (side->nodes <= NAMES_SHOWN + 1)
            side->names = asynet_text(run, "%s,%s", side->names,
                                      side->nodes > NAMES_SHOWN ? "…" : asynet_name(run, id));
    }
    return sides;
}

static const char *describe_service(struct asynet_run *run, const struct service *side, bool healed)
{
    if (side->served && side->stalled)
        return asynet_text(run, "served %s, and had %d more open at its end",
                           asynet_count(run, side->served, "operation"), side->stalled);
    if (side->served)
        return asynet_text(run, "served %s", asynet_count(run, side->served, "operation"));
    if (side->stalled)
        return asynet_text(run, "stopped: %s waited %s", asynet_count(run, side->stalled, "operation"),
                           healed ? "until it healed" : "to the end");
    return "had nothing to do";
}

static void say_partition(struct asynet_run *run)
{
    bool healed = storage_partition(run)->phase == PARTITION_HEALED;
    const struct service *sides = service_by_side(run);
    int shown = 0;

    asynet_blank_line(run);
    asynet_say(run, "During the partition:");
    for (const struct service *side = sides; side < sides + asynet_nodes(run); side++) {
        if (!side->nodes || shown++ >= SIDES_SHOWN)
            continue;
        asynet_say(run, "  %s (%d of %s) %s", side->names, side->nodes,
                   asynet_count(run, asynet_nodes(run), "node"), describe_service(run, side, healed));
    }
    if (shown > SIDES_SHOWN)
        asynet_say(run, "  … and %s", asynet_count(run, shown - SIDES_SHOWN, "more side"));

    asynet_id other;

    if (healed && storage_divergent_node(run, &other) == ASYNET_NO_NODE)
        asynet_say(run, "After it healed, the replicas converged.");
}

static void say_who_gave_up(struct asynet_run *run)
{
    const struct workload *workload = asynet_settings_of(run);

    for (asynet_id id = 0, shown = 0; id < asynet_nodes(run) && shown < NAMES_SHOWN; id++) {
        const struct client *client = &storage_state(run, id)->client;

        if (client->phase != CLIENT_GAVE_UP)
            continue;
        shown++;
        asynet_say(run, "The client at %s gave up awaiting %s (script, line %d) after %s.",
                   asynet_name(run, id), client->operation.key,
                   workload->instructions.at[client->position].line,
                   asynet_count(run, client->polls, "read"));
    }
}

void storage_report(struct asynet_run *run)
{
    const struct workload *workload = asynet_settings_of(run);
    struct history history = {0};

    storage_history(run, &history);
    if (!history.operations.count) {
        asynet_say(run, "No client began an operation.");
        return;
    }

    const struct storage_finding *violation = say_verdict(run, (int64_t)history.operations.count);
    bool shown = false;

    if (workload->instructions.count)
        shown = say_timeline_if_short(run, &history, violation);
    if (!shown && violation)
        say_witness(run, &history, violation);
    if (history.events.count > history.operations.count) /* some have returned */
        asynet_blank_line(run);
    history_free(&history);
    say_latency(run, OPERATION_READ, "read");
    say_latency(run, OPERATION_WRITE, "write");
    say_who_gave_up(run);
    if (storage_partition(run)->phase != PARTITION_NONE)
        say_partition(run);
}
