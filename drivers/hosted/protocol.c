#include <stdlib.h>

#include "base/json.h"
#include "base/os/files.h"
#include "base/text.h"
#include "drivers/hosted/session.h"
#include "engine/values/value_json.h"

enum { INIT_ID = 1, TOPOLOGY_ID };
enum { SHOWN_BYTES = 240 };

static const struct topology *topology_of(const struct session *session)
{
    return &session->run->world.setup->topology;
}

void protocol_blame(void *context, struct program *program, const char *what)
{
    struct session *session = context;
    struct asynet_run *run = session->run;

    if (!run->failed)
        run->failed = !FAIL(run->failure, "node n%d %s%s", program->node, what,
                            piped_log_tail(&session->nodes[program->node].log, &run->scratch));
}

void protocol_blame_silence(struct session *session, asynet_id node)
{
    const struct hosted_node *hosted = &session->nodes[node];
    const struct lines *lines = &hosted->program->lines;
    const char *cause = "; does it flush its standard output after each line?";

    if (lines->begin < lines->end)
        cause = asynet_text(
            session->run, ": it wrote this, but no newline, which must end each message:\n  %.*s",
            (int)least((int64_t)(lines->end - lines->begin), SHOWN_BYTES), lines->bytes + lines->begin);
    else if (strcmp(hosted->awaited, "topology") == 0)
        cause =
            ", though it answered init; this workload needs a topology_ok, even from a node that ignores the advice";
    else if (hosted->program->has_spoken)
        cause = ", though it sent other messages; init_ok goes to the src of init";
    protocol_blame(session, hosted->program,
                   asynet_text(session->run, "did not answer %s within 10 s%s", hosted->awaited, cause));
}

static void show_traffic(const char *verb, const char *line, size_t size)
{
    char *text = format_text("%s %.*s\n", verb, (int)size, line);

    text_print(stderr, text);
    free(text);
}

void protocol_deliver(struct session *session, struct program *program, const char *line, size_t size)
{
    if (session->shows_deliveries)
        show_traffic("recv", line, size);
    program_tell(program, line, size);
}

/* Takes the reference. */
static void add_remark(struct session *session, asynet_id node, enum remark remark, json_t *body)
{
    PUSH(session->utterances,
         (struct utterance){node, ASYNET_NO_NODE, NULL, body, asynet_restarts(session->run, node), remark});
}

/* Takes the references. */
static void tell(struct session *session, json_t *source, asynet_id node, json_t *body)
{
    json_t *message = json_pack("{so so so}", "src", source, "dest", node_to_json(topology_of(session), node),
                                "body", body);
    char *line = json_dumps(message, JSON_COMPACT);

    if (session->shows_sends)
        show_traffic("send", line, strlen(line));
    protocol_deliver(session, session->nodes[node].program, line, strlen(line));
    free(line);
    json_decref(message);
}

void protocol_ask(void *context, int32_t client, int32_t node, const json_t *body)
{
    struct session *session = context;

    if (session->is_traced)
        add_remark(session, node, REMARK_REQUEST,
                   json_pack("{so so sO}", "from", json_sprintf("c%d", client), "asked_ms",
                             milliseconds_to_json(session->clients.requests.at[client - 1].sent_us), "body",
                             body));
    tell(session, json_sprintf("c%d", client), node, json_incref((json_t *)body));
}

static void await(struct session *session, asynet_id node, const char *type, json_t *body)
{
    session->nodes[node].awaited = type;
    session->nodes[node].asked_us = monotonic_us();
    tell(session, json_string("c0"), node, body);
}

void protocol_greet(struct session *session, asynet_id node)
{
    const struct setup *setup = session->run->world.setup;
    json_t *names = json_array(),
           *body = json_pack("{ss si so so}", "type", "init", "msg_id", INIT_ID, "node_id",
                             node_to_json(&setup->topology, node), "node_ids", names);

    for (asynet_id other = 0; other < setup->topology.node_count; other++)
        json_array_append_new(names, node_to_json(&setup->topology, other));
    if (session->algorithm.problem)
        json_object_update_new(body, json_pack("{sI sI so}", "uid", (json_int_t)setup_uid(setup, node),
                                               "input", (json_int_t)setup_input(setup, node), "root",
                                               node_to_json(&setup->topology, setup->root)));
    await(session, node, "init", body);
}

static void advise(struct session *session, asynet_id node)
{
    const struct topology *advice = &session->advice;
    json_t *neighbours = json_object();

    for (asynet_id from = 0; from < advice->node_count; from++) {
        json_t *list = json_array();

        for (int32_t arc = advice->first_arc[from]; arc < advice->first_arc[from + 1]; arc++)
            if (topology_is_usable(advice, arc))
                json_array_append_new(list, node_to_json(topology_of(session), advice->head[arc]));
        json_object_set_new(neighbours, NAME_OF(topology_of(session), from), list);
    }
    await(session, node, "topology",
          json_pack("{ss si so}", "type", "topology", "msg_id", TOPOLOGY_ID, "topology", neighbours));
}

/* Each of these returns what is wrong with the message, or NULL. */

static const char *hear_set_up(struct session *session, asynet_id node, const json_t *body)
{
    const char *awaited = session->nodes[node].awaited;
    bool initialising = awaited && strcmp(awaited, "init") == 0;

    if (!awaited)
        return NULL;
    if (!text_is(body, "type", initialising ? "init_ok" : "topology_ok") ||
        number_at(body, "in_reply_to") != (initialising ? INIT_ID : TOPOLOGY_ID))
        return initialising ? "did not answer init with init_ok, in_reply_to its msg_id"
                            : "did not answer topology with topology_ok, in_reply_to its msg_id";
    session->nodes[node].awaited = NULL;
    if (initialising && session->clients.workload->gives_topology)
        advise(session, node);
    return NULL;
}

static const char *hear_for_node(struct session *session, asynet_id node, asynet_id to, json_t *body,
                                 const char *line)
{
    int32_t arc = topology_find_arc(topology_of(session), node, to);

    if (to == node)
        protocol_deliver(session, session->nodes[node].program, line, strlen(line));
    else if (arc >= 0 && topology_is_usable(topology_of(session), arc))
        PUSH(session->utterances, (struct utterance){node, to, duplicate(line, strlen(line) + 1, 1),
                                                     json_incref(body), asynet_restarts(session->run, node)});
    else
        return "sent to a node that is not its neighbour";
    return NULL;
}

static int64_t time_now(const struct session *session)
{
    return session->started ? transport_now(&session->transport) : 0;
}

static void hear_for_client(struct session *session, asynet_id node, int32_t client, const json_t *body)
{
    const struct request *request = &session->clients.requests.at[client - 1];
    bool is_awaited = request_awaits(request, body);
    int64_t now_us = time_now(session);

    if (session->is_traced)
        add_remark(session, node, REMARK_REPLY,
                   json_pack("{so so* sO}", "to", json_sprintf("c%d", client), "latency_ms",
                             is_awaited ? milliseconds_to_json(now_us - request->sent_us) : NULL, "body",
                             body));
    clients_take_reply(&session->clients, client, body, now_us);
}

/* The answer goes to the src, which is a client's if its request was passed on. */
static const char *hear_for_service(struct session *session, asynet_id node, const json_t *message)
{
    const char *service = text_at(message, "dest"), *source = text_at(message, "src");
    const json_t *body = json_object_get(message, "body");
    json_t *reply = services_answer(&session->services, service, node, body, time_now(session));
    int32_t client = clients_find(&session->clients, source);
    asynet_id asker = topology_find_node(topology_of(session), source);

    if (!reply)
        return "sent to a destination that is no node, client or service";
    json_object_set(reply, "in_reply_to", json_object_get(body, "msg_id"));
    session->service_messages += client ? 1 : 2;
    if (session->is_traced)
        add_remark(session, node, REMARK_SERVICE,
                   json_pack("{ss sO sO}", "to", service, "body", body, "answer", reply));
    if (client)
        hear_for_client(session, node, client, reply);
    else
        tell(session, json_string(service), asker >= 0 ? asker : node, json_incref(reply));
    json_decref(reply);
    return NULL;
}

/* A node may pass a message on as it came. In a standard problem it speaks only for itself. */
static bool may_send_as(const struct session *session, asynet_id node, const char *source)
{
    asynet_id named = topology_find_node(topology_of(session), source);

    return named == node ||
           (!session->algorithm.problem &&
            (named >= 0 || clients_find(&session->clients, source) || services_include(source)));
}

static const char *hear_message(struct session *session, asynet_id node, const json_t *message,
                                const char *line)
{
    const char *destination = text_at(message, "dest");
    json_t *body = json_object_get(message, "body");
    asynet_id to = topology_find_node(topology_of(session), destination);
    int32_t client = clients_find(&session->clients, destination);

    if (!*destination || !json_is_object(body) || (to < 0 && !json_is_string(json_object_get(body, "type"))))
        return "printed JSON that is no message, which needs src, dest, and a body, with a type unless it is for a node";
    if (!may_send_as(session, node, text_at(message, "src")))
        return "sent a message whose src is not its own id, nor that of a message that it could pass on";
    if (session->shows_sends)
        show_traffic("send", line, strlen(line));
    if (session->shows_deliveries && to < 0)
        show_traffic("recv", line, strlen(line));
    if (to >= 0)
        return hear_for_node(session, node, to, body, line);
    if (text_is(body, "type", "output") && session->algorithm.problem) {
        PUSH(session->utterances, (struct utterance){node, ASYNET_NO_NODE, NULL, json_incref(body),
                                                     asynet_restarts(session->run, node)});
        return NULL;
    }
    if (strcmp(destination, "c0") == 0)
        return hear_set_up(session, node, body);
    if (!client)
        return hear_for_service(session, node, message);
    hear_for_client(session, node, client, body);
    return NULL;
}

/* JSON's integers have no limit, as an id made of a UUID shows, but jansson's do. Longer ones are read as
 * text. */
static json_t *parse_with_long_integers(const char *line)
{
    enum { SAFE_DIGITS = 18 };
    char *copy = allocate(2, strlen(line) + 1), *end = copy;
    bool quoted = false;

    for (const char *at = line; *at;) {
        size_t number = quoted ? 0 : strspn(at, "-+.0123456789eE"), length = number                 ? number
                                                                             : *at == '\\' && at[1] ? 2
                                                                                                    : 1;

        quoted ^= *at == '"';
        end += sprintf(end, number > SAFE_DIGITS && strspn(at, "-0123456789") == number ? "\"%.*s\"" : "%.*s",
                       (int)length, at);
        at += length;
    }

    json_t *message = json_loads(copy, JSON_ALLOW_NUL, NULL);

    free(copy);
    return message;
}

void protocol_hear(void *context, struct program *program, char *line)
{
    struct session *session = context;

    if (!line[strspn(line, " \t\r")] || session->run->failed)
        return;

    program->has_spoken = true;

    json_error_t error;
    json_t *message = json_loads(line, JSON_ALLOW_NUL, &error);

    if (!message && json_error_code(&error) == json_error_numeric_overflow)
        message = parse_with_long_integers(line);

    const char *flaw = message ? hear_message(session, program->node, message, line)
                               : "printed a line that is not JSON; logs belong on standard error";

    if (flaw)
        protocol_blame(session, program,
                       asynet_text(session->run, "%s:\n  %.*s%s", flaw, SHOWN_BYTES, line,
                                   strlen(line) > SHOWN_BYTES ? "…" : ""));
    json_decref(message);
}
