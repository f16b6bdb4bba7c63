/* Workers take the runs in turn, and each sends its results down a pipe. Reading the pipes in the same turn
 * keeps the output in order, however many workers there are. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/json.h"
#include "base/lines.h"
#include "base/processes.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/drive.h"
#include "cli/outputs.h"
#include "cli/sweep/tally.h"
#include "cli/terminal.h"
#include "runtime/guard.h"
#include "runtime/result.h"
#include "runtime/value_json.h"

enum { COMPLAINTS_SHOWN = 5 };

struct sweep {
    const struct arguments *arguments;
    struct grid grid;
    struct tally tally;
    int64_t jobs;
    pid_t *workers;
    struct source {
        int pipe;
        struct lines lines;
    } * sources;
    FILE *csv, *table;
    struct draft plot;
    size_t groups_printed;
    int64_t violated, failed;
};

static json_t *describe_variation(const struct grid *grid, int64_t run)
{
    json_t *values = json_object();

    for (size_t i = 0; i < grid->variables.count; i++)
        json_object_set_new(values, grid->variables.at[i].name, text_to_json(grid_value(grid, run, i)));
    return json_pack("{so}", "vary", values);
}

/* A line with the summary or the failure, and after a summary, if that is wanted, one with the whole result.
 */
static void perform_run(const struct sweep *sweep, int64_t number, FILE *file)
{
    struct arena arena = {0};
    struct arguments arguments = grid_arguments(&sweep->grid, number, &arena);
    struct failure failure = {0};
    const struct asynet_algorithm *algorithm = choose_algorithm(&arguments, &failure);
    struct setup setup = {0};
    struct asynet_run run = {0};
    bool whole = wants_json(sweep->arguments) && !option_value(sweep->arguments, OPTION_SUMMARY);
    bool ready = algorithm && configure_run(&setup, algorithm, &arguments, &failure) &&
                 drive_prepare(&run, &setup, &failure);
    json_t *variation = describe_variation(&sweep->grid, number);

    if (ready && whole)
        world_measure_delays(&run.world);
    if (ready && drive(&run)) {
        run.skips_report = true;
        run_conclude(&run);
        for (int line = 0; line <= whole; line++)
            result_write(&run, variation, !line, file);
    } else {
        json_write_new(json_pack("{si so}", "status", failure.status, "error", text_to_json(failure.text)),
                       "", 0, file);
        putc('\n', file);
    }
    fflush(file);
    json_decref(variation);
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    arena_free(&arena);
}

static bool start_workers(struct sweep *sweep, struct failure *failure)
{
    sweep->workers = allocate((size_t)sweep->jobs, sizeof *sweep->workers);
    sweep->sources = allocate((size_t)sweep->jobs, sizeof *sweep->sources);
    for (int64_t job = 0; job < sweep->jobs; job++) {
        int ends[2];

        if (pipe(ends) < 0)
            return FAIL(failure, "cannot make a pipe: %s", strerror(errno));
        sweep->sources[job].pipe = ends[0];
        if (!(sweep->workers[job] = process_fork(failure))) {
            FILE *file = fdopen(ends[1], "w");

            guard_resume();
            for (int64_t run = job; run < sweep->grid.count; run += sweep->jobs)
                perform_run(sweep, run, file);
            _exit(0);
        }
        close(ends[1]);
        if (sweep->workers[job] < 0)
            return false;
    }
    return true;
}

static char *spell_run(const struct sweep *sweep, int64_t run)
{
    struct arena arena = {0};
    struct arguments arguments = grid_arguments(&sweep->grid, run, &arena);
    json_t *words = json_pack("[sso]", "asynet", "run", text_to_json(arguments.words.at[0]));

    for (size_t i = 0; i < arguments.options.count; i++)
        command_add(words, arguments.options.at[i].option, arguments.options.at[i].value);

    char *command = command_spell(words);

    json_decref(words);
    arguments_free(&arguments);
    arena_free(&arena);
    return command;
}

static const char *await_line(struct sweep *sweep, int64_t run, struct failure *failure)
{
    struct source *source = &sweep->sources[run % sweep->jobs];
    const char *line = NULL;

    while (interrupt_check(failure) && !(line = lines_next(&source->lines))) {
        if (progress_is_due())
            progress_show("%s of %s", show_number(run).text, show_count(sweep->grid.count, "run").text);
        if (poll(&(struct pollfd){source->pipe, POLLIN}, 1, 100) > 0 &&
            !lines_fill(&source->lines, source->pipe)) {
            char *command = spell_run(sweep, run);

            failure_set(failure, STATUS_FAILED, "a worker %s during\n  %s",
                        process_fate(process_wait(sweep->workers[run % sweep->jobs])).text, command);
            sweep->workers[run % sweep->jobs] = 0;
            free(command);
            return NULL;
        }
    }
    return failure->status ? NULL : line;
}

static void complain(struct sweep *sweep, int64_t run, const json_t *result)
{
    size_t i;
    json_t *property;
    const json_t *first = NULL;

    json_array_foreach (json_object_get(result, "properties"), i, property)
        first = !first && text_is(property, "verdict", "violated") ? property : first;
    *(first ? &sweep->violated : &sweep->failed) += 1;
    if (sweep->violated + sweep->failed > COMPLAINTS_SHOWN)
        return;

    char *command = spell_run(sweep, run);

    remark("%s%s%s\n  %s", text_at(first, "name"), first ? " is violated: " : "",
           first ? text_at(first, "detail") : text_at(result, "error"), command);
    free(command);
}

/* The file is opened only with its first row, so bad input leaves an old one alone. */
static bool write_row(struct sweep *sweep, int64_t run, const json_t *result, struct failure *failure)
{
    const char *path = option_value(sweep->arguments, OPTION_CSV);

    if (path && !sweep->csv)
        sweep->csv = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    if (sweep->csv)
        tally_write_row(&sweep->tally, run, result, sweep->csv);
    return !path || (sweep->csv && !ferror(sweep->csv)) ||
           FAIL(failure, "cannot write %s: %s", path, strerror(errno));
}

static bool take_result(struct sweep *sweep, int64_t run, struct failure *failure)
{
    const char *line = await_line(sweep, run, failure);
    json_t *result = line ? json_loads(line, 0, NULL) : NULL;
    bool well = result && (integer_at(result, "status") != STATUS_BAD_INPUT ||
                           REFUSE(failure, "%s", text_at(result, "error")));

    if (well && !flag_at(result, "ok"))
        complain(sweep, run, result);
    if (well && !integer_at(result, "status")) {
        progress_clear();
        tally_add(&sweep->tally, run, result);
        if (wants_json(sweep->arguments) &&
            (option_value(sweep->arguments, OPTION_SUMMARY) || (line = await_line(sweep, run, failure))))
            puts(line);
        well = line && write_row(sweep, run, result, failure) && fflush(stdout) == 0;
    }
    if (well && sweep->table && sweep->groups_printed < sweep->tally.groups.count &&
        (run + 1 == sweep->grid.count || grid_group(&sweep->grid, run + 1) != grid_group(&sweep->grid, run)))
        tally_print_group(&sweep->tally, sweep->groups_printed++, sweep->table);
    json_decref(result);
    return well;
}

/* Setting up the first run finds bad input, loads a user's algorithm and reads standard input, once for all.
 */
static bool rehearse(struct sweep *sweep, struct failure *failure)
{
    struct arena arena = {0};
    struct arguments arguments = grid_arguments(&sweep->grid, 0, &arena);
    const struct asynet_algorithm *algorithm = choose_algorithm(&arguments, failure);
    struct setup setup = {0};
    struct asynet_run run = {0};
    bool well = algorithm && configure_run(&setup, algorithm, &arguments, failure) &&
                drive_prepare(&run, &setup, failure);

    /* Real runs side by side would disturb one another's delays. */
    sweep->jobs = setup.net == NET_SIM ? processor_count() : 1;
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    arena_free(&arena);
    return well;
}

static bool prepare(struct sweep *sweep, struct failure *failure)
{
    const struct arguments *arguments = sweep->arguments;
    const char *csv = option_value(arguments, OPTION_CSV), *svg = option_value(arguments, OPTION_SVG);
    int claims = wants_json(arguments) + (csv && strcmp(csv, "-") == 0) + (svg && strcmp(svg, "-") == 0);
    struct draft trial = {0};
    bool writable = !csv || draft_open(&trial, csv, failure);

    draft_close(&trial);
    sweep->table = claims ? NULL : stdout;
    sweep->tally.grid = &sweep->grid;
    if (claims > 1)
        return REFUSE(
            failure, "only one of --json, --csv and --svg can go to standard output; give the others a file");
    if (!writable || (svg && !draft_open(&sweep->plot, svg, failure)) ||
        !grid_init(&sweep->grid, arguments, failure) || !rehearse(sweep, failure) ||
        !option_integer(arguments, OPTION_JOBS, 1, 512, &sweep->jobs, failure))
        return false;
    sweep->jobs = least(sweep->jobs, sweep->grid.count);
    return start_workers(sweep, failure);
}

int command_sweep(const struct arguments *arguments, struct failure *failure)
{
    struct sweep sweep = {arguments};
    bool well = prepare(&sweep, failure);

    for (int64_t run = 0; well && run < sweep.grid.count; run++)
        well = take_result(&sweep, run, failure);
    if (well && sweep.plot.file && sweep.tally.groups.count) {
        tally_plot(&sweep.tally, sweep.plot.file);
        well = draft_commit(&sweep.plot, failure);
    }
    if (well && sweep.violated + sweep.failed)
        remark("of %s, %s violated a property and %s failed", show_count(sweep.grid.count, "run").text,
               show_number(sweep.violated).text, show_number(sweep.failed).text);
    for (int64_t job = 0; sweep.sources && job < sweep.jobs; job++)
        free(sweep.sources[job].lines.bytes);
    processes_end(sweep.workers, sweep.workers ? (size_t)sweep.jobs : 0);
    if (sweep.csv && sweep.csv != stdout)
        fclose(sweep.csv);
    draft_close(&sweep.plot);
    tally_free(&sweep.tally);
    grid_free(&sweep.grid);
    free(sweep.workers);
    free(sweep.sources);
    return !well            ? (int)most(failure->status, failure->status ? 0 : STATUS_FAILED)
           : sweep.violated ? STATUS_VIOLATED
           : sweep.failed   ? STATUS_FAILED
                            : STATUS_OK;
}
