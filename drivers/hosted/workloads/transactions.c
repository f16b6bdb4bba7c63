/* Transactions over registers or over lists, which history/transactions/ judges. */
#include <stdlib.h>

#include "base/json.h"
#include "base/units.h"
#include "drivers/hosted/workloads/workloads.h"
#include "history/formats/values.h"

static void record(struct evidence *evidence, const struct request *request, enum history_type type,
                   const json_t *steps)
{
    struct arena arena = {0};
    struct failure failure;
    struct shown process = request_process(request);
    struct transaction_event event = {type, process.text, steps ? value_from_json(steps, &arena) : NULL,
                                      .time_us = evidence->now_us};

    if (!transactions_add(&evidence->transactions, &event, &failure))
        evidence_blame_value(evidence, request, steps, arena_format(&arena, "but %s", failure.text));
    arena_free(&arena);
}

static json_t *ask_transaction(struct evidence *evidence, const struct request *request, const char *write)
{
    json_t *steps = json_array();

    for (int64_t left = 1 + random_below(&evidence->random, evidence->keys.longest_transaction); left;
         left--) {
        bool reads = evidence_wants_read(evidence, request);
        struct key_in_use drawn = evidence_draw_key(evidence, !reads);

        json_array_append_new(steps, json_pack("[sIo]", reads ? "r" : write, (json_int_t)drawn.key,
                                               reads ? json_null() : json_integer(drawn.writes)));
    }
    record(evidence, request, HISTORY_INVOKE, steps);
    return json_pack("{ss so}", "type", "txn", "txn", steps);
}

static json_t *ask_registers(struct evidence *evidence, const struct request *request)
{
    evidence->transactions.datatype = DATATYPE_REGISTERS;
    return ask_transaction(evidence, request, "w");
}

static json_t *ask_lists(struct evidence *evidence, const struct request *request)
{
    evidence->transactions.datatype = DATATYPE_LISTS;
    return ask_transaction(evidence, request, "append");
}

static void learn_transaction(struct evidence *evidence, const struct request *request,
                              enum history_type outcome, const json_t *reply)
{
    record(evidence, request, outcome, json_object_get(reply, "txn"));
}

static const char *classify_transaction(const json_t *body)
{
    size_t i;
    json_t *step;

    json_array_foreach (json_object_get(body, "txn"), i, step)
        if (strcmp(text_of(json_array_get(step, 0)), "r") != 0)
            return "txn that writes";
    return "txn that only reads";
}

static void check_isolation(struct asynet_run *run, const struct evidence *evidence)
{
    const struct transactions *history = &evidence->transactions;
    struct anomaly anomaly = anomaly_find(history, evidence->isolation);

    if (anomaly.name)
        asynet_violated(run, "not %s: %s", isolation_names[evidence->isolation], anomaly.explanation);
    else
        asynet_holds(run, "%s", anomaly.explanation);
    for (size_t i = 0; i < anomaly.witness.count; i++) {
        const struct transaction *transaction = &history->all.at[anomaly.witness.at[i].transaction];

        asynet_say(run, "%10s  %s", show_duration(transaction->invoked.time_us).text,
                   transaction_describe(history, transaction, &anomaly.arena));
        if (anomaly.witness.at[i].reason)
            asynet_say(run, "%10s    %s", "", anomaly.witness.at[i].reason);
    }
    anomaly_free(&anomaly);
}

#define ISOLATED "the transactions show no anomaly that their consistency model forbids"

const struct workload txn_rw_register_workload = {"txn-rw-register",
                                                  "isolation",
                                                  ISOLATED,
                                                  .has_transactions = true,
                                                  .ask = ask_registers,
                                                  .learn = learn_transaction,
                                                  .classify = classify_transaction,
                                                  .check = check_isolation};
const struct workload txn_list_append_workload = {"txn-list-append",
                                                  "isolation",
                                                  ISOLATED,
                                                  .has_transactions = true,
                                                  .ask = ask_lists,
                                                  .learn = learn_transaction,
                                                  .classify = classify_transaction,
                                                  .check = check_isolation};
