#include "views/check/isolation.h"

#include "engine/values/value_json.h"

static json_t *describe_culprit(const struct transactions *history, struct culprit culprit,
                                struct arena *arena)
{
    const struct transaction *transaction = &history->all.at[culprit.transaction];
    bool returned = transaction->outcome != HISTORY_UNKNOWN;

    return json_pack("{so so so* si so si so sb}", "process", text_to_json(transaction->process), "text",
                     text_to_json(transaction_describe(history, transaction, arena)), "reason",
                     culprit.reason ? text_to_json(culprit.reason) : NULL, "line", transaction->invoked.line,
                     "end_line", returned ? json_integer(transaction->completed.line) : json_null(),
                     "invoked", transaction->invoked.event, "returned",
                     returned ? json_integer(transaction->completed.event) : json_null(), "witness", true);
}

static bool has_commit(const struct transactions *history)
{
    for (size_t i = 0; i < history->all.count; i++)
        if (history->all.at[i].outcome == HISTORY_OK)
            return true;
    return false;
}

json_t *isolation_describe(const char *path, const struct transactions *history, enum isolation isolation,
                           struct anomaly *anomaly)
{
    json_t *witness = json_array();
    bool holds = !anomaly->name && has_commit(history);
    const char *detail = anomaly->name ? arena_format(&anomaly->arena, "not %s: %s",
                                                      isolation_names[isolation], anomaly->explanation)
                         : holds       ? anomaly->explanation
                                       : "undecided: no transaction is ok, so there was nothing to check";

    for (size_t i = 0; i < anomaly->witness.count; i++)
        json_array_append_new(witness, describe_culprit(history, anomaly->witness.at[i], &anomaly->arena));
    return json_pack("{si so ss ss ss? so sI sO so sb s[]}", "format", 1, "file", text_to_json(path), "model",
                     isolation_names[isolation], "verdict",
                     anomaly->name ? "violated"
                     : holds       ? "holds"
                                   : "undecided",
                     "anomaly", anomaly->name, "detail", text_to_json(detail), "operations",
                     (json_int_t)history->all.count, "witness", witness, "timeline", witness, "ok", holds,
                     "notes");
}
