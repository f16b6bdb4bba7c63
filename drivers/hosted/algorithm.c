/* Hosted programs as an algorithm: its handlers, checks and report. */
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "drivers/hosted/session.h"
#include "engine/checks/witnesses.h"
#include "engine/node/effects.h"
#include "history/check.h"

enum { SEARCH_WORK = 2000000000, SEARCH_BYTES = 1 << 30, WITNESSES_SHOWN = 12 };

static struct session *session;

struct envelope {
    char type[32];
    ASYNET_LIST(char) line;
};

static const struct asynet_record envelope_record =
    ASYNET_RECORD(struct envelope, ASYNET_FIELD(struct envelope, type, ASYNET_TEXT),
                  ASYNET_LIST_OF(struct envelope, line, ASYNET_BYTE, .hidden = true));
static const struct asynet_record no_state = {1, (const struct asynet_field[]){{0}}};

static bool read_output(struct asynet_node *node, const struct asynet_field *field, const json_t *value,
                        int64_t *number)
{
    if (field->type == ASYNET_PORT) {
        asynet_id parent = topology_find_node(&node->stepper->setup->topology, text_of(value));

        *number = parent < 0 ? ASYNET_NO_PORT : asynet_port_to(node, parent);
        return json_is_null(value) || *number != ASYNET_NO_PORT;
    }
    if (field->type == ASYNET_ENUM)
        return (*number = text_find(text_of(value), field->labels)) >= 0;
    *number = json_is_null(value) ? ASYNET_NONE : json_integer_value(value) + json_is_true(value);
    return field->type == ASYNET_BOOL
               ? json_is_boolean(value)
               : json_is_integer(value) || (json_is_null(value) && field->type == ASYNET_MAYBE);
}

static void take_output(struct asynet_node *node, const json_t *body)
{
    const struct asynet_record *record = session->algorithm.state;

    if (!json_object_get(body, record->fields->name))
        node_abort(node, "its output lacks \"%s\"", record->fields->name);
    FOR_EACH_FIELD (field, record) {
        const json_t *value = json_object_get(body, field->name);
        int64_t number;

        if (value && !read_output(node, field, value, &number))
            node_abort(node, "the \"%s\" of its output is no %s", field->name,
                       field->type == ASYNET_PORT ? "neighbour's id" : "value that the problem knows");
        if (value)
            item_write(field, (char *)asynet_state(node) + field->offset, number);
    }
}

static void speak(struct asynet_node *node)
{
    const struct utterance *utterance = session->uttering;
    struct envelope envelope = {0};

    if (utterance->to == ASYNET_NO_NODE) {
        take_output(node, utterance->body);
        return;
    }
    snprintf(envelope.type, sizeof envelope.type, "%s", text_at(utterance->body, "type"));
    envelope.line.at = utterance->line;
    envelope.line.count = (int)strlen(utterance->line);
    asynet_send(node, asynet_port_to(node, utterance->to), HOSTED_MESSAGE, &envelope);
}

static void on_message(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct envelope *envelope = body;

    program_tell(session->nodes[asynet_self(node)].program, envelope->line.at, (size_t)envelope->line.count);
}

static void check_answered(struct asynet_run *run)
{
    const int64_t *outcomes = session->clients.outcomes;

    if (!outcomes[HISTORY_OK])
        asynet_violated(run, "no request succeeded: %s failed, and %s timed out or ended in doubt",
                        show_number(outcomes[HISTORY_FAIL]).text,
                        show_number(outcomes[HISTORY_UNKNOWN]).text);
}

static void check_linearizable(struct asynet_run *run, const struct history *history)
{
    struct history_result result =
        history_check(history, HISTORY_LINEARIZABLE, (struct history_budget){SEARCH_WORK, SEARCH_BYTES});

    if (result.verdict != HISTORY_HOLDS)
        (result.verdict == HISTORY_VIOLATED ? asynet_violated : asynet_undecided)(run, "%s",
                                                                                  result.explanation);
    for (size_t i = 0; i < result.witness.count && i < WITNESSES_SHOWN; i++) {
        const struct history_operation *operation = &history->operations.at[result.witness.at[i]];

        if (!i)
            asynet_say(run, "These operations cannot be put in any order:");
        asynet_say(run, "%10s  %s", show_duration(operation->invoked.time_us).text,
                   history_describe(history, operation, &run->scratch));
    }
    history_result_free(&result);
}

/* The evidence is put into words without asynet_name(). Only the nodes that those words name will count. */
static void offer_nodes_as_witnesses(struct asynet_run *run)
{
    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        witness_offer_node(run, node, NAME_OF(&run->world.setup->topology, node));
}

static void check_workload(struct asynet_run *run)
{
    const struct evidence *evidence = &session->clients.evidence;

    offer_nodes_as_witnesses(run);
    if (evidence->flaw)
        asynet_violated(run, "%s", evidence->flaw);
    for (asynet_id node = 0; node < asynet_nodes(run); node++)
        if (evidence->shortage[node] && asynet_is_up(run, node))
            (run->stopped ? asynet_undecided : asynet_violated)(run, "%s", evidence->shortage[node]);
    if (evidence->history.operations.count)
        check_linearizable(run, &evidence->history);
}

static void state_percentiles(struct asynet_run *run, const char *name, const char *words, int64_t *times_us,
                              size_t count)
{
    static const int percents[] = {50, 95, 99, 100};
    const char *line = words;

    if (!count)
        return;
    qsort(times_us, count, sizeof *times_us, compare_int64);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        int64_t time_us = times_us[(count * (size_t)percents[i] + 99) / 100 - 1];
        const char *label = percents[i] < 100 ? asynet_text(run, "p%d", percents[i]) : "max";

        asynet_fact_real(run, asynet_text(run, "%s_%s_ms", name, label), (double)time_us / MILLISECOND);
        line = asynet_text(run, "%s   %s %s", line, label, show_duration(time_us).text);
    }
    asynet_say(run, "%s", line);
}

static void measure(struct asynet_run *run)
{
    struct clients *clients = &session->clients;
    const struct evidence *evidence = &clients->evidence;
    int64_t operations =
        clients->outcomes[HISTORY_OK] + clients->outcomes[HISTORY_FAIL] + clients->outcomes[HISTORY_UNKNOWN];
    int64_t *spreads_us = asynet_check_scratch(run, evidence->elements.count, sizeof *spreads_us);
    double per_operation = (double)asynet_sent(run) / (double)most(operations, 1);
    size_t acknowledged = 0;

    asynet_fact(run, "operations", operations);
    asynet_fact(run, "operations_ok", clients->outcomes[HISTORY_OK]);
    asynet_fact(run, "operations_failed", clients->outcomes[HISTORY_FAIL]);
    asynet_fact(run, "operations_unknown", clients->outcomes[HISTORY_UNKNOWN]);
    asynet_fact_real(run, "messages_per_operation", per_operation);
    asynet_say(run, "%s: %s ok, %s failed, %s unknown · %.1f messages between nodes for each",
               show_count(operations, "operation").text, show_number(clients->outcomes[HISTORY_OK]).text,
               show_number(clients->outcomes[HISTORY_FAIL]).text,
               show_number(clients->outcomes[HISTORY_UNKNOWN]).text, per_operation);
    state_percentiles(run, "latency", "until the answer          ", clients->latencies_us.at,
                      clients->latencies_us.count);
    for (size_t i = 0; i < evidence->elements.count; i++)
        if (evidence->elements.at[i].outcome == HISTORY_OK)
            spreads_us[acknowledged++] =
                evidence->elements.at[i].absent_us - evidence->elements.at[i].sent_us;
    state_percentiles(run, "stable", "until no read lacks a value", spreads_us, acknowledged);
}

static void report_ending(struct asynet_run *run)
{
    if (run->stopped || run->world.now_us < session->clients.duration_us)
        return;
    asynet_blank_line(run);
    asynet_say(run, "--duration ended the run at %s, before a second of silence; \"in the end\" means then.",
               show_duration(session->clients.duration_us).text);
}

void session_make_algorithm(struct session *own, bool raw)
{
    static const struct asynet_message_type messages[] = {
        [HOSTED_MESSAGE] = {"message", on_message, &envelope_record}, {0}};
    static const struct asynet_timer_type timers[] = {[HOSTED_SPEECH] = {"program", speak, true}, {0}};
    const struct workload *workload = own->clients.workload;

    session = own;
    own->properties[0] =
        (struct asynet_property){workload->property, workload->statement, NULL, check_workload};
    own->properties[1] = (struct asynet_property){"answers", "some request succeeds", NULL, check_answered};
    own->algorithm = (struct asynet_algorithm){
        .name = workload->name,
        .sample = "complete:5",
        .model = {ASYNET_STRONGLY_CONNECTED, .tolerates = ASYNET_CRASHES | ASYNET_RESTARTS |
                                                          (workload->converges ? 0U : ASYNET_PARTITIONS) |
                                                          (raw ? ASYNET_RAW_CHANNEL : 0U)},
        .state = workload->output ? workload->output : &no_state,
        .messages = messages,
        .timers = timers,
        .inputs_below = workload->problem == &asynet_consensus_problem       ? 100
                        : workload->problem == &asynet_atomic_commit_problem ? 20
                                                                             : 0,
        .problem = workload->problem,
        .checks = {.properties = workload->problem ? NULL : own->properties,
                   .measure = workload->problem ? NULL : measure,
                   .report = workload->problem ? report_ending : NULL},
    };
}
