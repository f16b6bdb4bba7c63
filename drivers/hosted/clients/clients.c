#include "drivers/hosted/clients/clients.h"

#include <assert.h>
#include <stdlib.h>

#include "base/json.h"
#include "history/formats/files.h"

enum { SETTLING_READS_US = 250000, ROUND_READS = 20, ROUND_US = 1000000, MOST_CLIENTS_PER_NODE = 1000 };

void clients_init(struct clients *clients, int32_t nodes, uint64_t seed)
{
    clients->evidence.random = (struct random){seed};
    clients->evidence.nodes = nodes;
    clients->evidence.finals = allocate((size_t)nodes, sizeof *clients->evidence.finals);
    clients->pools = allocate((size_t)nodes, sizeof *clients->pools);
    if (clients->history)
        fprintf(clients->history, "{\"asynet\":\"history\",\"format\":%d,\"workload\":\"%s\"}\n",
                HISTORY_FORMAT, clients->workload->name);
}

void clients_free(struct clients *clients)
{
    for (size_t i = 0; i < clients->requests.count; i++)
        json_decref(clients->requests.at[i].body);
    for (int32_t node = 0; node < clients->evidence.nodes; node++)
        free(clients->pools[node].idle.at);
    if (clients->workload->free)
        clients->workload->free(&clients->evidence);
    evidence_free(&clients->evidence);
    free(clients->requests.at);
    free(clients->spans.at);
    free(clients->pools);
    free(clients->deadlines.at);
    free(clients->latencies_us.at);
}

/* The value is a body without its type and ids; of a transaction, its steps. */
static void write_event(const struct clients *clients, const struct request *request, enum history_type type,
                        const json_t *body)
{
    if (!clients->history)
        return;

    bool has_steps = clients->workload->has_transactions && type <= HISTORY_OK;
    json_t *value = json_copy(has_steps ? json_object_get(body, "txn") : (json_t *)body);

    json_object_del(value, "type");
    json_object_del(value, "msg_id");
    json_object_del(value, "in_reply_to");

    json_t *line = json_pack("{ss ss ss so? sf}", "process", request_process(request).text, "type",
                             history_type_names[type], "f", text_at(request->body, "type"), "value", value,
                             "time_ms", (double)clients->evidence.now_us / MILLISECOND);
    char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(15));

    fprintf(clients->history, "%s\n", text);
    free(text);
    json_decref(line);
}

static bool is_ready(const struct clients *clients, int32_t node)
{
    return clients->owner.is_ready(clients->owner.context, node);
}

static bool has_free_client(const struct clients *clients, int32_t node)
{
    int32_t nodes = clients->evidence.nodes;
    int64_t limit = clients->concurrency
                        ? clients->concurrency / nodes + (node < clients->concurrency % nodes)
                    : clients->workload->clients_per_node ? clients->workload->clients_per_node
                                                          : MOST_CLIENTS_PER_NODE;

    return clients->pools[node].busy < limit && is_ready(clients, node);
}

static void ask(struct clients *clients, int32_t node, bool final, int64_t now_us)
{
    struct client_pool *pool = &clients->pools[node];

    if (!pool->idle.count) {
        PUSH(clients->requests, (struct request){0});
        PUSH(pool->idle, (int32_t)clients->requests.count);
    }

    int32_t client = pool->idle.at[--pool->idle.count];
    struct request *request = &clients->requests.at[client - 1];

    *request = (struct request){NULL, node, client, ++clients->asked, now_us, final, clients->calm_spell};
    request->body = clients->workload->ask(&clients->evidence, request);
    json_object_set_new(request->body, "msg_id", json_integer(request->number));
    PUSH(clients->deadlines, (struct deadline){client, request->number});
    pool->busy++;
    pool->reading |= final;
    clients->open += !final;
    write_event(clients, request, HISTORY_INVOKE, request->body);
    clients->owner.send(clients->owner.context, client, node, request->body);
}

/* A partition or a lossy link is no excuse as long as it has kept no message from its node. */
static bool met_no_fault(const struct clients *clients, const struct request *request)
{
    return (request->calm_spell && request->calm_spell == clients->calm_spell) ||
           clients->owner.has_delivered_all(clients->owner.context);
}

static void note_attendance(struct clients *clients, const struct request *request, bool answered)
{
    struct attendance *attendance = &clients->pools[request->node].attendance;
    struct silence *silence = &attendance->silence;
    bool calm = met_no_fault(clients, request);

    attendance->asked++;
    attendance->calm += calm;
    attendance->answered += answered;
    if (answered || !calm)
        silence->count = 0;
    else if (!silence->count++)
        silence->first_us = request->sent_us;
    silence->last_us = request->sent_us;
}

static void count(struct clients *clients, const struct request *request, enum history_type outcome,
                  const json_t *reply)
{
    const char *name = clients->workload->classify ? clients->workload->classify(request->body)
                                                   : text_at(request->body, "type");
    struct request_type *type = clients->types;
    int64_t code =
        outcome == HISTORY_FAIL && clients->workload == &lin_kv_workload ? integer_at(reply, "code") : 0;

    while (*type->name && strcmp(type->name, name) != 0)
        type++;
    assert(type < clients->types + REQUEST_TYPES);
    snprintf(type->name, sizeof type->name, "%s", name);
    type->asked++;
    type->ok += outcome == HISTORY_OK;
    type->served += outcome == HISTORY_OK ||
                    (strcmp(name, "write") != 0 && (code == NO_SUCH_KEY || code == PRECONDITION_FAILED));
    clients->outcomes[outcome]++;
    note_attendance(clients, request, reply);
    clients->open--;
    PUSH(clients->spans,
         (struct history_span){request->sent_us, clients->evidence.now_us - request->sent_us, outcome});
    if (reply)
        PUSH(clients->latencies_us, clients->evidence.now_us - request->sent_us);
}

/* A client whose request may still take effect is not used again. */
static void finish(struct clients *clients, struct request *request, enum history_type outcome,
                   const json_t *reply, int64_t now_us)
{
    struct client_pool *pool = &clients->pools[request->node];

    clients->evidence.now_us = now_us;
    clients->workload->learn(&clients->evidence, request, outcome, reply);
    write_event(clients, request, outcome, reply);
    if (!request->final)
        count(clients, request, outcome, reply);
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

int32_t clients_find(const struct clients *clients, const char *name)
{
    int64_t number = *name == 'c' ? strtoll(name + 1, NULL, 10) : 0;

    return number >= 1 && number <= (int64_t)clients->requests.count ? (int32_t)number : 0;
}

void clients_take_reply(struct clients *clients, int32_t client, const json_t *body, int64_t now_us)
{
    struct request *request = &clients->requests.at[client - 1];
    const char *asked = text_at(request->body, "type"), *answered = text_at(body, "type");
    bool fits = strncmp(answered, asked, strlen(asked)) == 0 && strcmp(answered + strlen(asked), "_ok") == 0;

    if (request->body && !json_is_number(json_object_get(body, "in_reply_to")))
        evidence_blame(&clients->evidence, "n%d sent %.40s to a client without in_reply_to", request->node,
                       answered);
    if (!request_awaits(request, body))
        return;
    if (!fits && strcmp(answered, "error") != 0)
        evidence_blame(&clients->evidence, "n%d answered %s with %.40s, where %s_ok belongs", request->node,
                       asked, answered, asked);
    finish(clients, request,
           fits                                                                      ? HISTORY_OK
           : strcmp(answered, "error") == 0 && is_definite(integer_at(body, "code")) ? HISTORY_FAIL
                                                                                     : HISTORY_UNKNOWN,
           body, now_us);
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

static void begin_round(struct clients *clients, enum phase phase, int64_t now_us)
{
    evidence_forget_finals(&clients->evidence);
    clients->phase = phase;
    clients->round_end_us = now_us + ROUND_US;
}

/* Reads each node now and then. True once each has been right. */
static bool settle(struct clients *clients, int64_t now_us)
{
    bool settled = true, due = now_us >= clients->next_read_us;

    for (int32_t node = 0; node < clients->evidence.nodes; node++) {
        bool lags = !clients->evidence.finals[node].right && is_ready(clients, node);

        settled &= !lags;
        if (lags && due && !clients->pools[node].reading)
            ask(clients, node, true, now_us);
    }
    if (due)
        clients->next_read_us = now_us + SETTLING_READS_US;
    return settled;
}

/* Reads each node time after time. True once the round is over. */
static bool read_round(struct clients *clients, int64_t now_us)
{
    bool over = true;

    for (int32_t node = 0; node < clients->evidence.nodes; node++) {
        const struct final_reads *reads = &clients->evidence.finals[node];

        if (!clients->pools[node].reading && reads->right + reads->wrong < ROUND_READS &&
            now_us < clients->round_end_us && is_ready(clients, node))
            ask(clients, node, true, now_us);
        over &= !clients->pools[node].reading;
    }
    return over;
}

static bool round_was_right(const struct clients *clients)
{
    for (int32_t node = 0; node < clients->evidence.nodes; node++)
        if (is_ready(clients, node) &&
            (clients->evidence.finals[node].wrong || !clients->evidence.finals[node].right))
            return false;
    return true;
}

static bool is_late(const struct clients *clients, int64_t now_us)
{
    return now_us >= most(clients->duration_us, clients->calm_us) + CONVERGENCE_US;
}

static void read_until_agreed(struct clients *clients, int64_t now_us)
{
    if (clients->phase == WORKING)
        clients->phase = SETTLING;
    if (is_late(clients, now_us) && (clients->phase == SETTLING || clients->phase == WAITING))
        begin_round(clients, LAST_ROUND, now_us);
    if (clients->phase == SETTLING && settle(clients, now_us))
        begin_round(clients, EARLY_ROUND, now_us);
    if ((clients->phase == EARLY_ROUND || clients->phase == LAST_ROUND) && read_round(clients, now_us)) {
        clients->done = clients->phase == LAST_ROUND || round_was_right(clients);
        clients->phase = WAITING;
    }
}

static void read_until_seen(struct clients *clients, int64_t now_us)
{
    char *unseen = clients->workload->describe_unseen(&clients->evidence);

    clients->phase = SETTLING;
    clients->done = !unseen || is_late(clients, now_us);
    if (!clients->done && now_us >= clients->calm_us)
        settle(clients, now_us);
    free(unseen);
}

/* At a node that is drawn, or in a staggered run at the next one that has a client free. */
static bool take_turn(struct clients *clients, int64_t now_us)
{
    int32_t nodes = clients->evidence.nodes, first = (int32_t)random_below(&clients->evidence.random, nodes);

    for (int32_t i = 0; i < (clients->staggered ? nodes : 1); i++)
        if (has_free_client(clients, (first + i) % nodes)) {
            ask(clients, (first + i) % nodes, false, now_us);
            return true;
        }
    return false;
}

/* Returns when the next turn is due, or NEVER after the last. Turns that find all clients busy do not pile
 * up. */
static int64_t work(struct clients *clients, int64_t now_us)
{
    for (;;) {
        int64_t turn_us = (int64_t)(clients->turns * SECOND / clients->per_second);

        if (turn_us >= clients->duration_us)
            return NEVER;
        if (turn_us > now_us)
            return turn_us;
        if (!take_turn(clients, now_us) && clients->staggered) {
            clients->turns = fmax(clients->turns, (double)now_us * clients->per_second / SECOND -
                                                      (double)clients->concurrency);
            return now_us < clients->duration_us ? clients->duration_us : NEVER;
        }
        clients->turns += clients->staggered ? random_exponential(&clients->evidence.random) : 1;
    }
}

int64_t clients_advance(struct clients *clients, int64_t now_us)
{
    int64_t expiry_us = expire(clients, now_us);

    clients->evidence.now_us = now_us;

    int64_t turn_us = clients->phase == WORKING ? work(clients, now_us) : NEVER;

    if (turn_us != NEVER || clients->open)
        return least(expiry_us, turn_us);
    if (clients->workload->describe_unseen && !clients->evidence.flaw)
        read_until_seen(clients, now_us);
    else if (!clients->workload->converges || clients->evidence.flaw)
        clients->done = true;
    else if (now_us >= clients->calm_us)
        read_until_agreed(clients, now_us);
    return expiry_us;
}
