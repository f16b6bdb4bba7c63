#include "drivers/hosted/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/processes.h"
#include "engine/world/flight.h"

enum {
    PULSE_US = 20000,
    QUIET_US = 1000000,
    DRAIN_US = 1000000,
    DATAGRAMS_PER_TURN = 1024,
    OVERDUE_US = 200000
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

static bool open_log(struct session *session, asynet_id node)
{
    const char *folder = session->log_folder;
    char *path = folder ? format_text(LOG_PATH, folder, node) : NULL;
    FILE *nameless = folder ? NULL : tmpfile();

    if (folder)
        mkdir(folder, 0777);
    session->nodes[node].log = path ? open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666)
                               : nameless ? fcntl(fileno(nameless), F_DUPFD_CLOEXEC, 0)
                                          : -1;

    bool opened = session->nodes[node].log >= 0 || REFUSE(session->run->failure, "cannot write %s: %s",
                                                          path ? path : "a log", strerror(errno));

    if (nameless)
        fclose(nameless);
    free(path);
    return opened;
}

static bool start_program(struct session *session, asynet_id node)
{
    struct program *program =
        program_start(&session->loop, session->command, node, session->nodes[node].log,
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
            protocol_blame(
                session, hosted->program,
                asynet_text(
                    session->run,
                    "did not answer %s within 10 s; does it flush its standard output after each line?",
                    hosted->awaited));
    }
    return answered;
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
            run_step(run, session->active_us = run->world.now_us,
                     &(struct event){.kind = EVENT_TIMER, .node = utterance->node, .timer = HOSTED_SPEECH});
        free(utterance->line);
        json_decref(utterance->body);
    }
    session->utterances.count = kept;
}

static void apply_faults(struct session *session, int64_t now_us)
{
    struct asynet_run *run = session->run;

    run->failed = run->failed || !real_network_advance(&session->network, now_us, run->failure);
    while (!run->failed && world_next_fault(&run->world) <= now_us) {
        const struct fault *fault = world_apply_fault(&run->world);

        transport_on_fault(&session->transport, fault);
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

static void turn(void *context)
{
    struct session *session = context;
    int64_t now_us = monotonic_us(), next_us = now_us + PULSE_US;
    bool pulses = now_us >= session->pulse_us + PULSE_US;

    if (pulses) {
        session->pulse_us = now_us;
        run_pulse(session->run);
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
static void count_losses(struct world *world)
{
    for (int32_t arc = 0; world->setup->raw && arc < world->setup->links.arc_count; arc++)
        while (world->oldest[arc] &&
               world->oldest[arc]->sent_us + world->setup->largest_delay_us + OVERDUE_US < world->now_us)
            world_lose(world, world->oldest[arc]);
}

static bool open_session(struct session *session)
{
    struct asynet_run *run = session->run;
    const struct setup *setup = run->world.setup;
    int32_t nodes = setup->topology.node_count;

    if (!reserve_descriptors(6 * (size_t)nodes, run->failure) ||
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
    session->clients.owner = (struct clients_owner){is_ready, protocol_ask, session};
    session->clients.calm_us = setup->faults.count ? setup->faults.at[setup->faults.count - 1].time_us : 0;
    clients_init(&session->clients, setup->topology.node_count, setup->seed);
    services_init(&session->services, setup->topology.node_count, setup->seed);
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
        count_losses(&run->world);
    }
    for (size_t i = 0; i < session->programs.count; i++)
        program_end(session->programs.at[i]);
    uv_check_stop(&end_of_turn);
    loop_close(&session->loop);
    alarm_close(&session->alarm);
    if (session->transport.conditions)
        transport_free(&session->transport);
    if (session->network.setup)
        real_network_close(&session->network);
    return !run->failed;
}

void session_free(struct session *session)
{
    if (!session->run)
        return;
    take_utterances(session, false);
    for (size_t i = 0; i < session->programs.count; i++)
        program_free(session->programs.at[i]);
    for (asynet_id node = 0; node < asynet_nodes(session->run); node++)
        if (session->nodes[node].log > 0)
            close(session->nodes[node].log);
    services_free(&session->services);
    clients_free(&session->clients);
    free(session->programs.at);
    free(session->utterances.at);
    free(session->nodes);
}
