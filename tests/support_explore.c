#include "tests/support_explore.h"

#include <math.h>
#include <wordexp.h>

#include "base/text.h"
#include "cli/run/configure.h"
#include "drivers/explore/search.h"

/* Delays are kept only where they are the model: for an algorithm that relies on timing. */
static struct arguments without_schedule(const struct arguments *given,
                                         const struct asynet_algorithm *algorithm)
{
    struct arguments kept = {0};

    for (size_t i = 0; i < given->options.count; i++) {
        struct argument argument = given->options.at[i];
        bool delays = argument.option == OPTION_DELAY ||
                      (argument.option == OPTION_LINK && !strstr(argument.value, "weight="));

        if (argument.option == OPTION_AT && strstr(argument.value, " drop "))
            PUSH(kept.options, (struct argument){OPTION_LOSS, "1%"});
        else if (argument.option == OPTION_AT && strstr(argument.value, " hold "))
            PUSH(kept.options, (struct argument){OPTION_REORDER, "1%"});
        else if (argument.option != OPTION_UNTIL &&
                 !(argument.option == OPTION_AT && strstr(argument.value, " link ")) &&
                 !(delays && algorithm->model.timing == ASYNET_ASYNCHRONOUS))
            PUSH(kept.options, argument);
    }
    return kept;
}

/* Whether it found a violation; or with `only_walks`, whether it did not wrongly prove that there is none. */
static bool search_for(const struct asynet_algorithm *algorithm, const struct arguments *arguments,
                       const char *property, bool only_walks)
{
    struct setup setup = {.explored = true};
    struct asynet_run run;
    struct explorer explorer;
    struct search search = {&explorer, only_walks ? 30 * MILLISECOND : 30 * SECOND, 1 << 28, 1,
                            .part.walks = only_walks};
    struct failure failure = {0};

    cr_assert(configure_run(&setup, algorithm, arguments, &failure) && run_init(&run, &setup, &failure) &&
                  explorer_init(&explorer, &run, (struct goal){GOAL_VIOLATION, property},
                                (struct fault_budget){0}, true) &&
                  (search_run(&search, &failure) || only_walks),
              "%s: %s", algorithm->name, failure.text);
    search_free(&search);
    run_free(&run);
    setup_free(&setup);
    return only_walks ? !search.exhaustive : search.found;
}

/* Random schedules find nearly all, and would hide a reduction that leaves the violation out. */
bool explore_finds(const struct asynet_algorithm *algorithm, const char *options, const char *property)
{
    struct arguments given = {0};
    struct failure failure = {0};
    wordexp_t words;

    /* A search has no fixed delays. */
    if (TEXT_IS_ANY(property, "time-bound", "asymmetry"))
        return true;
    cr_assert(wordexp(text("--net sim %s", options), &words, WRDE_NOCMD) == 0 &&
              arguments_parse(&given, words.we_wordv, GROUPS_OF_A_RUN, &failure));

    struct arguments arguments = without_schedule(&given, algorithm);
    bool finds = search_for(algorithm, &arguments, property, true) &&
                 search_for(algorithm, &arguments, property, false);

    arguments_free(&arguments);
    arguments_free(&given);
    wordfree(&words);
    return finds;
}

struct walk_counts explore_walk(const struct asynet_algorithm *algorithm, const char *options, bool judges,
                                bool reduces)
{
    struct arguments arguments = {0};
    struct setup setup = {.explored = true};
    struct asynet_run run;
    struct explorer explorer;
    struct search search = {&explorer, 100 * SECOND, 1 << 28, 1, .part.walks = true};
    struct goal goal =
        judges ? (struct goal){GOAL_VIOLATION} : (struct goal){GOAL_MAXIMUM, "messages", NULL, INFINITY};
    struct failure failure = {0};
    int64_t crashes = 0, restarts = 0;
    wordexp_t words;

    cr_assert(wordexp(text("--net sim %s", options), &words, WRDE_NOCMD) == 0 &&
                  arguments_parse(&arguments, words.we_wordv, GROUPS_OF_A_RUN | GROUP_EXPLORE, &failure) &&
                  option_integer(&arguments, OPTION_CRASHES, 0, 9, &crashes, &failure) &&
                  option_integer(&arguments, OPTION_RESTARTS, 0, 9, &restarts, &failure) &&
                  configure_run(&setup, algorithm, &arguments, &failure),
              "%s: %s", options, failure.text);
    if ((crashes || restarts) && setup_has_rounds(&setup) && !setup.round_time_us)
        setup.round_time_us = setup_default_round_time(&setup);
    cr_assert(run_init(&run, &setup, &failure) &&
                  explorer_init(&explorer, &run, goal, (struct fault_budget){(int)crashes, (int)restarts},
                                reduces) &&
                  search_run(&search, &failure) && search.is_walked && !(judges && search.found),
              "%s %s: %s %s", algorithm->name, options, failure.text,
              search.shortfall ? search.shortfall : "");
    search_free(&search);
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    wordfree(&words);
    return (struct walk_counts){search.states, search.outcomes};
}
