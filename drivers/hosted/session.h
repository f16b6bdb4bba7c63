/* A run of programs that speak Maelstrom's protocol.
 *
 * To the runtime they are one more algorithm: a step that sends a program's line, or a step that delivers
 * one. Their handlers cannot be run again, so this one process steps the run's world in real time, and
 * carries the messages between the nodes' sockets. */
#ifndef DRIVERS_HOSTED_SESSION_H
#define DRIVERS_HOSTED_SESSION_H

#include "base/os/piped_log.h"
#include "drivers/hosted/clients/clients.h"
#include "drivers/hosted/parcels.h"
#include "drivers/hosted/program.h"
#include "drivers/hosted/services.h"
#include "drivers/real/real_network.h"
#include "drivers/real/transport.h"
#include "engine/run/run.h"
#include "net/alarm.h"

enum { HOSTED_NODE_LIMIT = 200, INIT_TIMEOUT_US = 10000000 };

#define LOG_PATH "%s/n%d.log" /* of a folder and a node */

/* What passes between a node and a client or a service crosses no link, and is in the trace as a note. */
enum remark { NO_REMARK, REMARK_REQUEST, REMARK_REPLY, REMARK_SERVICE };

struct utterance {
    asynet_id node, to; /* to no node: an output */
    char *line;
    json_t *body;
    int life;           /* how many restarts of the node came before */
    enum remark remark; /* then the body is the note's */
};

/* Fill in the first part, and the first part of the clients but for the owner and `calm_us`. */
struct session {
    const char *command;
    const char *log_folder; /* or NULL */
    struct topology advice; /* what the `topology` message tells */
    struct clients clients;
    int64_t exponential_us; /* the mean of a further delay that is drawn for each message, or 0 */
    bool shows_logs, shows_sends, shows_deliveries; /* on standard error, as they happen */
    bool is_traced;

    struct asynet_algorithm algorithm;
    struct asynet_property properties[4];
    struct asynet_run *run;
    struct real_network network;
    struct transport transport;
    struct services services;
    struct parcels parcels;
    struct random delays;
    struct alarm alarm;
    uv_loop_t loop;
    struct arena paths; /* of the logs */

    struct hosted_node {
        struct program *program; /* in its present life */
        struct piped_log log;
        off_t log_shown;
        const char *awaited; /* the request of the set-up that it has yet to answer, or NULL */
        int64_t asked_us;
    } * nodes;
    VECTOR(struct program *) programs;
    VECTOR(struct utterance) utterances; /* that wait for their step */
    const struct utterance *uttering;
    const struct message *delivering;
    bool started, could_lose, has_stopped_a_node;
    int64_t service_messages;
    int64_t active_us, pulse_us; /* when a program last spoke, and when the run was last looked after */
    int64_t served_us;           /* when the clients last had their turn */
};

enum { HOSTED_MESSAGE, HOSTED_SPEECH = 0 };

/* algorithm.c: fills in `algorithm`. There is one session in a process. */
void session_make_algorithm(struct session *own, bool raw);
/* The `type` in the body of a message between programs. */
const char *session_type_of(const struct message *message);

/* The run was set up with that algorithm, on nodes named n0, n1, … False if it failed. */
bool session_run(struct session *session, struct asynet_run *run);
/* Once the run has been concluded. */
void session_free(struct session *session);

/* For a tracer's `amend`: puts what the programs said into a line of the trace. */
void session_fill_in_trace(void *context, json_t *line);

/* protocol.c: all that is said to a program, and by one. */
void protocol_greet(struct session *session, asynet_id node);
void protocol_hear(void *context, struct program *program, char *line);
void protocol_ask(void *context, int32_t client, int32_t node, const json_t *body);
void protocol_deliver(struct session *session, struct program *program, const char *line, size_t size);
/* For a program that has not answered its set-up in time. */
void protocol_blame_silence(struct session *session, asynet_id node);
/* Fails the run, and shows the end of the program's log. */
void protocol_blame(void *context, struct program *program, const char *what);

#endif
