#include "drivers/hosted/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "engine/values/value_json.h"
#include "engine/world/flight.h"

enum {
    PULSE_US = 20000,
    QUIET_US = 1000000,
    DRAIN_US = 1000000,
    DATAGRAMS_PER_TURN = 1024,
    OVERDUE_US = 200000,
    LONGEST_IN_MEANS = 20, /* that an exponential delay comes to, near enough */
    TRACED_BODY_BYTES = 2000,
};

static void turn(void *context);

/* Sockets and the alarm only wake the loop. The work is done at the end of its turn, for all at once. */
static void settle(void *context)
{
}

static void on_check(uv_check_t *check)
{
    turn(check->data);
}

/* A log that is shown is read back from its file, a line at a time. */
static bool open_log(struct session *session, asynet_id node)
{
    struct piped_log *log = &session->nodes[node].log;
    struct failure *failure = session->run->failure;

    *log = (struct piped_log){.failure = failure};
    if (session->log_folder) {
        mkdir(session->log_folder, 0777);
        log->path = arena_format(&session->paths, LOG_PATH, session->log_folder, node);
        log->file = open(log->path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (log->file < 0)
            return REFUSE(failure, "cannot write %s: %s", log->path, strerror(errno));
    } else if (session->shows_logs) {
        log->path = "a log";
        log->file = file_open_nameless(failure);
    }
    return log->file >= 0 && piped_log_open(log, &session->loop);
}

static bool start_program(struct session *session, asynet_id node)
{
    struct program *program =
        program_start(&session->loop, session->command, node, session->nodes[node].log.writer,
                      (struct program_owner){protocol_hear, protocol_blame, session}, session->run->failure);

    if (!program)
        return false;
    PUSH(session->programs, session->nodes[node].program = program);
    protocol_greet(session, node);
    return true;
}

static void on_effect(void *context, const struct event *event)
{
    struct session *session = context;
    struct asynet_run *run = session->run;

    if (event->kind == EVENT_SEND && session->exponential_us)
        event->message->hold_us +=
            (int64_t)((double)session->exponential_us * random_exponential(&session->delays));
    if (event->kind == EVENT_SEND && !event->message->dropped)
        run->failed = run->failed || !carrier_send(&session->transport.carrier, run->world.now_us,
                                                   event->message, run->failure);
    else if (event->kind == EVENT_CRASH)
        program_end(session->nodes[event->node].program);
}

static void on_message(void *context, struct message *decoded)
{
    struct session *session = context;
    struct world *world = &session->run->world;
    struct message *sent =
        world_find(world, decoded->arc, decoded->serial, message_hash(world->setup, decoded));

    session->active_us = world->now_us;
    session->delivering = sent;
    if (sent && !session->run->failed)
        run_step(session->run, world->now_us,
                 &(struct event){.kind = EVENT_DELIVER, .node = sent->view.to, .message = sent});
}

static void on_datagram(void *context, enum event_kind kind, struct datagram_event datagram)
{
    struct world *world = &((struct session *)context)->run->world;

    world_note_datagram(world, world->now_us, kind, datagram);
}

static bool is_ready(void *context, int32_t node)
{
    const struct hosted_node *hosted = &((struct session *)context)->nodes[node];

    return hosted->program->process && !hosted->awaited;
}

static bool has_delivered_all(void *context)
{
    const struct session *session = context;
    const struct world *world = &session->run->world;

    return !session->has_stopped_a_node &&
           world->delivered - world->mishap_counts[MISHAP_DUPLICATE] == asynet_sent(session->run);
}

/* True if all have answered. */
static bool await_set_up(struct session *session)
{
    bool answered = true;

    for (asynet_id node = 0; node < asynet_nodes(session->run); node++) {
        const struct hosted_node *hosted = &session->nodes[node];

        if (!hosted->awaited || !hosted->program->process || asynet_is_paused(session->run, node))
            continue;
        answered = false;
        if (monotonic_us() > hosted->asked_us + INIT_TIMEOUT_US)
            protocol_blame_silence(session, node);
    }
    return answered;
}

/* A raw channel does not pace itself, so the receiver's socket is emptied before a burst can overflow it. */
static void utter(struct session *session, const struct utterance *utterance)
{
    struct asynet_run *run = session->run;

    if (!utterance->remark)
        session->active_us = run->world.now_us;
    run_step(run, run->world.now_us,
             &(struct event){.kind = EVENT_TIMER, .node = utterance->node, .timer = HOSTED_SPEECH});
    if (run->world.setup->raw && utterance->to != ASYNET_NO_NODE)
        endpoint_read(&session->transport.endpoints[utterance->to]);
}

/* What a program wrote just before its pause waits with it. */
static void take_utterances(struct session *session, bool stepping)
{
    struct asynet_run *run = session->run;
    size_t kept = 0;

    for (size_t i = 0; i < session->utterances.count; i++) {
        const struct utterance *utterance = session->uttering = &session->utterances.at[i];

        if (stepping && asynet_is_paused(run, utterance->node)) {
            session->utterances.at[kept++] = *utterance;
            continue;
        }
        if (stepping && !run->failed && asynet_is_up(run, utterance->node) &&
            utterance->life == asynet_restarts(run, utterance->node))
            utter(session, utterance);
        free(utterance->line);
        json_decref(utterance->body);
    }
    session->utterances.count = kept;
}

static void survey_conditions(struct session *session)
{
    const struct world *world = &session->run->world;
    const struct conditions *conditions = world_conditions(world);
    bool calm = true;

    for (int32_t arc = 0; arc < world->setup->links.arc_count; arc++) {
        struct link_model model = conditions_link(conditions, arc);
        bool loses = model.loss > 0 || model.corrupt > 0;

        session->could_lose |= loses;
        calm &= !loses;
    }
    for (asynet_id node = 0; node < asynet_nodes(session->run); node++) {
        bool runs = conditions_is_running(conditions, node);

        session->has_stopped_a_node |= !runs;
        calm &= runs;
    }
    session->clients.calm_spell = calm ? world->fault_count + 1 : 0;
}

static void apply_faults(struct session *session, int64_t now_us)
{
    struct asynet_run *run = session->run;

    run->failed = run->failed || !real_network_advance(&session->network, now_us, run->failure);
    while (!run->failed && world_next_fault(&run->world) <= now_us) {
        const struct fault *fault = world_apply_fault(&run->world);

        transport_on_fault(&session->transport, fault);
        survey_conditions(session);
        if (fault->kind->pauses || fault->kind->resumes) {
            program_pause(session->nodes[fault->node].program, fault->kind->pauses);
            session->nodes[fault->node].asked_us = monotonic_us();
        }
        if (fault->kind->revives)
            run->failed = !start_program(session, fault->node);
    }
    for (asynet_id node = 0; run->world.unstarted && node < asynet_nodes(run); node++)
        if (conditions_is_running(world_conditions(&run->world), node) && !asynet_has_started(run, node))
            run_step(run, run->world.now_us, &(struct event){.kind = EVENT_START, .node = node});
    world_set_time(&run->world, now_us);
}

/* Programs may gossip for ever. So once the clients are done nothing more is sent, and what is on its way
 * gets a moment to arrive, for the channels to be judged. */
static bool has_drained(const struct session *session, int64_t now_us)
{
    const struct world *world = &session->run->world;

    return !world->certain || now_us >= least(world->setup->until_us,
                                              session->served_us + world->setup->largest_delay_us + DRAIN_US);
}

/* No one can tell that a program has finished, so a problem's run ends after a second of silence. */
static bool is_over(struct session *session, int64_t now_us)
{
    const struct world *world = &session->run->world;

    if (session->clients.done)
        return has_drained(session, now_us);
    session->run->stopped = now_us >= world->setup->until_us;
    if (!session->algorithm.problem)
        return session->run->stopped;
    return session->run->stopped || now_us >= session->clients.duration_us ||
           (!world->certain && now_us > most(session->active_us, session->clients.calm_us) +
                                            world->setup->largest_delay_us + QUIET_US);
}

/* Returns when to go on, in the run's time. */
static int64_t advance(struct session *session)
{
    struct asynet_run *run = session->run;
    int64_t now_us = least(transport_now(&session->transport), run->world.setup->until_us), next_us = NEVER;

    apply_faults(session, now_us);
    take_utterances(session, !session->clients.done);
    for (int count = 0;
         count < DATAGRAMS_PER_TURN && !run->failed && transport_next(&session->transport) <= now_us; count++)
        transport_advance(&session->transport);
    carrier_flush(&session->transport.carrier, transport_now(&session->transport));
    if (!session->algorithm.problem && !session->clients.done) {
        next_us = clients_advance(&session->clients, now_us);
        session->served_us = now_us;
    }
    if (is_over(session, now_us))
        uv_stop(&session->loop);
    return least(least(next_us, transport_next(&session->transport)), world_next_fault(&run->world));
}

static void show_logs(struct session *session)
{
    char bytes[4096];

    for (asynet_id node = 0; session->shows_logs && node < asynet_nodes(session->run); node++) {
        struct hosted_node *hosted = &session->nodes[node];

        for (ssize_t size; hosted->log.file > 0 &&
                           (size = pread(hosted->log.file, bytes, sizeof bytes, hosted->log_shown)) > 0;) {
            const char *end = memchr(bytes, '\n', (size_t)size);

            if (!end && (size_t)size < sizeof bytes)
                break;

            char *line = format_text("n%d: %.*s\n", node, (int)(end ? end - bytes : size), bytes);

            text_print(stderr, line);
            free(line);
            hosted->log_shown += end ? end + 1 - bytes : size;
        }
    }
}

static void turn(void *context)
{
    struct session *session = context;
    int64_t now_us = monotonic_us(), next_us = now_us + PULSE_US;
    bool pulses = now_us >= session->pulse_us + PULSE_US;

    if (pulses) {
        session->pulse_us = now_us;
        run_pulse(session->run);
        show_logs(session);
    }
    if ((pulses || !session->started) && await_set_up(session) && !session->started) {
        session->started = true;
        session->transport.origin_us = now_us;
    }
    if (session->started && !session->run->failed)
        next_us =
            session->transport.origin_us + least(advance(session), next_us - session->transport.origin_us);
    for (asynet_id node = 0; node < asynet_nodes(session->run); node++)
        program_flush(session->nodes[node].program);
    if (session->run->failed)
        uv_stop(&session->loop);
    alarm_set(&session->alarm, next_us);
}

/* What a raw channel has not delivered long after it was due is lost. */
static void count_losses(const struct session *session, struct world *world)
{
    int64_t overdue_us =
        world->setup->largest_delay_us + LONGEST_IN_MEANS * session->exponential_us + OVERDUE_US;

    for (int32_t arc = 0; world->setup->raw && arc < world->setup->links.arc_count; arc++)
        while (world->oldest[arc] && world->oldest[arc]->sent_us + overdue_us < world->now_us)
            world_lose(world, world->oldest[arc]);
}

static bool open_session(struct session *session)
{
    struct asynet_run *run = session->run;
    const struct setup *setup = run->world.setup;
    int32_t nodes = setup->topology.node_count;

    if (!reserve_descriptors(8 * (size_t)nodes, run->failure) ||
        !alarm_open(&session->alarm, &session->loop, settle, session, run->failure))
        return false;
    /* Programs start before the namespaces are entered, and so keep the host's own network. */
    for (asynet_id node = 0; node < nodes; node++)
        if (!open_log(session, node) || !start_program(session, node))
            return false;
    if (!real_network_open(&session->network, setup, run->failure))
        return false;
    transport_init(&session->transport, world_conditions(&run->world),
                   (struct addressing){0, nodes, session->network.sockets, session->network.addresses,
                                       session->network.shapes},
                   (struct transport_owner){on_message, on_datagram, settle, session});
    transport_listen(&session->transport, &session->loop);
    for (asynet_id node = 0; node < nodes; node++)
        session->nodes[node].asked_us = monotonic_us();
    return true;
}

bool session_run(struct session *session, struct asynet_run *run)
{
    const struct setup *setup = run->world.setup;
    uv_check_t end_of_turn = {.data = session};

    session->run = run;
    session->nodes = allocate((size_t)setup->topology.node_count, sizeof *session->nodes);
    session->clients.owner = (struct clients_owner){is_ready, has_delivered_all, protocol_ask, session};
    session->clients.calm_us = setup->faults.count ? setup->faults.at[setup->faults.count - 1].time_us : 0;
    clients_init(&session->clients, setup->topology.node_count, setup->seed);
    services_init(&session->services, setup->topology.node_count, setup->seed);
    session->delays = random_stream(setup->seed, STREAM_DELAYS, UINT64_MAX);
    survey_conditions(session);
    world_attach_driver(&run->world, (struct owner){on_effect, session});
    world_measure_delays(&run->world);
    signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&session->loop);
    uv_check_init(&session->loop, &end_of_turn);
    uv_check_start(&end_of_turn, on_check);
    run->failed = !open_session(session);
    if (!run->failed) {
        alarm_set(&session->alarm, 0);
        uv_run(&session->loop, UV_RUN_DEFAULT);
        count_losses(session, &run->world);
    }
    for (size_t i = 0; i < session->programs.count; i++)
        program_end(session->programs.at[i]);
    for (asynet_id node = 0; node < setup->topology.node_count; node++)
        piped_log_drain(&session->nodes[node].log);
    run->failed |= run->failure->status != 0; /* a log could not be written */
    show_logs(session);
    uv_check_stop(&end_of_turn);
    loop_close(&session->loop);
    alarm_close(&session->alarm);
    if (session->transport.conditions)
        transport_free(&session->transport);
    if (session->network.setup)
        real_network_close(&session->network);
    return !run->failed;
}

/* A large one is given by its size. */
static json_t *body_for_trace(json_t *body)
{
    size_t size = json_dumpb(body, NULL, 0, JSON_COMPACT);

    return size <= TRACED_BODY_BYTES
               ? json_copy(body)
               : json_pack("{sO* sO* sO* sI}", "type", json_object_get(body, "type"), "msg_id",
                           json_object_get(body, "msg_id"), "in_reply_to",
                           json_object_get(body, "in_reply_to"), "bytes", (json_int_t)size);
}

void session_fill_in_trace(void *context, json_t *line)
{
    const struct session *session = context;
    bool sends = text_is(line, "event", "send");

    if (sends || text_is(line, "event", "deliver")) {
        const char *type =
            sends ? text_at(session->uttering->body, "type") : session_type_of(session->delivering);

        if (*type)
            json_object_set_new(line, "type", text_to_json(type));
        if (sends)
            json_object_set_new(line, "body", body_for_trace(session->uttering->body));
        if (sends && *type)
            json_object_del(json_object_get(line, "body"), "type");
    } else if (text_is(line, "event", "note")) {
        json_t *remark = session->uttering->body, *member;
        const char *name;

        json_object_foreach (remark, name, member)
            json_object_set_new(json_object_get(line, "body"), name,
                                json_is_object(member) ? body_for_trace(member) : json_incref(member));
    }
}

void session_free(struct session *session)
{
    topology_free(&session->advice);
    if (!session->run)
        return;
    take_utterances(session, false);
    for (size_t i = 0; i < session->programs.count; i++)
        program_free(session->programs.at[i]);
    for (asynet_id node = 0; node < asynet_nodes(session->run); node++) {
        piped_log_close(&session->nodes[node].log);
        if (session->nodes[node].log.file > 0)
            close(session->nodes[node].log.file);
    }
    arena_free(&session->paths);
    parcels_free(&session->parcels);
    services_free(&session->services);
    clients_free(&session->clients);
    free(session->programs.at);
    free(session->utterances.at);
    free(session->nodes);
}
