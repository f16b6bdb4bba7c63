#include "drivers/hosted/workloads.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"

enum { NO_SUCH_KEY = 20, OPERATIONS_PER_KEYS = 200 };

void evidence_blame(struct evidence *evidence, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!evidence->flaw)
        evidence->flaw = format_text_list(format, arguments);
    va_end(arguments);
}

void evidence_free(struct evidence *evidence)
{
    for (int32_t node = 0; evidence->shortage && node < evidence->nodes; node++)
        free(evidence->shortage[node]);
    free(evidence->shortage);
    free(evidence->flaw);
    free(evidence->elements.at);
    json_decref(evidence->ids);
    history_free(&evidence->history);
}

/* For the caller to free. */
static char *spell(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS)
                 : format_text("nothing");
}

static void blame_value(struct evidence *evidence, const struct request *request, const json_t *value,
                        const char *why)
{
    char *text = spell(value);

    evidence_blame(evidence, "n%d answered the %s at %s with %.80s, %s", request->node,
                   text_at(request->body, "type"), show_duration(request->sent_us).text, text, why);
    free(text);
}

static json_t *ask_echo(struct evidence *evidence, const struct request *request)
{
    return json_pack("{ss so}", "type", "echo", "echo",
                     json_sprintf("Please echo %" PRId64, request->number));
}

static void learn_echo(struct evidence *evidence, const struct request *request, enum history_type outcome,
                       const json_t *reply)
{
    if (outcome == HISTORY_OK &&
        !json_equal(json_object_get(reply, "echo"), json_object_get(request->body, "echo")))
        blame_value(evidence, request, json_object_get(reply, "echo"), "which is not what it was sent");
}

static json_t *ask_id(struct evidence *evidence, const struct request *request)
{
    return json_pack("{ss}", "type", "generate");
}

static void learn_id(struct evidence *evidence, const struct request *request, enum history_type outcome,
                     const json_t *reply)
{
    const json_t *id = json_object_get(reply, "id");
    char *key = spell(id),
         *why = format_text("which n%d had given out already", (int)integer_at(evidence->ids, key));

    if (outcome == HISTORY_OK && (!id || json_object_get(evidence->ids, key)))
        blame_value(evidence, request, id, id ? why : "where an id belongs");
    else if (outcome == HISTORY_OK)
        json_object_set_new(evidence->ids = evidence->ids ? evidence->ids : json_object(), key,
                            json_integer(request->node));
    free(key);
    free(why);
}

static bool reads_now(struct evidence *evidence, const struct request *request)
{
    return request->final || random_chance(&evidence->random, 0.5);
}

static json_t *ask_set(struct evidence *evidence, const struct request *request, const char *type,
                       const char *member)
{
    if (reads_now(evidence, request))
        return json_pack("{ss}", "type", "read");
    PUSH(evidence->elements,
         (struct element){HISTORY_UNKNOWN, request->node, request->sent_us, request->sent_us, -1});
    return json_pack("{ss sI}", "type", type, member, (json_int_t)evidence->elements.count - 1);
}

static void set_shortage(struct evidence *evidence, const struct request *request, char *shortage)
{
    free(evidence->shortage[request->node]);
    evidence->shortage[request->node] = shortage;
}

static void learn_members(struct evidence *evidence, const struct request *request, const json_t *members)
{
    const struct element *first_lost = NULL;
    int64_t lost = 0;
    size_t i;
    json_t *member;

    if (!json_is_array(members))
        blame_value(evidence, request, members, "where a list belongs");
    json_array_foreach (members, i, member) {
        uint64_t value = (uint64_t)json_number_value(member);

        if (!json_is_number(member) || json_number_value(member) < 0 || value >= evidence->elements.count ||
            evidence->elements.at[value].outcome == HISTORY_FAIL)
            blame_value(evidence, request, member, "which was never added");
        else
            evidence->elements.at[value].seen_by = request->number;
    }
    for (i = 0; i < evidence->elements.count; i++) {
        struct element *element = &evidence->elements.at[i];

        if (element->seen_by == request->number)
            continue;
        element->absent_us = most(element->absent_us, request->sent_us);
        if (element->outcome == HISTORY_OK && !lost++)
            first_lost = element;
    }
    if (request->final)
        set_shortage(evidence, request,
                     !first_lost
                         ? NULL
                         : format_text("n%d lacks %s in the end, such as %d, which n%d acknowledged at %s",
                                       request->node, show_count(lost, "value").text,
                                       (int)(first_lost - evidence->elements.at), first_lost->node,
                                       show_duration(first_lost->sent_us).text));
}

static void learn_set(struct evidence *evidence, const struct request *request, enum history_type outcome,
                      const json_t *members, const char *member)
{
    if (!text_is(request->body, "type", "read"))
        evidence->elements.at[integer_at(request->body, member)].outcome = outcome;
    else if (outcome == HISTORY_OK)
        learn_members(evidence, request, members);
}

static json_t *ask_broadcast(struct evidence *evidence, const struct request *request)
{
    return ask_set(evidence, request, "broadcast", "message");
}

static void learn_broadcast(struct evidence *evidence, const struct request *request,
                            enum history_type outcome, const json_t *reply)
{
    learn_set(evidence, request, outcome, json_object_get(reply, "messages"), "message");
}

static json_t *ask_g_set(struct evidence *evidence, const struct request *request)
{
    return ask_set(evidence, request, "add", "element");
}

static void learn_g_set(struct evidence *evidence, const struct request *request, enum history_type outcome,
                        const json_t *reply)
{
    learn_set(evidence, request, outcome, json_object_get(reply, "value"), "element");
}

static json_t *ask_counter(struct evidence *evidence, const struct request *request)
{
    if (reads_now(evidence, request))
        return json_pack("{ss}", "type", "read");

    int64_t delta = random_below(&evidence->random, 5);

    evidence->possible_sum += delta;
    return json_pack("{ss sI}", "type", "add", "delta", (json_int_t)delta);
}

static void learn_counter(struct evidence *evidence, const struct request *request, enum history_type outcome,
                          const json_t *reply)
{
    const json_t *value = json_object_get(reply, "value");
    int64_t delta = integer_at(request->body, "delta");

    evidence->certain_sum += outcome == HISTORY_OK ? delta : 0;
    evidence->possible_sum -= outcome == HISTORY_FAIL ? delta : 0;
    if (outcome != HISTORY_OK || !text_is(request->body, "type", "read"))
        return;
    if (!json_is_number(value) || json_number_value(value) > (double)evidence->possible_sum)
        blame_value(evidence, request, value,
                    json_is_number(value) ? "more than was ever added" : "where a number belongs");
    else if (request->final)
        set_shortage(evidence, request,
                     json_number_value(value) >= (double)evidence->certain_sum
                         ? NULL
                         : format_text("n%d counts %.0f in the end, but the acknowledged adds make %" PRId64,
                                       request->node, json_number_value(value), evidence->certain_sum));
}

static void record(struct evidence *evidence, const struct request *request, const json_t *body,
                   enum history_type type, const json_t *read)
{
    bool swaps = text_is(body, "type", "cas"), reads = text_is(body, "type", "read");
    char *texts[] = {format_text("c%d at n%d", request->client, request->node),
                     spell(json_object_get(body, "key")),
                     reads && (!read || json_is_null(read))
                         ? NULL
                         : spell(reads ? read : json_object_get(body, swaps ? "to" : "value")),
                     swaps ? spell(json_object_get(body, "from")) : NULL};

    history_add(&evidence->history,
                &(struct history_event){type,
                                        swaps   ? HISTORY_CAS
                                        : reads ? HISTORY_READ
                                                : HISTORY_WRITE,
                                        texts[0], texts[1], texts[2], texts[3], type == HISTORY_INVOKE,
                                        request->sent_us},
                &(struct failure){0});
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

/* Values are unique, so a stale read names the write that it saw. Keys are retired, to keep the search short.
 */
static json_t *ask_kv(struct evidence *evidence, const struct request *request)
{
    json_int_t slot = random_below(&evidence->random, 2),
               key = request->number / OPERATIONS_PER_KEYS * 2 + slot, latest = evidence->latest_values[slot];
    int64_t kind = random_below(&evidence->random, 4);
    json_t *body = kind < 2    ? json_pack("{ss sI}", "type", "read", "key", key)
                   : kind == 2 ? json_pack("{ss sI sI}", "type", "write", "key", key, "value",
                                           (json_int_t)request->number)
                               : json_pack("{ss sI sI sI}", "type", "cas", "key", key, "from", latest, "to",
                                           (json_int_t)request->number);

    if (kind >= 2)
        evidence->latest_values[slot] = request->number;
    record(evidence, request, body, HISTORY_INVOKE, NULL);
    return body;
}

static void learn_kv(struct evidence *evidence, const struct request *request, enum history_type outcome,
                     const json_t *reply)
{
    bool found_nothing = outcome == HISTORY_FAIL && text_is(request->body, "type", "read") &&
                         integer_at(reply, "code") == NO_SUCH_KEY;

    record(evidence, request, request->body, found_nothing ? HISTORY_OK : outcome,
           json_object_get(reply, "value"));
}

static const struct asynet_record tree_record =
    ASYNET_RECORD(struct output, ASYNET_FIELD(struct output, parent, ASYNET_PORT));
static const struct asynet_record election_record =
    ASYNET_RECORD(struct output, ASYNET_STATUS(struct output));
static const struct asynet_record section_record =
    ASYNET_RECORD(struct output, ASYNET_SECTION(struct output));
static const struct asynet_record decision_record =
    ASYNET_RECORD(struct output, ASYNET_DECISION(struct output));
static const struct asynet_record informed_record =
    ASYNET_RECORD(struct output, ASYNET_FIELD(struct output, informed, ASYNET_BOOL),
                  ASYNET_FIELD(struct output, payload, ASYNET_INT));

#define NOTHING_LOST "every acknowledged value reaches every node, and none comes from nowhere"

const struct workload workloads[] = {
    {"echo", "echo", "every reply repeats its request", .ask = ask_echo, .learn = learn_echo},
    {"unique-ids", "unique-ids", "no id is given out twice", .ask = ask_id, .learn = learn_id},
    {"broadcast", "broadcast", NOTHING_LOST, .gives_topology = true, .converges = true, .ask = ask_broadcast,
     .learn = learn_broadcast},
    {"g-set", "g-set", NOTHING_LOST, .converges = true, .ask = ask_g_set, .learn = learn_g_set},
    {"g-counter", "g-counter",
     "in the end every node counts every acknowledged add, and never more than was added", .converges = true,
     .ask = ask_counter, .learn = learn_counter},
    {"lin-kv", "linearizable", "one order of all operations explains every answer, and agrees with real time",
     .clients_per_node = 2, .ask = ask_kv, .learn = learn_kv},
    {"spanning-tree", .gives_topology = true, .problem = &asynet_spanning_tree_problem,
     .output = &tree_record},
    {"bfs-tree", .gives_topology = true, .problem = &asynet_bfs_tree_problem, .output = &tree_record},
    {"election", .gives_topology = true, .problem = &asynet_election_problem, .output = &election_record},
    {"mutual-exclusion", .gives_topology = true, .problem = &asynet_mutual_exclusion_problem,
     .output = &section_record},
    {"consensus", .gives_topology = true, .problem = &asynet_consensus_problem, .output = &decision_record},
    {"atomic-commit", .gives_topology = true, .problem = &asynet_atomic_commit_problem,
     .output = &decision_record},
    {"root-broadcast", .gives_topology = true, .problem = &asynet_broadcast_problem,
     .output = &informed_record},
    {0},
};
