/* A key-value store that must be linearizable. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "drivers/hosted/workloads/workloads.h"
#include "engine/run/run.h"
#include "history/check.h"

enum { OPERATIONS_PER_KEYS = 200, SEARCH_WORK = 2000000000, SEARCH_BYTES = 1 << 30, WITNESSES_SHOWN = 12 };

static void record(struct evidence *evidence, const struct request *request, const json_t *body,
                   enum history_type type, const json_t *read)
{
    bool swaps = text_is(body, "type", "cas"), reads = text_is(body, "type", "read");
    char *texts[] = {format_text("%s", request_process(request).text),
                     evidence_spell(json_object_get(body, "key")),
                     reads && (!read || json_is_null(read))
                         ? NULL
                         : evidence_spell(reads ? read : json_object_get(body, swaps ? "to" : "value")),
                     swaps ? evidence_spell(json_object_get(body, "from")) : NULL};

    history_add(&evidence->history,
                &(struct history_event){type,
                                        swaps   ? HISTORY_CAS
                                        : reads ? HISTORY_READ
                                                : HISTORY_WRITE,
                                        texts[0], texts[1], texts[2], texts[3], true, evidence->now_us},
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

static void check_linearizable(struct asynet_run *run, const struct evidence *evidence)
{
    const struct history *history = &evidence->history;
    struct history_result result =
        history_check(history, HISTORY_LINEARIZABLE, (struct history_budget){SEARCH_WORK, SEARCH_BYTES});

    if (result.verdict != HISTORY_HOLDS)
        (result.verdict == HISTORY_VIOLATED ? asynet_violated : asynet_undecided)(run, "%s",
                                                                                  result.explanation);
    for (size_t i = 0; i < result.witness.count && i < WITNESSES_SHOWN; i++) {
        const struct history_operation *operation = &history->operations.at[result.witness.at[i]];

        if (!i)
            asynet_say(run, "These operations cannot be put in any order:");
        asynet_say(run, "%10s  %s", show_duration(operation->invoked.time_us).text,
                   history_describe(history, operation, &run->scratch));
    }
    history_result_free(&result);
}

const struct workload lin_kv_workload = {
    "lin-kv",
    "linearizable",
    "one order of all operations explains every answer, and agrees with real time",
    .clients_per_node = 2,
    .ask = ask_kv,
    .learn = learn_kv,
    .check = check_linearizable};
