#include "history/check.h"
#include "base/os/watchdog.h"
#include "cli/run/time_limit.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/os/interrupt.h"
#include "cli/commands.h"
#include "cli/run/outputs.h"
#include "history/formats/files.h"
#include "views/check/isolation.h"
#include "views/check/verdict.h"
#include "views/page/page.h"
#include "views/terminal.h"

struct examiner {
    int model; /* a history_model, or HISTORY_MODELS and an isolation */
    int64_t timeout_us, memory_mib, deadline_us;
    const char *path, *initial;
    bool draws;
};

static bool must_stop(void *context)
{
    const struct examiner *examiner = context;

    if (progress_is_due())
        progress_show("checking %s: %s left", examiner->path,
                      show_duration(most(0, examiner->deadline_us - monotonic_us()) / SECOND * SECOND).text);
    return monotonic_us() > examiner->deadline_us || !interrupt_check(&(struct failure){0});
}

static json_t *examine(struct examiner *examiner, const struct history *history,
                       const struct history_doubts *doubts)
{
    watchdog_lift_limit(); /* the search looks at the clock itself, and is then undecided */

    struct history_result result =
        history_check(history, (enum history_model)examiner->model,
                      (struct history_budget){0, (size_t)examiner->memory_mib << 20, must_stop, examiner});
    json_t *json = verdict_describe(examiner->path, history, doubts, (enum history_model)examiner->model,
                                    &result, examiner->draws);

    history_result_free(&result);
    return json;
}

/* A cycle through real time is only as true as the order of the lines. */
static json_t *check_transactions(const struct history_file *file, enum isolation isolation,
                                  struct failure *failure)
{
    struct transactions history = {0};
    json_t *checked = NULL;

    if (transactions_read(&history, file, failure) &&
        (!history.has_only_ends || isolation != STRICT_SERIALIZABLE ||
         REFUSE(failure, "%s has no invocations, and so no order of real time; try --model serializable",
                file->name))) {
        struct anomaly anomaly = anomaly_find(&history, isolation);

        if (history.early_line && anomaly.name && strstr(anomaly.name, "realtime"))
            failure_set(
                failure, STATUS_BAD_INPUT,
                "%s:%d: by its time this began before an earlier line ended; events must stand in the order of real time",
                file->name, history.early_line);
        else
            checked = isolation_describe(file->name, &history, isolation, &anomaly);
        anomaly_free(&anomaly);
    }
    transactions_free(&history);
    return checked;
}

static json_t *check_file(struct examiner *examiner, struct failure *failure)
{
    struct history history = {0};
    struct history_doubts doubts;
    size_t size = 0;
    char *bytes = file_read(examiner->path, HISTORY_FILE_LIMIT, &size, failure);
    struct history_file file = {examiner->path, bytes, size, examiner->initial};
    bool of_transactions = examiner->model >= HISTORY_MODELS;
    bool read = bytes && !of_transactions && history_read(&history, &file, &doubts, failure);
    json_t *checked =
        bytes && of_transactions
            ? check_transactions(&file, (enum isolation)(examiner->model - HISTORY_MODELS), failure)
            : NULL;

    free(bytes);
    if (read)
        checked = examine(examiner, &history, &doubts);
    history_free(&history);
    return checked;
}

static bool choose_model(const struct arguments *arguments, struct examiner *examiner,
                         struct failure *failure)
{
    const char *names[HISTORY_MODELS + ISOLATIONS + 1] = {0};

    for (int i = 0; i < HISTORY_MODELS + ISOLATIONS; i++)
        names[i] = i < HISTORY_MODELS ? history_model_names[i] : isolation_names[i - HISTORY_MODELS];
    return option_choice(arguments, OPTION_MODEL, names, &examiner->model, failure) &&
           (examiner->model < HISTORY_MODELS || !examiner->initial ||
            REFUSE(failure, "--initial is not for transactions, whose keys all start as nil"));
}

/* A file that cannot be read does not keep the others from being checked. */
static int check_all(const struct arguments *arguments, struct examiner *examiner, json_t *results,
                     struct failure *failure)
{
    bool unreadable = false, violated = false, undecided = false;

    for (size_t i = 0; i < arguments->words.count; i++) {
        struct failure flaw;

        examiner->path = arguments->words.at[i];
        examiner->deadline_us = monotonic_us() + examiner->timeout_us;
        fflush(stdout);
        if (option_value(arguments, OPTION_TIMEOUT))
            time_limit_prepare("going through a history", examiner->timeout_us, false);

        json_t *checked = check_file(examiner, &flaw);

        watchdog_lift_limit();
        json_array_append_new(results, checked ? checked : verdict_describe_unread(examiner->path, &flaw));
        if (!interrupt_check(failure))
            return STATUS_FAILED;
        if (!checked)
            report_failure(&flaw);
        else if (option_value(arguments, OPTION_JSON))
            print_json(json_incref(checked));
        else
            verdict_print(checked);
        unreadable |= !checked;
        violated |= text_is(checked, "verdict", "violated");
        undecided |= text_is(checked, "verdict", "undecided");
    }
    return unreadable ? STATUS_BAD_INPUT : violated ? STATUS_VIOLATED : undecided ? STATUS_FAILED : STATUS_OK;
}

int command_check(const struct arguments *arguments, struct failure *failure)
{
    struct examiner examiner = {.timeout_us = 60 * SECOND,
                                .memory_mib = 2048,
                                .initial = option_value(arguments, OPTION_INITIAL),
                                .draws = option_value(arguments, OPTION_HTML)};
    struct outputs outputs = {0};
    json_t *results = json_array();
    bool ready = (arguments->words.count || REFUSE(failure, "name a history, or several")) &&
                 choose_model(arguments, &examiner, failure) &&
                 option_duration(arguments, OPTION_TIMEOUT, &examiner.timeout_us, failure) &&
                 option_integer(arguments, OPTION_MEMORY, 1, 1 << 24, &examiner.memory_mib, failure) &&
                 outputs_open(&outputs, arguments, failure);
    int status = ready ? check_all(arguments, &examiner, results, failure) : (int)failure->status;

    if (examiner.draws && !failure->status) {
        page_write_histories(results, outputs.html.file);
        status = outputs_commit(&outputs, failure) ? status : (int)failure->status;
    }
    json_decref(results);
    outputs_close(&outputs);
    return status;
}
