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
#include "engine/values/gaps.h"
#include "engine/values/value_json.h"
#include "views/report.h"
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
        !option_integer(arguments, OPTION_CRASHES, 0, EXPLORE_NODE_LIMIT, &crashes, failure) ||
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
    explorer->sees_steps =
        plugin_calls(setup->algorithm, "asynet_step") || plugin_calls(setup->algorithm, "asynet_in_flight");
}

static uint64_t hash_settings(const struct setup *setup)
{
    const struct asynet_record *record = setup->algorithm->settings;

    return gaps_hash(record, setup->settings, setup_extent(setup),
                     value_hash(record, setup->settings, setup_extent(setup), 0));
}

static bool run_search(struct exploration *exploration, struct failure *failure)
{
    struct setup *setup = &exploration->setup;
    uint64_t settings = hash_settings(setup);

    describe_calls(&exploration->explorer, setup);
    return search_run(&exploration->search, failure) &&
           (hash_settings(setup) == settings ||
            FAIL(failure, "%s wrote to its settings, which all nodes share; only `configure` may",
                 setup->algorithm->name));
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

static bool has_checked(const struct search *search)
{
    const struct goal *goal = &search->explorer->goal;

    return coverage_count(&search->coverage, goal, COVERED_ALWAYS) ||
           coverage_count(&search->coverage, goal, COVERED_SOMETIMES) ||
           coverage_count(&search->coverage, goal, COVERED_UNDECIDED);
}

static const char *why_nothing_was_checked(const struct search *search)
{
    if (!search->coverage.endings)
        return "no run came to rest";
    if (coverage_count(&search->coverage, &search->explorer->goal, COVERED_NEVER))
        return "no property applies to these runs";
    return "the algorithm has no property; give it a .problem, or use --problem";
}

static void print_answer(const struct exploration *exploration)
{
    const struct search *search = &exploration->search;
    const struct goal *goal = &exploration->explorer.goal;
    struct shown extent = search->exhaustive ? show_count(search->states, "state")
                                             : show_count(search->board->schedules, "schedule");

    if (goal->kind == GOAL_MAXIMUM && search->found)
        print(stdout, BOLD, "The most %s in %s%s: %.15g.\n", goal->name, search->exhaustive ? "all " : "",
              extent.text, goal->at_least);
    else if (search->found && goal->kind == GOAL_FACT)
        print(stdout, BOLD, "Found %s = %s, in %s.\n", goal->name, goal->value,
              show_count(exploration->run.world.step.number, "step").text);
    else if (search->found)
        print(stdout, RED, "Found a violation of %s, in %s.\n", goal->name,
              show_count(exploration->run.world.step.number, "step").text);
    else if (goal->kind != GOAL_VIOLATION)
        print(stdout, BOLD, "No run has %s = %s, in %s%s.\n", goal->name,
              goal->value ? goal->value : "a number", search->exhaustive ? "all " : "", extent.text);
    else if (!has_checked(search))
        print(stdout, YELLOW, "Nothing was checked in %s: %s.\n", extent.text,
              why_nothing_was_checked(search));
    else if (search->exhaustive)
        print(stdout, GREEN, "%s holds in all %s.\n",
              goal->name                                               ? goal->name
              : coverage_count(&search->coverage, goal, COVERED_NEVER) ? "Every property that applies"
                                                                       : "Every property",
              extent.text);
    else
        print(stdout, BOLD, "There was no violation in %s.\n", extent.text);
    if (search->exhaustive && builds_a_tree(&exploration->run))
        print(stdout, PLAIN, "%s can form.\n", show_count(search->outcomes, "different tree").text);
    else if (search->exhaustive)
        print(stdout, PLAIN, "Runs end in %s.\n", show_count(search->outcomes, "different way").text);
    else if (search->shortfall && (!search->found || goal->kind == GOAL_MAXIMUM))
        print(stdout, PLAIN, "That is no proof, as %2$s; %1$s were gone through in order.\n",
              show_count(search->states, "state").text, search->shortfall);
    if (!search->found || goal->kind == GOAL_MAXIMUM)
        scope_print(search, stdout);
}

static void print_story(const json_t *story, FILE *file)
{
    size_t i;
    json_t *line;

    json_array_foreach (story, i, line)
        print(file, PLAIN, "%s\n", text_of(line));
}

/* The lines of the run's own report that speak of the fact, as "Not breadth-first: …" does of breadth_first.
 */
static void print_mentions(const struct exploration *exploration)
{
    const char *fact = exploration->explorer.goal.name;
    char *word = format_text("%.*s", (int)strcspn(fact, "_"), fact);
    size_t i;
    json_t *line;

    json_array_foreach (exploration->run.report, i, line)
        if (strcasestr(text_of(line), word))
            print_wrapped(stdout, text_of(line), 0, 0);
    free(word);
}

static void print_report(const struct exploration *exploration)
{
    print_answer(exploration);
    if (!exploration->search.found)
        return;

    json_t *summary = result_summary(&exploration->run), *violated = json_array(), *item;
    char *command = command_spell(exploration->command);
    size_t i;

    putchar('\n');
    print_story(exploration->story, stdout);
    putchar('\n');
    json_array_foreach (json_object_get(summary, "properties"), i, item)
        if (text_is(item, "verdict", "violated") && !text_is(item, "name", "fifo-channels"))
            json_array_append(violated, item);
    report_print_properties(violated, stdout);
    if (!is_violation(exploration))
        print_mentions(exploration);
    if (exploration->command)
        print(stdout, PLAIN, "On a real network:\n  %s\n", command);
    else
        print(
            stdout, PLAIN,
            "No fixed delays and faults were found that produce this on a real network; --trace keeps it, for `asynet replay`.\n");
    free(command);
    json_decref(violated);
    json_decref(summary);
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
        print_story(exploration.story, stderr);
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
