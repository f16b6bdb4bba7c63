#include "drivers/hosted/services.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"

enum { LIN_KV };
enum { NOT_SUPPORTED = 10, MALFORMED = 12, NO_SUCH_KEY = 20, PRECONDITION_FAILED = 22 };
enum { STALE_US = 500000 }; /* how long the weaker services may hide a write from another node */

static const char *const names[SERVICES + 1] = {"lin-kv", "seq-kv", "lww-kv", NULL};

void services_init(struct services *services, int32_t nodes, uint64_t seed)
{
    *services = (struct services){.random = {seed}};
    for (int i = 0; i < SERVICES; i++)
        services->at[i] = (struct service){json_object(), .seen = allocate((size_t)nodes, sizeof(size_t))};
}

void services_free(struct services *services)
{
    for (int i = 0; i < SERVICES; i++) {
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

static json_t *store(struct service *service, json_t *versions, json_t *value, const char *reply,
                     int64_t now_us)
{
    if (!value)
        return error(MALFORMED, "the value is missing");
    PUSH(service->written_us, now_us);
    json_array_append_new(versions, json_pack("[IO]", (json_int_t)service->written_us.count, value));
    while (json_array_size(versions) > 1 &&
           (size_t)json_integer_value(json_array_get(json_array_get(versions, 1), 0)) <= service->settled)
        json_array_remove(versions, 0);
    return json_pack("{ss}", "type", reply);
}

/* A node sees the versions in order, which makes the store sequentially consistent, and its own writes at
 * once. */
static json_t *serve(struct service *service, json_t *versions, const json_t *body, size_t version,
                     int64_t now_us)
{
    json_t *value = value_at(versions, version);

    if (text_is(body, "type", "write"))
        return store(service, versions, json_object_get(body, "value"), "write_ok", now_us);
    if (!TEXT_IS_ANY(text_at(body, "type"), "read", "cas"))
        return error(NOT_SUPPORTED, "the operations are read, write and cas");
    if (!value && !(text_is(body, "type", "cas") && flag_at(body, "create_if_not_exists")))
        return error(NO_SUCH_KEY, "the key does not exist");
    if (text_is(body, "type", "read"))
        return json_pack("{ss sO}", "type", "read_ok", "value", value);
    if (value && !json_equal(value, json_object_get(body, "from")))
        return error(PRECONDITION_FAILED, "the key has another value");
    return store(service, versions, json_object_get(body, "to"), "cas_ok", now_us);
}

json_t *services_answer(struct services *services, const char *name, int32_t node, const json_t *body,
                        int64_t now_us)
{
    int index = text_find(name, names);
    char *key =
        index < 0 ? NULL
                  : json_dumps(json_object_get(body, "key"), JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS);

    if (!key)
        return index < 0 ? NULL : error(MALFORMED, "the key is missing");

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
    json_t *reply = serve(service, json_object_get(service->keys, key), body, version, now_us);

    service->seen[node] = stale ? version : service->written_us.count;
    free(key);
    return reply;
}
