#include <stdlib.h>

#include "base/json.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/explore/recipe.h"
#include "cli/explore/scope.h"
#include "cli/plugin/plugin.h"
#include "cli/run/configure.h"
#include "cli/run/outputs.h"
#include "drivers/explore/fingerprint.h"
#include "drivers/explore/search.h"
#include "engine/run/result.h"
#include "engine/values/value_json.h"
#include "views/explore/answer.h"
#include "views/terminal.h"

struct exploration {
    const struct arguments *arguments;
    struct setup setup;
    struct asynet_run run;
    struct explorer explorer;
    struct search search;
    struct outputs outputs;
    struct account account;
    json_t *story, *command;
};

static bool read_goal(const struct arguments *arguments, struct arena *arena, struct goal *goal,
                      struct failure *failure)
{
    const char *property = option_value(arguments, OPTION_PROPERTY),
               *fact = option_value(arguments, OPTION_FIND),
               *maximum = option_value(arguments, OPTION_MAXIMIZE);
    char *value = arena_format(arena, "%s", fact ? fact : "");

    *goal = (struct goal){maximum ? GOAL_MAXIMUM
                          : fact  ? GOAL_FACT
                                  : GOAL_VIOLATION,
                          maximum ? maximum : property, .at_least = INFINITY};
    if (!!property + !!fact + !!maximum > 1)
        return REFUSE(failure, "give only one of --property, --find and --maximize");
    if (!fact)
        return true;
    goal->name = text_split(&value, "=");
    goal->value = value ? text_unquote(text_trim(value)) : NULL;
    return value || REFUSE(failure, "--find %s: write FACT=VALUE, as in breadth_first=false", fact);
}

static void show_progress(const struct search *search)
{
    if (progress_is_due())
        progress_show("%s · %s", show_count(search->states, "state").text,
                      show_count(search->board->schedules, "random schedule").text);
}

static bool prepare(struct exploration *exploration, struct failure *failure)
{
    const struct arguments *arguments = exploration->arguments;
    const struct asynet_algorithm *algorithm = choose_algorithm(arguments, failure);
    struct setup *setup = &exploration->setup;
    int64_t crashes = 0, jobs = processor_count(), memory_mib = 2048, budget_us = 10 * SECOND;
    struct goal goal;

    setup->explored = true;
    if (!algorithm || !outputs_open(&exploration->outputs, arguments, failure) ||
        !read_goal(arguments, &setup->arena, &goal, failure) ||
        !option_integer(arguments, OPTION_CRASHES, 0, CHOOSER_NODE_LIMIT, &crashes, failure) ||
        !option_integer(arguments, OPTION_JOBS, 1, 1024, &jobs, failure) ||
        !option_integer(arguments, OPTION_MEMORY, 1, 1 << 24, &memory_mib, failure) ||
        !option_duration(arguments, OPTION_TIMEOUT, &budget_us, failure) ||
        !configure_run(setup, algorithm, arguments, failure))
        return false;
    if (setup->net != NET_AUTO && setup->net != NET_SIM)
        return REFUSE(
            failure,
            "explore works in the simulator, and prints a command for a real network; leave out --net");
    if (setup->until_us != NEVER)
        return REFUSE(failure, "--until: a search has no clock to stop by; --timeout limits it");
    setup->net = NET_SIM;
    setup->shaper = SHAPER_BUILTIN;
    if (crashes && setup_has_rounds(setup) && !setup->round_time_us)
        setup->round_time_us = setup_default_round_time(setup);
    exploration->search = (struct search){&exploration->explorer, budget_us, (size_t)memory_mib << 20,
                                          (int)jobs, show_progress};
    return run_init(&exploration->run, setup, failure) &&
           explorer_init(&exploration->explorer, &exploration->run, goal, (int)crashes,
                         !option_value(arguments, OPTION_NO_REDUCTION));
}

/* What only the loader knows of a user's file. */
static void describe_calls(struct explorer *explorer, struct setup *setup)
{
    const char *impurity = plugin_impurity(setup->algorithm);

    explorer->impurity = impurity ? arena_format(&setup->arena, "the file %s", impurity) : NULL;
    explorer->chooser.sees_steps =
        plugin_calls(setup->algorithm, "asynet_step") || plugin_calls(setup->algorithm, "asynet_in_flight");
}

/* Status 0 would pass a submission of which nothing is known. */
static bool check_marked(const struct exploration *exploration, struct failure *failure)
{
    const struct search *search = &exploration->search;

    return !marking_is_chosen(&exploration->setup.marking) || search->found || search->coverage.was_marked ||
           FAIL(failure, "what the command asks of %s could be judged in no run, as %s",
                exploration->setup.algorithm->name,
                search->coverage.endings ? "it was undecided in each"
                                         : "none came to rest within 10,000 steps and --timeout");
}

static bool run_search(struct exploration *exploration, struct failure *failure)
{
    const char *pointer = exploration->explorer.pointers.finding;

    describe_calls(&exploration->explorer, &exploration->setup);

    bool well = search_run(&exploration->search, failure);

    if (*pointer)
        remark("%s; keep a copy of the value, with a field", pointer);
    return well && check_marked(exploration, failure);
}

/* The file chooses its own model, and with timing the search leaves out every run with a late message. */
static bool trusts_timing(const struct exploration *exploration)
{
    return exploration->setup.source && exploration->explorer.chooser.timed;
}

static bool follow_finding(struct exploration *exploration)
{
    choice_list done = {0};

    if (!outputs_attach(&exploration->outputs, &exploration->run))
        return false;
    account_attach(&exploration->account, &exploration->run);
    schedule_follow(&exploration->explorer, &exploration->search.schedule, SCHEDULE_LIMIT, &done);
    free(done.at);
    return true;
}

static bool show_finding(struct exploration *exploration)
{
    if (!follow_finding(exploration))
        return false;

    bool stored = outputs_store(&exploration->outputs, &exploration->run);

    exploration->story = account_story(&exploration->account);
    if (!stored)
        return false;
    exploration->command = recipe_find(exploration->arguments, &exploration->explorer, &exploration->account);
    return true;
}

/* Tells the steps that led to the algorithm's failure, if that is cheap or a file was asked for. */
static void show_failure(struct exploration *exploration, struct failure *failure)
{
    const struct board *board = exploration->search.board;
    const struct outputs *outputs = &exploration->outputs;

    if ((!board->is_costly || outputs->trace.file || outputs->html.file) && follow_finding(exploration)) {
        *failure = board->failure;
        exploration->run.failed = true;
        outputs_store(&exploration->outputs, &exploration->run);
        exploration->story = account_story(&exploration->account);
    }
    *failure = board->failure;
}

static bool is_violation(const struct exploration *exploration)
{
    return exploration->search.found && exploration->explorer.goal.kind == GOAL_VIOLATION;
}

static void print_result(const struct exploration *exploration)
{
    const struct search *search = &exploration->search;
    const struct goal *goal = &exploration->explorer.goal;
    json_t *summary = json_pack(
        "{si so sb sI sI so sb so so sO? sO? sb}", "format", RESULT_FORMAT, "algorithm",
        text_to_json(exploration->setup.algorithm->name), "exhaustive", search->exhaustive, "states",
        (json_int_t)search->states, "schedules", (json_int_t)search->board->schedules, "outcomes",
        search->exhaustive ? json_integer(search->outcomes) : json_null(), "found", search->found, "violated",
        is_violation(exploration) && goal->name ? text_to_json(goal->name) : json_null(), "maximum",
        search->found && goal->kind == GOAL_MAXIMUM
            ? (goal->at_least == floor(goal->at_least) ? json_integer((json_int_t)goal->at_least)
                                                       : json_real(goal->at_least))
            : json_null(),
        "story", exploration->story, "command", exploration->command, "ok", !is_violation(exploration));

    json_object_update_new(summary, scope_describe(search));
    json_object_set_new(summary, "assumes_timing", json_boolean(exploration->explorer.chooser.timed));
    json_object_set_new(summary, "search",
                        json_pack("{so so sI}", "outcomes",
                                  search->is_walked ? json_integer(search->outcomes) : json_null(),
                                  "exhaustive_ms", milliseconds_to_json(search->exhaustive_us), "table_bytes",
                                  (json_int_t)search->table_bytes));
    if (search->found)
        result_write(&exploration->run, summary, option_value(exploration->arguments, OPTION_SUMMARY),
                     stdout);
    else
        print_json(json_incref(summary));
    json_decref(summary);
}

static void print_report(const struct exploration *exploration)
{
    static const enum question questions[] = {
        [GOAL_VIOLATION] = ASKS_VIOLATION, [GOAL_FACT] = ASKS_FACT, [GOAL_MAXIMUM] = ASKS_MAXIMUM};
    const struct search *search = &exploration->search;
    const struct goal *goal = &exploration->explorer.goal;
    json_t *scope = scope_describe(search);
    char *command = exploration->command ? command_spell(exploration->command) : NULL;
    struct answer answer = {
        .question = questions[goal->kind],
        .name = goal->name,
        .value = goal->value,
        .maximum = goal->at_least,
        .exhaustive = search->exhaustive,
        .came_to_rest = search->coverage.endings,
        .trusts_timing = trusts_timing(exploration),
        .builds_a_tree = builds_a_tree(&exploration->run),
        .states = search->states,
        .schedules = search->board->schedules,
        .outcomes = search->outcomes,
        .shortfall = search->shortfall,
        .scope = scope,
        .found = search->found ? &exploration->run : NULL,
        .story = exploration->story,
        .command = command,
    };

    answer_print(&answer, stdout);
    free(command);
    json_decref(scope);
}

int command_explore(const struct arguments *arguments, struct failure *failure)
{
    struct exploration exploration = {arguments};
    bool well = prepare(&exploration, failure) && run_search(&exploration, failure);

    if (well && exploration.search.board->failure.status) {
        show_failure(&exploration, failure);
        well = false;
    }
    well = well && (!exploration.search.found || show_finding(&exploration));
    if (well)
        (wants_json(arguments) ? print_result : print_report)(&exploration);
    else
        answer_print_story(exploration.story, stderr);
    if (well && !exploration.search.found &&
        (exploration.outputs.trace.file || exploration.outputs.html.file))
        remark("nothing was found, so no file was written");

    int status = !well ? (int)failure->status : is_violation(&exploration) ? STATUS_VIOLATED : STATUS_OK;

    json_decref(exploration.story);
    json_decref(exploration.command);
    account_free(&exploration.account);
    outputs_close(&exploration.outputs);
    search_free(&exploration.search);
    run_free(&exploration.run);
    setup_free(&exploration.setup);
    return status;
}
