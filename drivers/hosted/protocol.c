#include <stdlib.h>

#include "base/json.h"
#include "base/os/files.h"
#include "drivers/hosted/session.h"
#include "engine/values/value_json.h"

enum { INIT_ID = 1, TOPOLOGY_ID };

static const struct topology *topology_of(const struct session *session)
{
    return &session->run->world.setup->topology;
}

void protocol_blame(void *context, struct program *program, const char *what)
{
    struct asynet_run *run = ((struct session *)context)->run;

    if (!run->failed)
        run->failed = !FAIL(run->failure, "node n%d %s%s", program->node, what,
                            file_log_tail(program->log, &run->scratch));
}

/* Takes the references. */
static void tell(struct session *session, json_t *source, asynet_id node, json_t *body)
{
    json_t *message = json_pack("{so so so}", "src", source, "dest", node_to_json(topology_of(session), node),
                                "body", body);
    char *line = json_dumps(message, JSON_COMPACT);

    program_tell(session->nodes[node].program, line, strlen(line));
    free(line);
    json_decref(message);
}

void protocol_ask(void *session, int32_t client, int32_t node, const json_t *body)
{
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
    const struct topology *advice = session->advice;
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
        program_tell(session->nodes[node].program, line, strlen(line));
    else if (arc >= 0 && topology_is_usable(topology_of(session), arc))
        PUSH(session->utterances, (struct utterance){node, to, duplicate(line, strlen(line) + 1, 1),
                                                     json_incref(body), asynet_restarts(session->run, node)});
    else
        return "sent to a node that is not its neighbour";
    return NULL;
}

static const char *hear_message(struct session *session, asynet_id node, const json_t *message,
                                const char *line)
{
    const char *destination = text_at(message, "dest");
    json_t *body = json_object_get(message, "body"), *reply;
    asynet_id to = topology_find_node(topology_of(session), destination);
    int64_t now_us = session->started ? transport_now(&session->transport) : 0;

    if (!*destination || !json_is_object(body) || !json_is_string(json_object_get(body, "type")))
        return "printed JSON that is no message, which needs src, dest, and a body with a type";
    if (!text_is(message, "src", NAME_OF(topology_of(session), node)))
        return "sent a message whose src is not its own id";
    if (to >= 0)
        return hear_for_node(session, node, to, body, line);
    if (text_is(body, "type", "output") && session->algorithm.problem) {
        PUSH(session->utterances, (struct utterance){node, ASYNET_NO_NODE, NULL, json_incref(body),
                                                     asynet_restarts(session->run, node)});
        return NULL;
    }
    if (strcmp(destination, "c0") == 0)
        return hear_set_up(session, node, body);
    if (*destination == 'c' &&
        clients_take_reply(&session->clients, strtoll(destination + 1, NULL, 10), body, now_us))
        return NULL;
    if (!(reply = services_answer(&session->services, destination, node, body, now_us)))
        return "sent to a destination that is no node, client or service";
    json_object_set(reply, "in_reply_to", json_object_get(body, "msg_id"));
    tell(session, json_string(destination), node, reply);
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

    json_error_t error;
    json_t *message = json_loads(line, JSON_ALLOW_NUL, &error);

    if (!message && json_error_code(&error) == json_error_numeric_overflow)
        message = parse_with_long_integers(line);

    const char *flaw = message ? hear_message(session, program->node, message, line)
                               : "printed a line that is not JSON; logs belong on standard error";

    if (flaw)
        protocol_blame(
            session, program,
            asynet_text(session->run, "%s:\n  %.240s%s", flaw, line, strlen(line) > 240 ? "…" : ""));
    json_decref(message);
}
