#include "drivers/hosted/clients.h"

#include <stdlib.h>

#include "base/json.h"

enum { FINAL_READS_US = 250000, MOST_CLIENTS_PER_NODE = 1000 };

void clients_init(struct clients *clients, int32_t nodes, uint64_t seed)
{
    clients->evidence = (struct evidence){{seed}, nodes, .shortage = allocate((size_t)nodes, sizeof(char *))};
    clients->pools = allocate((size_t)nodes, sizeof *clients->pools);
    for (int32_t node = 0; clients->workload->converges && node < nodes; node++)
        clients->evidence.shortage[node] = format_text("n%d answered no read in the end", node);
}

void clients_free(struct clients *clients)
{
    for (size_t i = 0; i < clients->requests.count; i++)
        json_decref(clients->requests.at[i].body);
    for (int32_t node = 0; node < clients->evidence.nodes; node++)
        free(clients->pools[node].idle.at);
    evidence_free(&clients->evidence);
    free(clients->requests.at);
    free(clients->pools);
    free(clients->deadlines.at);
    free(clients->latencies_us.at);
}

static void ask(struct clients *clients, int32_t node, bool final, int64_t now_us)
{
    struct client_pool *pool = &clients->pools[node];

    if (pool->busy == (clients->workload->clients_per_node ? clients->workload->clients_per_node
                                                           : MOST_CLIENTS_PER_NODE) ||
        !clients->owner.is_ready(clients->owner.context, node))
        return;
    if (!pool->idle.count) {
        PUSH(clients->requests, (struct request){0});
        PUSH(pool->idle, (int32_t)clients->requests.count);
    }

    int32_t client = pool->idle.at[--pool->idle.count];
    struct request *request = &clients->requests.at[client - 1];

    *request = (struct request){NULL, node, client, ++clients->asked, now_us, final};
    request->body = clients->workload->ask(&clients->evidence, request);
    json_object_set_new(request->body, "msg_id", json_integer(request->number));
    PUSH(clients->deadlines, (struct deadline){client, request->number});
    pool->busy++;
    pool->reading |= final;
    clients->open += !final;
    clients->owner.send(clients->owner.context, client, node, request->body);
}

/* A client whose request may still take effect is not used again. */
static void finish(struct clients *clients, struct request *request, enum history_type outcome,
                   const json_t *reply, int64_t now_us)
{
    struct client_pool *pool = &clients->pools[request->node];

    clients->workload->learn(&clients->evidence, request, outcome, reply);
    clients->outcomes[outcome] += !request->final;
    clients->open -= !request->final;
    if (reply && !request->final)
        PUSH(clients->latencies_us, now_us - request->sent_us);
    if (outcome != HISTORY_UNKNOWN)
        PUSH(pool->idle, request->client);
    pool->busy--;
    pool->reading &= !request->final;
    json_decref(request->body);
    request->body = NULL;
}

static bool is_definite(int64_t code)
{
    return code == 1 || (code >= 10 && code <= 12) || code == 14 || (code >= 20 && code <= 22) || code == 30;
}

bool clients_take_reply(struct clients *clients, int64_t client, const json_t *body, int64_t now_us)
{
    if (client < 1 || client > (int64_t)clients->requests.count)
        return false;

    struct request *request = &clients->requests.at[client - 1];
    const char *asked = text_at(request->body, "type"), *answered = text_at(body, "type");
    bool fits = strncmp(answered, asked, strlen(asked)) == 0 && strcmp(answered + strlen(asked), "_ok") == 0;

    if (request->body && !json_is_number(json_object_get(body, "in_reply_to")))
        evidence_blame(&clients->evidence, "n%d sent %.40s to a client without in_reply_to", request->node,
                       answered);
    if (!request->body || number_at(body, "in_reply_to") != (double)request->number)
        return true;
    if (!fits && strcmp(answered, "error") != 0)
        evidence_blame(&clients->evidence, "n%d answered %s with %.40s, where %s_ok belongs", request->node,
                       asked, answered, asked);
    finish(clients, request,
           fits                                                                      ? HISTORY_OK
           : strcmp(answered, "error") == 0 && is_definite(integer_at(body, "code")) ? HISTORY_FAIL
                                                                                     : HISTORY_UNKNOWN,
           body, now_us);
    return true;
}

static int64_t expire(struct clients *clients, int64_t now_us)
{
    for (; clients->expired < clients->deadlines.count; clients->expired++) {
        struct deadline deadline = clients->deadlines.at[clients->expired];
        struct request *request = &clients->requests.at[deadline.client - 1];

        if (!request->body || request->number != deadline.number)
            continue;
        if (now_us < request->sent_us + CLIENT_TIMEOUT_US)
            return request->sent_us + CLIENT_TIMEOUT_US;
        finish(clients, request, HISTORY_UNKNOWN, NULL, now_us);
    }
    clients->expired = clients->deadlines.count = 0;
    return NEVER;
}

static int64_t read_finally(struct clients *clients, int64_t now_us)
{
    bool agreed = true, due = now_us >= clients->next_read_us;

    for (int32_t node = 0; node < clients->evidence.nodes; node++) {
        bool lacks =
            clients->evidence.shortage[node] && clients->owner.is_ready(clients->owner.context, node);

        agreed &= !lacks;
        if (lacks && due && !clients->pools[node].reading)
            ask(clients, node, true, now_us);
    }
    if (due)
        clients->next_read_us = now_us + FINAL_READS_US;
    clients->done = agreed || clients->evidence.flaw ||
                    now_us > most(clients->duration_us, clients->calm_us) + CONVERGENCE_US;
    return clients->next_read_us;
}

int64_t clients_advance(struct clients *clients, int64_t now_us)
{
    int64_t turn_us;

    while ((turn_us = (int64_t)((double)clients->turns * SECOND / clients->per_second)) <= now_us &&
           turn_us < clients->duration_us) {
        clients->turns++;
        ask(clients, (int32_t)random_below(&clients->evidence.random, clients->evidence.nodes), false,
            now_us);
    }

    int64_t expiry_us = expire(clients, now_us);

    if (turn_us < clients->duration_us || clients->open)
        return least(expiry_us, turn_us < clients->duration_us ? turn_us : NEVER);
    if (now_us < clients->calm_us && clients->workload->converges)
        return clients->calm_us;
    return least(expiry_us, read_finally(clients, now_us));
}
