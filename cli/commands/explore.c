#include "base/os/watchdog.h"
#include "cli/commands.h"
#include "cli/explore/cases.h"
#include "cli/run/configure.h"
#include "cli/run/outputs.h"
#include "cli/run/time_limit.h"
#include "engine/run/result.h"
#include "views/explore/answer.h"
#include "views/terminal.h"

static void show_progress(const struct search *search)
{
    const struct variety *variety =
        &((const struct exploration *)((const char *)search - offsetof(struct exploration, search)))->variety;

    if (!progress_is_due())
        return;

    struct shown states = show_count(variety->states + search->states, "state"),
                 schedules = show_count(variety->schedules + search->board->schedules, "random schedule");

    if (variety->cases)
        progress_show("%s of %s · %s · %s", show_number(variety->walked).text,
                      show_count(variety->cases, "case").text, states.text, schedules.text);
    else
        progress_show("%s · %s", states.text, schedules.text);
}

/* Takes the reference. */
static void print_result(const struct exploration *exploration, json_t *summary, bool has_a_run)
{
    if (has_a_run)
        result_write(&exploration->run, summary, option_value(exploration->arguments, OPTION_SUMMARY),
                     stdout);
    else
        print_json(json_incref(summary));
    json_decref(summary);
}

/* Writes the files of the run that was followed. If that failed, it tells the steps that led there. */
static bool store(struct exploration *exploration, struct outputs *outputs)
{
    bool stored = outputs_store(outputs, &exploration->run);

    if (!stored)
        exploration->run.failed = true;
    exploration_tell(exploration);
    if (!stored)
        answer_print_story(exploration->story, stderr);
    return stored;
}

/* An algorithm's failure is followed again only if that is cheap, or a file was asked for. */
static bool show_finding(struct exploration *exploration, struct outputs *outputs, struct failure *failure)
{
    const struct board *board = exploration->search.board;

    if (board->failure.status && board->is_costly && !outputs->trace.file && !outputs_show_events(outputs)) {
        *failure = board->failure;
        return false;
    }
    if (!outputs_attach(outputs, &exploration->run))
        return false;
    exploration_follow_finding(exploration);
    return store(exploration, outputs);
}

static int answer(struct exploration *exploration, struct outputs *outputs, struct failure *failure)
{
    if (exploration->search.found && !show_finding(exploration, outputs, failure))
        return (int)failure->status;
    if (wants_json(exploration->arguments))
        print_result(exploration, exploration_describe(exploration), exploration->search.found);
    else
        exploration_print(exploration, stdout);
    if (!exploration->search.found && (outputs->trace.file || outputs_show_events(outputs)))
        remark("nothing was found, so no file was written");
    return exploration_found_violation(exploration) ? STATUS_VIOLATED : STATUS_OK;
}

/* `chosen` gets the case that the answer tells of, if there are many. */
static int search(struct exploration *exploration, struct exploration **chosen, struct outputs *outputs,
                  struct failure *failure)
{
    exploration->search.progress = show_progress;
    if (!cases_are_wanted(exploration->arguments))
        return exploration_search(exploration, failure) ? answer(exploration, outputs, failure)
                                                        : (int)failure->status;
    *chosen = cases_search(exploration, failure);
    return *chosen ? answer(*chosen, outputs, failure) : (int)failure->status;
}

static bool check_no_goal(const struct exploration *exploration, struct failure *failure)
{
    static const enum option of_searches[] = {OPTION_PROPERTY, OPTION_FIND,       OPTION_MAXIMIZE,
                                              OPTION_LIVELOCK, OPTION_ALL_INPUTS, OPTION_ALL_UIDS};

    for (size_t i = 0; i < COUNT_OF(of_searches); i++)
        if (option_value(exploration->arguments, of_searches[i]))
            return REFUSE(failure, "--schedule follows one run, and searches for nothing; leave out --%s",
                          option_specs[of_searches[i]].name);
    return true;
}

static int follow(struct exploration *exploration, struct outputs *outputs, const char *text,
                  struct failure *failure)
{
    const struct schedule *schedule = &exploration->schedule;

    if (!check_no_goal(exploration, failure) || !outputs_attach(outputs, &exploration->run) ||
        !exploration_follow_schedule(exploration, text) || !store(exploration, outputs))
        return (int)failure->status;
    if (wants_json(exploration->arguments))
        print_result(exploration,
                     json_pack("{so sb sO sO}", "schedule", schedule_spell(schedule), "at_rest",
                               schedule->at_rest, "next", schedule->next, "story", exploration->whole_story),
                     true);
    else
        exploration_print_schedule(exploration, stdout);
    return run_is_ok(&exploration->run) ? STATUS_OK : STATUS_VIOLATED;
}

int command_explore(const struct arguments *arguments, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);
    const char *schedule = option_value(arguments, OPTION_SCHEDULE);
    struct exploration exploration = {arguments}, *chosen = NULL;
    struct outputs outputs = {0};
    bool ready = algorithm && outputs_open(&outputs, arguments, failure) &&
                 time_limit_begin(&exploration.setup, algorithm, arguments, failure) &&
                 exploration_prepare(&exploration, algorithm, failure);

    /* From here it is the budget of the search, which has a result when that runs out. */
    watchdog_lift_limit();

    int status = !ready     ? (int)failure->status
                 : schedule ? follow(&exploration, &outputs, schedule, failure)
                            : search(&exploration, &chosen, &outputs, failure);

    outputs_close(&outputs);
    cases_free(chosen);
    exploration_free(&exploration);
    return status;
}
