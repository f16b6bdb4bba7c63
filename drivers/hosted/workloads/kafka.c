/* Logs in the manner of Kafka. Offsets may be sparse, so a poll has skipped one only if some other answer,
 * perhaps a much later one, shows a message there. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "drivers/hosted/workloads/workloads.h"

enum { KEYS_PER_POLL = 2, NO_OFFSET = -1, NO_MESSAGE = -1 };

struct sent {
    int64_t key, offset; /* or NO_OFFSET */
    enum history_type outcome;
    bool polled;
};

/* A stretch of a log, both ends included, in which an answer says that there is nothing to read. */
struct gap {
    int64_t key, first, last, asked_us;
    int32_t node;
    bool by_poll; /* or else by a committed offset */
};

struct log {
    json_t *messages;  /* by offset */
    json_t *last_sent; /* the offset, by client */
    int64_t *polled;   /* per node: the last offset that its clients have read, or NO_OFFSET */
    int64_t committed; /* the highest that any client asked for, or NO_OFFSET */
    int64_t newest;    /* the acknowledged message with the highest offset, or NO_MESSAGE */
};

struct logs {
    VECTOR(struct log) by_key;
    VECTOR(struct sent) sent; /* a message is its index here */
    VECTOR(struct gap) gaps;
};

static struct log *log_of(struct evidence *evidence, int64_t key)
{
    while ((int64_t)evidence->logs->by_key.count <= key) {
        struct log log = {json_object(), json_object(), allocate((size_t)evidence->nodes, sizeof(int64_t)),
                          NO_OFFSET, NO_MESSAGE};

        for (int32_t node = 0; node < evidence->nodes; node++)
            log.polled[node] = NO_OFFSET;
        PUSH(evidence->logs->by_key, log);
    }
    return &evidence->logs->by_key.at[key];
}

static struct shown decimal(int64_t number)
{
    struct shown shown;

    snprintf(shown.text, sizeof shown.text, "%" PRId64, number);
    return shown;
}

static json_t *ask_send(struct evidence *evidence)
{
    int64_t key = evidence_draw_key(evidence, true).key;

    PUSH(evidence->logs->sent, (struct sent){key, NO_OFFSET, HISTORY_UNKNOWN});
    return json_pack("{ss ss sI}", "type", "send", "key", decimal(key).text, "msg",
                     (json_int_t)evidence->logs->sent.count - 1);
}

static json_t *ask_poll(struct evidence *evidence, const struct request *request)
{
    json_t *offsets = json_object();

    for (int i = 0; i < KEYS_PER_POLL; i++) {
        int64_t key = evidence_draw_key(evidence, false).key;

        json_object_set_new(offsets, decimal(key).text,
                            json_integer(log_of(evidence, key)->polled[request->node] + 1));
    }
    return json_pack("{ss so}", "type", "poll", "offsets", offsets);
}

/* The newest message of a log, if no poll has returned it. */
static const struct sent *unseen_end(const struct logs *logs, size_t key)
{
    int64_t newest = logs->by_key.at[key].newest;

    return newest == NO_MESSAGE || logs->sent.at[newest].polled ? NULL : &logs->sent.at[newest];
}

static char *describe_unseen(const struct evidence *evidence)
{
    const struct logs *logs = evidence->logs;

    for (size_t key = 0; logs && key < logs->by_key.count; key++) {
        const struct sent *end = unseen_end(logs, key);

        if (end)
            return format_text("no poll returns message %" PRId64
                               " in the end, which was acknowledged at offset %" PRId64 " of log %zu",
                               logs->by_key.at[key].newest, end->offset, key);
    }
    return NULL;
}

static json_t *ask_final_poll(const struct evidence *evidence)
{
    json_t *offsets = json_object();

    for (size_t key = 0; key < evidence->logs->by_key.count; key++) {
        const struct sent *end = unseen_end(evidence->logs, key);

        if (end)
            json_object_set_new(offsets, decimal(end->key).text, json_integer(end->offset));
    }
    return json_pack("{ss so}", "type", "poll", "offsets", offsets);
}

static json_t *ask_kafka(struct evidence *evidence, const struct request *request)
{
    if (!evidence->logs)
        evidence->logs = allocate(1, sizeof *evidence->logs);
    if (request->final)
        return ask_final_poll(evidence);

    int64_t kind = random_below(&evidence->random, 10), key = evidence_draw_key(evidence, false).key;
    struct log *log = log_of(evidence, key);

    if (kind == 0)
        return json_pack("{ss s[s]}", "type", "list_committed_offsets", "keys", decimal(key).text);
    if (kind == 1 && log->polled[request->node] != NO_OFFSET) {
        log->committed = most(log->committed, log->polled[request->node]);
        return json_pack("{ss s{sI}}", "type", "commit_offsets", "offsets", decimal(key).text,
                         (json_int_t)log->polled[request->node]);
    }
    return kind < 6 ? ask_poll(evidence, request) : ask_send(evidence);
}

static bool read_offset(struct evidence *evidence, const struct request *request, const json_t *json,
                        int64_t *offset)
{
    bool valid = read_whole_number(json, offset) && *offset >= 0 && *offset < INT64_MAX;

    if (!valid)
        evidence_blame_value(evidence, request, json, "where an offset belongs, a whole number from 0");
    return valid;
}

static void place(struct evidence *evidence, const struct request *request, int64_t message, int64_t offset)
{
    struct sent *sent = &evidence->logs->sent.at[message];
    json_t *messages = log_of(evidence, sent->key)->messages,
           *other = json_object_get(messages, decimal(offset).text);

    if (other && json_integer_value(other) != message)
        evidence_blame(evidence,
                       "offset %" PRId64 " of log %" PRId64 " holds two messages: n%d has %" PRId64
                       " there at %s, and before it was %" PRId64,
                       offset, sent->key, request->node, message, show_duration(request->sent_us).text,
                       (int64_t)json_integer_value(other));
    if (sent->offset != NO_OFFSET && sent->offset != offset)
        evidence_blame(evidence,
                       "message %" PRId64 " is in log %" PRId64 " twice: n%d has it at offset %" PRId64
                       ", and before it was at %" PRId64,
                       message, sent->key, request->node, offset, sent->offset);
    sent->offset = offset;
    json_object_set_new(messages, decimal(offset).text, json_integer(message));
}

static void learn_send(struct evidence *evidence, const struct request *request, enum history_type outcome,
                       const json_t *json)
{
    int64_t message = integer_at(request->body, "msg"), offset;
    struct sent *sent = &evidence->logs->sent.at[message];
    struct log *log = log_of(evidence, sent->key);
    const json_t *last = json_object_get(log->last_sent, decimal(request->client).text);

    sent->outcome = outcome;
    if (outcome == HISTORY_FAIL && sent->polled)
        evidence_blame(evidence, "n%d refused message %" PRId64 ", which a poll had returned", request->node,
                       message);
    if (outcome != HISTORY_OK || !read_offset(evidence, request, json, &offset))
        return;
    place(evidence, request, message, offset);
    if (last && offset <= json_integer_value(last))
        evidence_blame_value(evidence, request, json,
                             "an offset below that of the same client's last send to this log");
    json_object_set_new(log->last_sent, decimal(request->client).text, json_integer(offset));
    if (log->newest == NO_MESSAGE || offset > evidence->logs->sent.at[log->newest].offset)
        log->newest = message;
}

static void note_gap(struct evidence *evidence, const struct request *request, int64_t key, int64_t first,
                     int64_t last)
{
    if (first <= last)
        PUSH(evidence->logs->gaps, (struct gap){key, first, last, request->sent_us, request->node,
                                                text_is(request->body, "type", "poll")});
}

static bool was_sent(const struct logs *logs, int64_t key, const json_t *json, int64_t *message)
{
    return read_whole_number(json, message) && *message >= 0 && *message < (int64_t)logs->sent.count &&
           logs->sent.at[*message].key == key && logs->sent.at[*message].outcome != HISTORY_FAIL;
}

static void learn_entries(struct evidence *evidence, const struct request *request, int64_t key, int64_t next,
                          const json_t *entries)
{
    int64_t offset = 0, message = 0;
    size_t i;
    json_t *entry;

    if (entries && !json_is_null(entries) && !json_is_array(entries))
        evidence_blame_value(evidence, request, entries, "where a list of [offset, message] belongs");
    json_array_foreach (entries, i, entry) {
        if (json_array_size(entry) != 2)
            evidence_blame_value(evidence, request, entry, "where [offset, message] belongs");
        else if (!was_sent(evidence->logs, key, json_array_get(entry, 1), &message))
            evidence_blame_value(evidence, request, entry, "a message that this log never accepted");
        else if (read_offset(evidence, request, json_array_get(entry, 0), &offset) && offset < next)
            evidence_blame_value(evidence, request, entry,
                                 i ? "whose offset does not rise"
                                   : "which lies before the offset that was asked for");
        if (evidence->flaw)
            return;
        place(evidence, request, message, offset);
        note_gap(evidence, request, key, next, offset - 1);
        evidence->logs->sent.at[message].polled = true;
        log_of(evidence, key)->polled[request->node] = offset;
        next = offset + 1;
    }
}

static void learn_poll(struct evidence *evidence, const struct request *request, const json_t *messages)
{
    const char *key;
    json_t *from, *entries, *offsets = json_object_get(request->body, "offsets");

    if (!json_is_object(messages))
        evidence_blame_value(evidence, request, messages,
                             "where msgs belongs, an object with a list for each log");
    json_object_foreach ((json_t *)messages, key, entries)
        if (json_array_size(entries) && !json_object_get(offsets, key))
            evidence_blame_value(evidence, request, entries, "from a log that was not asked for");
    json_object_foreach (offsets, key, from)
        learn_entries(evidence, request, strtoll(key, NULL, 10), json_integer_value(from),
                      json_object_get(messages, key));
}

/* The node's clients go on from there, as a consumer does that has just been given this log. */
static void learn_committed(struct evidence *evidence, const struct request *request, const json_t *offsets)
{
    const char *name = text_of(json_array_get(json_object_get(request->body, "keys"), 0));
    int64_t key = strtoll(name, NULL, 10), offset = 0;
    struct log *log = log_of(evidence, key);

    if (!json_is_object(offsets))
        evidence_blame_value(evidence, request, offsets, "where offsets belongs, an object");
    else if (json_object_get(offsets, name) && !read_whole_number(json_object_get(offsets, name), &offset))
        evidence_blame_value(evidence, request, offsets, "whose offset is no whole number");
    log->polled[request->node] = most(offset, 0) - 1;
    note_gap(evidence, request, key, log->committed + 1, log->polled[request->node]);
}

static void learn_kafka(struct evidence *evidence, const struct request *request, enum history_type outcome,
                        const json_t *reply)
{
    if (text_is(request->body, "type", "send"))
        learn_send(evidence, request, outcome, json_object_get(reply, "offset"));
    else if (outcome == HISTORY_OK && text_is(request->body, "type", "poll"))
        learn_poll(evidence, request, json_object_get(reply, "msgs"));
    else if (outcome == HISTORY_OK && text_is(request->body, "type", "list_committed_offsets"))
        learn_committed(evidence, request, json_object_get(reply, "offsets"));
}

static bool check_gap(struct asynet_run *run, const struct logs *logs, const struct gap *gap)
{
    const char *name;
    json_t *message;

    json_object_foreach (logs->by_key.at[gap->key].messages, name, message) {
        int64_t offset = strtoll(name, NULL, 10);

        if (offset < gap->first || offset > gap->last)
            continue;
        asynet_violated(run,
                        "n%d answered the %s at %s with %s offset %s of log %" PRId64
                        ", which holds message %" PRId64 "%s",
                        gap->node, gap->by_poll ? "poll" : "list_committed_offsets",
                        show_duration(gap->asked_us).text,
                        gap->by_poll ? "messages that skip" : "an offset beyond", name, gap->key,
                        (int64_t)json_integer_value(message), gap->by_poll ? "" : " and was never committed");
        return false;
    }
    return true;
}

static void check_kafka(struct asynet_run *run, const struct evidence *evidence)
{
    const struct logs *logs = evidence->logs;
    int64_t polled = 0, unpolled = 0;

    if (!logs)
        return;
    for (size_t i = 0; i < logs->gaps.count; i++)
        if (!check_gap(run, logs, &logs->gaps.at[i]))
            return;
    for (size_t i = 0; i < logs->sent.count; i++) {
        polled += logs->sent.at[i].polled;
        unpolled += logs->sent.at[i].outcome == HISTORY_OK && !logs->sent.at[i].polled;
    }
    if (!polled)
        asynet_undecided(run, "no poll returned any message, with %s acknowledged",
                         show_number(unpolled).text);
    else
        asynet_holds(
            run, "polls returned %s, each at one offset, and skipped none; acknowledged but not polled: %s",
            show_count(polled, "message").text, show_number(unpolled).text);
}

static void free_logs(struct evidence *evidence)
{
    struct logs *logs = evidence->logs;

    if (!logs)
        return;
    for (size_t key = 0; key < logs->by_key.count; key++) {
        json_decref(logs->by_key.at[key].messages);
        json_decref(logs->by_key.at[key].last_sent);
        free(logs->by_key.at[key].polled);
    }
    free(logs->by_key.at);
    free(logs->sent.at);
    free(logs->gaps.at);
    free(logs);
}

const struct workload kafka_workload = {
    "kafka",
    "kafka",
    "each message has one offset, no poll skips any, and in the end polls reach the last",
    .ask = ask_kafka,
    .learn = learn_kafka,
    .describe_unseen = describe_unseen,
    .check = check_kafka,
    .free = free_logs};
