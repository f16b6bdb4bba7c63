/* Hosted programs as an algorithm: its handlers, checks and report. */
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "drivers/hosted/session.h"
#include "engine/node/effects.h"

static struct session *session;

struct envelope {
    char type[32];
    ASYNET_LIST(char) line;
    int64_t parcel;
};

static const struct asynet_record envelope_record =
    ASYNET_RECORD(struct envelope, ASYNET_FIELD(struct envelope, type, ASYNET_TEXT),
                  ASYNET_LIST_OF(struct envelope, line, ASYNET_BYTE, .hidden = true),
                  ASYNET_FIELD(struct envelope, parcel, ASYNET_INT, .hidden = true));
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

    if (utterance->remark) {
        asynet_note(node, (int)utterance->remark - 1, &(char){0});
        return;
    }
    if (utterance->to == ASYNET_NO_NODE) {
        take_output(node, utterance->body);
        return;
    }
    snprintf(envelope.type, sizeof envelope.type, "%s", text_at(utterance->body, "type"));
    envelope.line.at = utterance->line;
    envelope.line.count = (int)strlen(utterance->line);
    if (node->stepper->setup->raw && envelope.line.count > PARCEL_HEAD_BYTES) {
        envelope.parcel = parcels_add(&session->parcels, utterance->line);
        envelope.line.count = PARCEL_HEAD_BYTES;
    }
    asynet_send(node, asynet_port_to(node, utterance->to), HOSTED_MESSAGE, &envelope);
}

static void on_message(struct asynet_node *node, asynet_port from, const void *body)
{
    const struct envelope *envelope = body;

    struct program *program = session->nodes[asynet_self(node)].program;
    const char *whole = envelope->parcel ? parcels_find(&session->parcels, envelope->parcel) : NULL;

    if (envelope->parcel && !whole)
        node_abort(node, "more than 1 GiB of large messages were sent while one was on its way to it");
    protocol_deliver(session, program, whole ? whole : envelope->line.at,
                     whole ? strlen(whole) : (size_t)envelope->line.count);
}

const char *session_type_of(const struct message *message)
{
    return ((const struct envelope *)message->body)->type;
}

static void check_workload(struct asynet_run *run)
{
    clients_check_workload(&session->clients, run);
}

static void check_answers(struct asynet_run *run)
{
    clients_check_answers(&session->clients, run);
}

static void check_availability(struct asynet_run *run)
{
    clients_check_availability(&session->clients, run);
}

static void measure(struct asynet_run *run)
{
    bool hidden = session->could_lose && run->world.retransmissions;

    if (!session->algorithm.problem)
        clients_measure(&session->clients, session->service_messages, run);
    asynet_fact_bool(run, "channel_hid_losses", hidden);
    if (hidden) {
        asynet_say(run, "The channel hid losses from the programs, by sending %s again.",
                   show_count(run->world.retransmissions, "datagram").text);
        asynet_say(run, "With --channel raw, or under `asynet test`, they must retry by themselves.");
    }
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
    static const struct asynet_note_type notes[] = {
        {"request", &no_state}, {"reply", &no_state}, {"service", &no_state}, {0}};
    const struct workload *workload = own->clients.workload;

    session = own;
    own->properties[0] =
        (struct asynet_property){workload->property, workload->statement, NULL, check_workload};
    own->properties[1] = (struct asynet_property){
        "answers", "requests of each type succeed, and most are answered unless a fault is in the way", NULL,
        check_answers};
    if (own->clients.availability > 0)
        own->properties[2] = (struct asynet_property){"availability", "enough of the requests are ok", NULL,
                                                      check_availability};
    own->algorithm = (struct asynet_algorithm){
        .name = workload->name,
        .sample = "complete:5",
        .model = {ASYNET_STRONGLY_CONNECTED, .tolerates = ASYNET_CRASHES | ASYNET_RESTARTS |
                                                          (workload->converges ? 0U : ASYNET_PARTITIONS) |
                                                          (raw ? ASYNET_RAW_CHANNEL : 0U)},
        .state = workload->output ? workload->output : &no_state,
        .messages = messages,
        .timers = timers,
        .notes = notes,
        .inputs_below = workload->problem == &asynet_consensus_problem       ? 100
                        : workload->problem == &asynet_atomic_commit_problem ? 20
                                                                             : 0,
        .problem = workload->problem,
        .checks = {.properties = workload->problem ? NULL : own->properties,
                   .measure = measure,
                   .report = workload->problem ? report_ending : NULL},
    };
}
