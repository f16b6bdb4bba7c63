#include "cli/explore/exploration.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/os/processes.h"
#include "base/text.h"
#include "cli/explore/recipe.h"
#include "cli/plugin/plugin.h"
#include "cli/run/configure.h"
#include "drivers/explore/walk/fingerprint.h"
#include "drivers/python/python.h"
#include "engine/run/result.h"
#include "engine/values/value_json.h"
#include "views/explore/answer.h"
#include "views/report.h"
#include "views/terminal.h"

static bool read_goal(const struct arguments *arguments, struct arena *arena, struct goal *goal,
                      struct failure *failure)
{
    const char *property = option_value(arguments, OPTION_PROPERTY),
               *fact = option_value(arguments, OPTION_FIND),
               *maximum = option_value(arguments, OPTION_MAXIMIZE);
    char *value = arena_format(arena, "%s", fact ? fact : "");
    bool livelock = option_value(arguments, OPTION_LIVELOCK);

    *goal = (struct goal){livelock  ? GOAL_LIVELOCK
                          : maximum ? GOAL_MAXIMUM
                          : fact    ? GOAL_FACT
                                    : GOAL_VIOLATION,
                          maximum ? maximum : property, .at_least = INFINITY};
    if (!!property + !!fact + !!maximum + livelock > 1)
        return REFUSE(failure, "give only one of --property, --find, --maximize and --livelock");
    if (!fact)
        return true;
    goal->name = text_split(&value, "=");
    goal->value = value ? text_unquote(text_trim(value)) : NULL;
    return value || REFUSE(failure, "--find %s: write FACT=VALUE, as in breadth_first=false", fact);
}

static bool check_livelock(const struct exploration *exploration, struct failure *failure)
{
    const struct asynet_run *run = &exploration->run;

    if (chooser_has_budget(&exploration->explorer.chooser))
        return REFUSE(failure, "--livelock needs no crash, and chooses none; plan any with --at");
    if (option_value(exploration->arguments, OPTION_ALL_INPUTS) ||
        option_value(exploration->arguments, OPTION_ALL_UIDS))
        return REFUSE(failure, "--livelock takes one case; choose it with --inputs and --uids");
    for (size_t i = 0; i < run->verdicts.count; i++)
        if (run->verdicts.at[i].property.flags & ASYNET_LIVENESS)
            return true;
    return REFUSE(failure, "--livelock: no property of %s says that something must happen in the end",
                  exploration->setup.algorithm->name);
}

bool exploration_prepare(struct exploration *exploration, const struct asynet_algorithm *algorithm,
                         struct failure *failure)
{
    const struct arguments *arguments = exploration->arguments;
    struct setup *setup = &exploration->setup;
    int64_t crashes = 0, restarts = 0, jobs = processor_count(), memory_mib = 2048,
            budget_us = SEARCH_BUDGET_US;
    struct goal goal;

    setup->explored = true;
    if (!read_goal(arguments, &setup->arena, &goal, failure) ||
        !option_integer(arguments, OPTION_CRASHES, 0, CHOOSER_NODE_LIMIT, &crashes, failure) ||
        !option_integer(arguments, OPTION_RESTARTS, 0, CHOOSER_NODE_LIMIT, &restarts, failure) ||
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
    if ((crashes || restarts) && setup->synchronizer != BY_MARKERS)
        return REFUSE(failure, "--synchronizer %s waits for every node, so it cannot go with crashes",
                      synchronizer_names[setup->synchronizer]);
    setup->net = NET_SIM;
    setup->shaper = SHAPER_BUILTIN;
    if ((crashes || restarts) && setup_has_rounds(setup) && !setup->round_time_us)
        setup->round_time_us = setup_default_round_time(setup);
    exploration->search =
        (struct search){&exploration->explorer, budget_us, (size_t)memory_mib << 20, (int)jobs};
    return run_init(&exploration->run, setup, failure) &&
           explorer_init(&exploration->explorer, &exploration->run, goal,
                         (struct fault_budget){(int)crashes, (int)restarts},
                         !option_value(arguments, OPTION_NO_REDUCTION)) &&
           (goal.kind != GOAL_LIVELOCK || check_livelock(exploration, failure));
}

/* What only the loader knows of a user's file. */
static void describe_calls(struct explorer *explorer, struct setup *setup)
{
    explorer->impurity = plugin_impurity(setup);
    explorer->chooser.sees_steps =
        plugin_calls(setup->algorithm, "asynet_step") || plugin_calls(setup->algorithm, "asynet_in_flight");
}

/* Status 0 would pass a submission of which nothing is known. */
static bool check_marked(const struct exploration *exploration, struct failure *failure)
{
    const struct search *search = &exploration->search;

    return !marking_is_chosen(&exploration->setup.marking) || search->found || search->coverage.was_marked ||
           exploration->explorer.goal.kind == GOAL_LIVELOCK ||
           FAIL(failure, "what the command asks of %s could be judged in no run, as %s",
                exploration->setup.algorithm->name,
                search->coverage.endings ? "it was undecided in each"
                                         : "none came to rest within 10,000 steps and --timeout");
}

bool exploration_search(struct exploration *exploration, struct failure *failure)
{
    const char *pointer = exploration->explorer.pointers.finding;

    describe_calls(&exploration->explorer, &exploration->setup);
    python_mute(true);

    bool well = search_run(&exploration->search, failure);

    python_mute(false);
    if (*pointer && !exploration->variety.schedules)
        remark("%s; keep a copy of the value, with a field", pointer);
    return well && check_marked(exploration, failure);
}

static void listen_to_run(struct exploration *exploration)
{
    account_attach(&exploration->account, &exploration->run);
    schedule_attach(&exploration->schedule, &exploration->explorer.chooser);
}

void exploration_follow_finding(struct exploration *exploration)
{
    const struct board *board = exploration->search.board;
    const choice_list *schedule = &exploration->search.schedule;
    choice_list done = {0};

    listen_to_run(exploration);
    schedule_follow(&exploration->explorer, schedule,
                    exploration->search.livelock.property ? schedule->count - 1 : SCHEDULE_LIMIT, &done);
    free(done.at);
    if (board->failure.status) {
        *exploration->run.failure = board->failure;
        exploration->run.failed = true;
    }
}

bool exploration_follow_schedule(struct exploration *exploration, const char *text)
{
    exploration->explorer.chooser.reduces = false;
    listen_to_run(exploration);
    return schedule_take(&exploration->schedule, text) || exploration->run.failed;
}

void exploration_tell(struct exploration *exploration)
{
    exploration->whole_story = account_story(&exploration->account, true);
    exploration->story = option_value(exploration->arguments, OPTION_FULL)
                             ? json_incref(exploration->whole_story)
                             : account_story(&exploration->account, false);
    python_mute(true);
    if (exploration->search.found && !exploration->run.failed && !exploration->search.livelock.property)
        exploration->command =
            recipe_find(exploration->arguments, &exploration->explorer, &exploration->account);
    python_mute(false);
}

bool exploration_found_violation(const struct exploration *exploration)
{
    return exploration->search.livelock.property ||
           (exploration->search.found && exploration->explorer.goal.kind == GOAL_VIOLATION);
}

/* A run that is only long violates nothing for certain. */
static const char *name_violated(const struct exploration *exploration)
{
    const struct livelock *livelock = &exploration->search.livelock;

    return livelock->is_cycle                         ? livelock->property
           : exploration_found_violation(exploration) ? exploration->explorer.goal.name
                                                      : NULL;
}

static json_t *describe_livelock(const struct livelock *livelock)
{
    return !livelock->property
               ? json_null()
               : json_pack("{ss so sI}", "kind", livelock->is_cycle ? "cycle" : "long-run", "property",
                           text_to_json(livelock->property), "first_step", (json_int_t)livelock->first_step);
}

json_t *exploration_describe(const struct exploration *exploration)
{
    const struct search *search = &exploration->search;
    const struct goal *goal = &exploration->explorer.goal;
    json_t *summary = json_pack(
        "{si so sb sI sI so sb so so sO? sO? sb}", "format", RESULT_FORMAT, "algorithm",
        text_to_json(exploration->setup.algorithm->name), "exhaustive", search->exhaustive, "states",
        (json_int_t)search->states, "schedules", (json_int_t)search->board->schedules, "outcomes",
        search->exhaustive ? json_integer(search->outcomes) : json_null(), "found", search->found, "violated",
        name_violated(exploration) ? text_to_json(name_violated(exploration)) : json_null(), "maximum",
        search->found && goal->kind == GOAL_MAXIMUM
            ? (goal->at_least == floor(goal->at_least) ? json_integer((json_int_t)goal->at_least)
                                                       : json_real(goal->at_least))
            : json_null(),
        "story", exploration->whole_story, "command", exploration->command, "ok",
        !exploration_found_violation(exploration));

    json_object_update_new(summary, scope_describe(search, &exploration->variety));
    json_object_set_new(summary, "livelock", describe_livelock(&search->livelock));
    json_object_set_new(summary, "assumes_timing", json_boolean(exploration->explorer.chooser.timed));
    json_object_set_new(summary, "search",
                        json_pack("{so so sI}", "outcomes",
                                  search->is_walked ? json_integer(search->outcomes) : json_null(),
                                  "exhaustive_ms", milliseconds_to_json(search->exhaustive_us), "table_bytes",
                                  (json_int_t)search->table_bytes));
    json_object_set_new(summary, "schedule",
                        search->found ? schedule_spell(&exploration->schedule) : json_null());
    return summary;
}

/* The file chooses its own model, and with timing the search leaves out every run with a late message. */
static bool trusts_timing(const struct exploration *exploration)
{
    return exploration->setup.source && exploration->explorer.relies_on_timing;
}

void exploration_print(const struct exploration *exploration, FILE *file)
{
    static const enum question questions[] = {[GOAL_VIOLATION] = ASKS_VIOLATION,
                                              [GOAL_FACT] = ASKS_FACT,
                                              [GOAL_MAXIMUM] = ASKS_MAXIMUM,
                                              [GOAL_LIVELOCK] = ASKS_LIVELOCK};
    const struct search *search = &exploration->search;
    const struct goal *goal = &exploration->explorer.goal;
    json_t *scope = scope_describe(search, &exploration->variety);
    char *command = exploration->command ? command_spell(exploration->command) : NULL;
    struct answer answer = {
        .question = questions[goal->kind],
        .name = search->livelock.property ? search->livelock.property : goal->name,
        .is_cycle = search->livelock.is_cycle,
        .first_step = search->livelock.first_step,
        .value = goal->value,
        .maximum = goal->at_least,
        .exhaustive = search->exhaustive,
        .came_to_rest = search->coverage.endings,
        .trusts_timing = trusts_timing(exploration),
        .is_python = runs_users_python(&exploration->setup),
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

    answer_print(&answer, file);
    free(command);
    json_decref(scope);
}

void exploration_print_schedule(const struct exploration *exploration, FILE *file)
{
    answer_print_story(exploration->story, file);
    putc('\n', file);
    report_print(&exploration->run, file);
    schedule_print_next(&exploration->schedule, file);
}

void exploration_free(struct exploration *exploration)
{
    json_decref(exploration->story);
    json_decref(exploration->whole_story);
    json_decref(exploration->command);
    schedule_free(&exploration->schedule);
    account_free(&exploration->account);
    search_free(&exploration->search);
    run_free(&exploration->run);
    setup_free(&exploration->setup);
}
