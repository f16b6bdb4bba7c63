#include <wordexp.h>

#include "base/text.h"
#include "cli/configure.h"
#include "runtime/explore/search.h"
#include "tests/support.h"

/* Delays are kept only where they are the model: for an algorithm that relies on timing. */
static struct arguments without_schedule(const struct arguments *given,
                                         const struct asynet_algorithm *algorithm)
{
    struct arguments kept = {0};

    for (size_t i = 0; i < given->options.count; i++) {
        struct argument argument = given->options.at[i];
        bool delays = argument.option == OPTION_DELAY || argument.option == OPTION_LINK;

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

bool explore_finds(const struct asynet_algorithm *algorithm, const char *options, const char *property)
{
    struct arguments given = {0};
    struct setup setup = {.explored = true};
    struct asynet_run run;
    struct explorer explorer;
    struct search search = {&explorer, 30 * SECOND, 1 << 28, 1};
    struct failure failure = {0};
    wordexp_t words;

    /* A search has no fixed delays, and duplicates no message. */
    if (TEXT_IS_ANY(property, "time-bound", "asymmetry") || strstr(options, "--duplicate"))
        return true;
    cr_assert(wordexp(text("--net sim %s", options), &words, WRDE_NOCMD) == 0 &&
              arguments_parse(&given, words.we_wordv, GROUPS_OF_A_RUN, &failure));

    struct arguments arguments = without_schedule(&given, algorithm);

    cr_assert(configure_run(&setup, algorithm, &arguments, &failure) && run_init(&run, &setup, &failure) &&
                  explorer_init(&explorer, &run, (struct goal){GOAL_VIOLATION, property}, 0, true) &&
                  search_run(&search, &failure),
              "%s: %s", options, failure.text);
    search_free(&search);
    run_free(&run);
    setup_free(&setup);
    arguments_free(&arguments);
    arguments_free(&given);
    wordfree(&words);
    return search.found;
}
