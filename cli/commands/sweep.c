#include <errno.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/os/processes.h"
#include "base/os/watchdog.h"
#include "cli/commands.h"
#include "cli/options/paths.h"
#include "cli/run/outputs.h"
#include "cli/sweep/workers.h"
#include "engine/values/value_json.h"
#include "views/sweep/csv.h"
#include "views/sweep/plot/plot.h"
#include "views/terminal.h"

enum { COMPLAINTS_SHOWN = 5 };

struct sweep {
    const struct arguments *arguments;
    struct variation variation;
    struct sweep_workers workers;
    struct tally tally;
    struct csv csv;
    FILE *table;
    struct plot plot;
    struct draft svg;
    size_t groups_printed;
};

static char *spell_run(const struct sweep *sweep, int64_t run)
{
    struct arena arena = {0};
    struct arguments arguments = variation_arguments(&sweep->variation, run, &arena);
    json_t *words = json_pack("[sso*]", "asynet", "run",
                              arguments.words.count ? text_to_json(arguments.words.at[0]) : NULL);

    for (size_t i = 0; i < arguments.options.count; i++)
        command_add(words, arguments.options.at[i].option, arguments.options.at[i].value);

    char *command = command_spell(words);

    json_decref(words);
    arguments_free(&arguments);
    arena_free(&arena);
    return command;
}

static void complain(const struct sweep *sweep, int64_t run, const json_t *result)
{
    const json_t *violated = find_verdict(result, "violated");
    char *command = spell_run(sweep, run);

    remark("%s%s%s\n  %s", text_at(violated, "name"), violated ? " is violated: " : "",
           violated ? text_at(violated, "detail") : text_at(result, "error"), command);
    free(command);
}

static void print_groups(struct sweep *sweep)
{
    while (sweep->table && sweep->groups_printed < sweep->tally.groups.count)
        tally_print_group(&sweep->tally, sweep->groups_printed++, sweep->table);
}

static bool record(struct sweep *sweep, int64_t run, json_t *result, const char *line,
                   struct failure *failure)
{
    const int64_t *endings = sweep->tally.endings;

    progress_clear();
    tally_add(&sweep->tally, run, result);
    if (result == sweep->tally.first && !plot_check_facts(&sweep->plot, failure))
        return blame_option(OPTION_PLOT, option_value(sweep->arguments, OPTION_PLOT), failure);
    if (!flag_at(result, "ok") && endings[ENDING_VIOLATED] + endings[ENDING_FAILED] <= COMPLAINTS_SHOWN)
        complain(sweep, run, result);
    /* The table's columns come from the first result, so the rows of failed runs wait for it. */
    if (sweep->tally.first &&
        grid_group(&sweep->variation.grid, run + 1) != grid_group(&sweep->variation.grid, run))
        print_groups(sweep);
    return (!wants_json(sweep->arguments) || file_append_whole(stdout, line) ||
            FAIL(failure, "cannot write the output: %s", strerror(errno))) &&
           csv_add(&sweep->csv, result, failure);
}

static bool take_result(struct sweep *sweep, int64_t run, struct failure *failure)
{
    char *line = NULL;
    json_t *result = sweep_workers_await(&sweep->workers, run, &line, failure);
    bool well = result &&
                (integer_at(result, "status") != STATUS_BAD_INPUT ||
                 REFUSE(failure, "%s", text_at(result, "error"))) &&
                record(sweep, run, result, line, failure);

    free(line);
    json_decref(result);
    return well;
}

/* Setting up the first run finds bad input, loads a user's algorithm and reads standard input, once for all.
 */
static bool rehearse(const struct sweep *sweep, int64_t *jobs, struct failure *failure)
{
    struct arena arena = {0};
    struct arguments arguments = variation_arguments(&sweep->variation, 0, &arena);
    struct session session = {0};
    struct setup setup = {0};
    struct asynet_run run = {0};
    bool well = sweep_prepare_run(&run, &setup, &session, &arguments, failure);

    watchdog_lift_limit();
    /* Real runs side by side would disturb one another's delays. */
    *jobs = setup.net == NET_SIM ? processor_count() : 1;
    session_free(&session);
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    arena_free(&arena);
    return well;
}

/* Every value of a variable counts, as it may name a file. */
static bool check_paths(const struct sweep *sweep, struct failure *failure)
{
    struct arena arena = {0};
    struct arguments all = variation_all_arguments(&sweep->variation, &arena);
    bool apart = paths_check(&all, failure);

    arguments_free(&all);
    arena_free(&arena);
    return apart;
}

static bool prepare_plot(struct sweep *sweep, struct failure *failure)
{
    const char *measures = option_value(sweep->arguments, OPTION_PLOT),
               *axes = option_value(sweep->arguments, OPTION_LOG);

    if (!sweep->svg.file)
        return !(measures || axes) ||
               REFUSE(failure, "--%s is for the plot; add --svg FILE", measures ? "plot" : "log");
    return plot_init(&sweep->plot, &sweep->tally, failure) &&
           (!measures || plot_choose_measures(&sweep->plot, measures, failure) ||
            blame_option(OPTION_PLOT, measures, failure)) &&
           (!axes || plot_choose_log(&sweep->plot, axes, failure) || blame_option(OPTION_LOG, axes, failure));
}

static bool prepare(struct sweep *sweep, struct failure *failure)
{
    const struct arguments *arguments = sweep->arguments;
    const char *csv = option_value(arguments, OPTION_CSV), *svg = option_value(arguments, OPTION_SVG);
    int claims = wants_json(arguments) + (csv && strcmp(csv, "-") == 0) + (svg && strcmp(svg, "-") == 0);
    struct draft trial = {0};
    bool writable = !csv || draft_open(&trial, csv, failure);
    int64_t jobs;

    draft_close(&trial);
    sweep->table = claims ? NULL : stdout;
    sweep->tally.grid = &sweep->variation.grid;
    sweep->csv = (struct csv){&sweep->tally, csv};
    if (claims > 1)
        return REFUSE(
            failure, "only one of --json, --csv and --svg can go to standard output; give the others a file");
    return writable && (!svg || draft_open(&sweep->svg, svg, failure)) &&
           variation_init(&sweep->variation, arguments, failure) && check_paths(sweep, failure) &&
           prepare_plot(sweep, failure) && rehearse(sweep, &jobs, failure) &&
           option_integer(arguments, OPTION_JOBS, 1, 512, &jobs, failure) &&
           sweep_workers_start(&sweep->workers, &sweep->variation, least(jobs, sweep->variation.grid.count),
                               failure);
}

static bool finish(struct sweep *sweep, struct failure *failure)
{
    print_groups(sweep);
    if (!csv_finish(&sweep->csv, failure))
        return false;
    tally_remark_doubts(&sweep->tally);
    if (!sweep->svg.file)
        return true;
    if (!sweep->tally.first) {
        remark("no run gave a result, so no plot was written");
        return true;
    }
    plot_write(&sweep->plot, sweep->svg.file);
    return draft_commit(&sweep->svg, failure);
}

int command_sweep(const struct arguments *arguments, struct failure *failure)
{
    struct sweep sweep = {arguments};
    bool well = prepare(&sweep, failure);

    for (int64_t run = 0; well && run < sweep.variation.grid.count; run++)
        well = take_result(&sweep, run, failure);
    well = well && finish(&sweep, failure);
    sweep_workers_end(&sweep.workers);
    csv_close(&sweep.csv);
    draft_close(&sweep.svg);
    plot_free(&sweep.plot);
    tally_free(&sweep.tally);
    variation_free(&sweep.variation);
    return !well                                  ? (int)failure->status
           : sweep.tally.endings[ENDING_VIOLATED] ? STATUS_VIOLATED
           : sweep.tally.endings[ENDING_FAILED]   ? STATUS_FAILED
                                                  : STATUS_OK;
}
