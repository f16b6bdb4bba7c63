#include "cli/sweep/workers.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/os/interrupt.h"
#include "base/os/processes.h"
#include "base/os/watchdog.h"
#include "cli/run/configure.h"
#include "cli/run/drive.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "drivers/guard.h"
#include "engine/run/result.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

static bool wants_whole_results(const struct arguments *arguments)
{
    return wants_json(arguments) && !option_value(arguments, OPTION_SUMMARY);
}

static json_t *describe_variation(const struct grid *grid, int64_t run)
{
    json_t *values = json_object();

    for (size_t i = 0; i < grid->variables.count; i++)
        json_object_set_new(values, grid->variables.at[i].name, text_to_json(grid_value(grid, run, i)));
    return values;
}

static json_t *describe_failure(const struct grid *grid, int64_t run, const struct failure *failure)
{
    int64_t seed = 0;

    parse_integer(grid_seed(grid, run), 0, INT64_MAX, &seed, &(struct failure){0});
    return json_pack("{si sI sb si so so}", "format", RESULT_FORMAT, "seed", (json_int_t)seed, "ok", false,
                     "status", failure->status, "error", text_to_json(failure->text), "vary",
                     describe_variation(grid, run));
}

bool sweep_prepare_run(struct asynet_run *run, struct setup *setup, struct session *session,
                       const struct arguments *arguments, struct failure *failure)
{
    if (option_value(arguments, OPTION_LOGS))
        return REFUSE(
            failure,
            "the runs of a sweep would overwrite one another's --logs; repeat one with `asynet run`");
    if (wants_hosting(arguments))
        return configure_hosted(setup, session, arguments, failure) && drive_prepare(run, setup, failure);

    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);

    return algorithm && time_limit_begin(setup, algorithm, arguments, failure) &&
           configure_run(setup, algorithm, arguments, failure) && drive_prepare(run, setup, failure);
}

static bool drive_to_verdicts(struct asynet_run *run, struct session *session)
{
    time_limit_follow(run);
    run->skips_report = true;
    if (session->command ? session_run(session, run) : drive(run)) {
        watchdog_enter("checking the run", false);
        run_conclude(run);
    }
    return !run->failed;
}

/* A line with the summary or the failure, and after a summary, if that is wanted, one with the whole result.
 */
static void perform_run(const struct variation *variation, int64_t number, FILE *file)
{
    const struct grid *grid = &variation->grid;
    struct arena arena = {0};
    struct arguments arguments = variation_arguments(variation, number, &arena);
    struct failure failure = {0};
    struct session session = {0};
    struct setup setup = {0};
    struct asynet_run run = {0};
    bool whole = wants_whole_results(variation->arguments);
    bool ready = sweep_prepare_run(&run, &setup, &session, &arguments, &failure);
    json_t *varied = json_pack("{so}", "vary", describe_variation(grid, number));

    if (ready && whole)
        world_measure_delays(&run.world);
    ready = ready && drive_to_verdicts(&run, &session);
    watchdog_lift_limit();
    if (ready) {
        for (int line = 0; line <= whole; line++)
            result_write(&run, varied, !line, file);
    } else {
        json_write_new(describe_failure(grid, number, &failure), "", 0, file);
        putc('\n', file);
    }
    fflush(file);
    json_decref(varied);
    session_free(&session);
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    arena_free(&arena);
}

/* In a worker: where its parent finds why the watchdog ended it. */
static struct failure *last_words;

static void leave_last_words(const struct failure *failure)
{
    *last_words = *failure;
}

static bool start_worker(struct sweep_workers *workers, int64_t first_run, struct failure *failure)
{
    struct worker *worker = &workers->at[first_run % workers->count];
    int ends[2];

    if (pipe(ends) < 0)
        return FAIL(failure, "cannot make a pipe: %s", strerror(errno));
    worker->pipe = ends[0];
    if (!(worker->process = process_fork(failure))) {
        FILE *file = fdopen(ends[1], "w");

        guard_resume();
        last_words = &workers->last_words[first_run % workers->count];
        *last_words = (struct failure){0};
        watchdog_start(NULL, leave_last_words);
        for (int64_t run = first_run; run < workers->variation->grid.count; run += workers->count)
            perform_run(workers->variation, run, file);
        _exit(0);
    }
    close(ends[1]);
    return worker->process > 0;
}

bool sweep_workers_start(struct sweep_workers *workers, const struct variation *variation, int64_t count,
                         struct failure *failure)
{
    *workers = (struct sweep_workers){variation, count, allocate((size_t)count, sizeof *workers->at),
                                      shared_allocate((size_t)most(count, 1) * sizeof *workers->last_words)};
    for (int64_t run = 0; run < count; run++)
        if (!start_worker(workers, run, failure))
            return false;
    return true;
}

/* NULL if the worker has died, or after an interruption. */
static const char *await_line(const struct sweep_workers *workers, int64_t run, struct failure *failure)
{
    struct worker *worker = &workers->at[run % workers->count];
    const char *line = NULL;

    while (interrupt_check(failure) && !(line = lines_next(&worker->lines))) {
        if (progress_is_due())
            progress_show("%s of %s", show_number(run).text,
                          show_count(workers->variation->grid.count, "run").text);
        if (poll(&(struct pollfd){worker->pipe, POLLIN}, 1, 100) > 0 &&
            !lines_fill(&worker->lines, worker->pipe))
            break;
    }
    return line;
}

/* A run that takes its worker with it has failed, and another worker does the rest. */
static json_t *replace_worker(struct sweep_workers *workers, int64_t run, struct failure *failure)
{
    struct worker *worker = &workers->at[run % workers->count];
    struct failure death;

    failure_set(&death, STATUS_FAILED, "a worker %s during this run",
                process_fate(process_wait(worker->process)).text);
    if (workers->last_words[run % workers->count].status)
        death = workers->last_words[run % workers->count];
    close(worker->pipe);
    free(worker->lines.bytes);
    *worker = (struct worker){0};
    if (run + workers->count < workers->variation->grid.count &&
        !start_worker(workers, run + workers->count, failure))
        return NULL;
    return describe_failure(&workers->variation->grid, run, &death);
}

json_t *sweep_workers_await(struct sweep_workers *workers, int64_t run, char **line, struct failure *failure)
{
    const char *received = await_line(workers, run, failure);
    json_error_t error;
    json_t *result = received ? json_loads(received, 0, &error) : NULL;

    if (received && !result)
        failure_set(failure, STATUS_FAILED, "a worker's result is not JSON: %s", error.text);
    if (result && !integer_at(result, "status") && wants_whole_results(workers->variation->arguments))
        received = await_line(workers, run, failure);
    if (received && !failure->status) {
        *line = format_text("%s\n", received);
        return result;
    }
    json_decref(result);
    if (failure->status || !(result = replace_worker(workers, run, failure)))
        return NULL;

    char *text = json_dumps(result, JSON_STYLE);

    *line = format_text("%s\n", text);
    free(text);
    return result;
}

void sweep_workers_end(struct sweep_workers *workers)
{
    for (int64_t i = 0; i < workers->count; i++) {
        processes_end(&workers->at[i].process, 1);
        free(workers->at[i].lines.bytes);
    }
    free(workers->at);
    shared_free(workers->last_words, (size_t)most(workers->count, 1) * sizeof *workers->last_words);
}
