#include "drivers/hosted/services.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "drivers/hosted/workloads/evidence.h"

enum { LIN_KV, SEQ_KV, LWW_KV, LIN_TSO };
enum {
    STALE_US = 500000,  /* how long seq-kv may hide a write from another node */
    GOSSIP_US = 100000, /* how often the replicas of lww-kv meet */
    SKEW_US = 5000,     /* from the clock of one replica to that of the next */
};

static const char *const names[] = {"lin-kv", "seq-kv", "lww-kv", "lin-tso", NULL};

void services_init(struct services *services, int32_t nodes, uint64_t seed)
{
    *services = (struct services){.gossiped = json_object(), .random = {seed}};
    for (int i = 0; i < LWW_REPLICAS; i++)
        services->recent[i] = json_object();
    for (int i = 0; i < ORDERED_STORES; i++)
        services->at[i] = (struct service){json_object(), .seen = allocate((size_t)nodes, sizeof(size_t))};
}

void services_free(struct services *services)
{
    json_decref(services->gossiped);
    for (int i = 0; i < LWW_REPLICAS; i++)
        json_decref(services->recent[i]);
    for (int i = 0; i < ORDERED_STORES; i++) {
        json_decref(services->at[i].keys);
        free(services->at[i].written_us.at);
        free(services->at[i].seen);
    }
}

static json_t *error(int code, const char *text)
{
    return json_pack("{ss si ss}", "type", "error", "code", code, "text", text);
}

static json_t *value_at(const json_t *versions, size_t version)
{
    for (size_t i = json_array_size(versions); i--;)
        if ((size_t)json_integer_value(json_array_get(json_array_get(versions, i), 0)) <= version)
            return json_array_get(json_array_get(versions, i), 1);
    return NULL;
}

/* The reply of a store in which the key has this value, or none. Sets `written` if the key is to change. */
static json_t *serve(json_t *value, const json_t *body, json_t **written)
{
    bool writes = text_is(body, "type", "write"), swaps = text_is(body, "type", "cas");

    if (!writes && !swaps && !text_is(body, "type", "read"))
        return error(NOT_SUPPORTED, "the operations are read, write and cas");
    if (!value && !writes && !(swaps && flag_at(body, "create_if_not_exists")))
        return error(NO_SUCH_KEY, "the key does not exist");
    if (!writes && !swaps)
        return json_pack("{ss sO}", "type", "read_ok", "value", value);
    if (swaps && value && !json_equal(value, json_object_get(body, "from")))
        return error(PRECONDITION_FAILED, "the key has another value");
    *written = json_object_get(body, swaps ? "to" : "value");
    return *written ? json_pack("{ss}", "type", swaps ? "cas_ok" : "write_ok")
                    : error(MALFORMED, "the value is missing");
}

static void store(struct service *service, json_t *versions, json_t *value, int64_t now_us)
{
    PUSH(service->written_us, now_us);
    json_array_append_new(versions, json_pack("[IO]", (json_int_t)service->written_us.count, value));
    while (json_array_size(versions) > 1 &&
           (size_t)json_integer_value(json_array_get(json_array_get(versions, 1), 0)) <= service->settled)
        json_array_remove(versions, 0);
}

/* A node sees the versions in order, which makes the store sequentially consistent, and its own writes at
 * once. */
static json_t *serve_in_order(struct services *services, int index, const char *key, int32_t node,
                              const json_t *body, int64_t now_us)
{
    struct service *service = &services->at[index];
    bool stale = index != LIN_KV && text_is(body, "type", "read");

    while (service->settled < service->written_us.count &&
           (index == LIN_KV || service->written_us.at[service->settled] < now_us - STALE_US))
        service->settled++;
    if (!json_object_get(service->keys, key))
        json_object_set_new(service->keys, key, json_array());

    int64_t latest = (int64_t)service->written_us.count,
            oldest = stale ? most((int64_t)service->seen[node], (int64_t)service->settled) : latest;
    size_t version = (size_t)(oldest + random_below(&services->random, latest - oldest + 1));
    json_t *versions = json_object_get(service->keys, key), *written = NULL;
    json_t *reply = serve(value_at(versions, version), body, &written);

    if (written)
        store(service, versions, written, now_us);
    service->seen[node] = stale ? version : service->written_us.count;
    return reply;
}

static void gossip(struct services *services)
{
    const char *key;
    json_t *entry;

    for (int replica = 0; replica < LWW_REPLICAS; replica++) {
        json_object_foreach (services->recent[replica], key, entry)
            if (json_integer_value(json_array_get(entry, 0)) >=
                json_integer_value(json_array_get(json_object_get(services->gossiped, key), 0)))
                json_object_set(services->gossiped, key, entry);
        json_object_clear(services->recent[replica]);
    }
}

/* Any replica serves the request, from what it alone knows. So two may both grant a cas, and one update is
 * lost. */
static json_t *serve_at_a_replica(struct services *services, const char *key, const json_t *body,
                                  int64_t now_us)
{
    if (now_us >= services->next_gossip_us) {
        gossip(services);
        services->next_gossip_us = now_us + GOSSIP_US;
    }

    int64_t replica = random_below(&services->random, LWW_REPLICAS);
    json_t *entry = json_object_get(services->recent[replica], key), *written = NULL;
    json_t *reply =
        serve(json_array_get(entry ? entry : json_object_get(services->gossiped, key), 1), body, &written);

    if (written)
        json_object_set_new(services->recent[replica], key,
                            json_pack("[IO]", now_us + (json_int_t)replica * SKEW_US, written));
    return reply;
}

bool services_include(const char *name)
{
    return text_find(name, names) >= 0;
}

json_t *services_answer(struct services *services, const char *name, int32_t node, const json_t *body,
                        int64_t now_us)
{
    int index = text_find(name, names);

    if (index < 0)
        return NULL;
    if (index == LIN_TSO)
        return text_is(body, "type", "ts")
                   ? json_pack("{ss sI}", "type", "ts_ok", "ts", (json_int_t)services->timestamps++)
                   : error(NOT_SUPPORTED, "the only operation is ts");
    if (!json_object_get(body, "key"))
        return error(MALFORMED, "the key is missing");

    char *key = evidence_spell(json_object_get(body, "key"));
    json_t *reply = index == LWW_KV ? serve_at_a_replica(services, key, body, now_us)
                                    : serve_in_order(services, index, key, node, body, now_us);

    free(key);
    return reply;
}
