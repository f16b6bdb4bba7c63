#include "cli/explore/cases.h"

#include <inttypes.h>
#include <stdlib.h>

#include "drivers/explore/walk/walk.h"

enum {
    MOST_CASES = 1000000,
    MOST_VALUES = 16,
    FIRST_SCHEDULES = 1000,
    LEAST_SCHEDULES = 2,
    LATER_SCHEDULES = 100
};

struct one_case {
    struct exploration exploration;
    struct arguments arguments;
    struct arena arena;
};

struct survey {
    const struct exploration *plain;
    struct failure *failure;
    struct variety variety;
    int64_t proved, outcomes;
    bool is_pruned;
    char shortfall[256];
    struct exploration *kept; /* the one with the best finding, or else the latest */
};

bool cases_are_wanted(const struct arguments *arguments)
{
    return option_value(arguments, OPTION_ALL_INPUTS) || option_value(arguments, OPTION_ALL_UIDS);
}

static bool check_not_given(const struct arguments *arguments, enum option all, enum option one,
                            struct failure *failure)
{
    return !option_value(arguments, all) || !option_value(arguments, one) ||
           REFUSE(failure, "--%s tries them all; leave out --%s", option_specs[all].name,
                  option_specs[one].name);
}

/* Of many values, n can show every pattern of order and equality. */
static bool count_cases(const struct exploration *plain, struct variety *variety, struct failure *failure)
{
    const struct asynet_algorithm *algorithm = plain->setup.algorithm;
    int nodes = plain->setup.topology.node_count;

    *variety = (struct variety){.has_all_uids = option_value(plain->arguments, OPTION_ALL_UIDS), .cases = 1};
    if (option_value(plain->arguments, OPTION_ALL_INPUTS)) {
        if (!algorithm->inputs_below)
            return REFUSE(failure, "--all-inputs: %s takes no inputs", algorithm->name);
        variety->inputs_below = algorithm->inputs_below <= MOST_VALUES
                                    ? algorithm->inputs_below
                                    : least(algorithm->inputs_below, most(2, nodes));
    }
    for (int node = 1; node <= nodes && variety->cases <= MOST_CASES; node++)
        variety->cases *= most(1, variety->inputs_below) * (variety->has_all_uids ? node : 1);
    return variety->cases <= MOST_CASES ||
           REFUSE(failure, "on %s that is more than %s; take a smaller graph", show_count(nodes, "node").text,
                  show_count(MOST_CASES, "case").text);
}

static void add_list(struct one_case *one, enum option option, const int64_t *values, int count)
{
    const char *list = "";

    for (int i = 0; i < count; i++)
        list = arena_format(&one->arena, "%s%s%" PRId64, list, i ? "," : "", values[i]);
    PUSH(one->arguments.options, (struct argument){option, list});
}

/* The case's number has a digit for each input, and one for each swap that shuffles the UIDs. */
static void spell_case(struct one_case *one, const struct variety *variety, int nodes, int64_t number)
{
    int64_t *values = arena_allocate(&one->arena, (size_t)nodes, sizeof *values);

    for (int node = nodes; variety->inputs_below && node--; number /= variety->inputs_below)
        values[node] = number % variety->inputs_below;
    if (variety->inputs_below)
        add_list(one, OPTION_INPUTS, values, nodes);
    for (int node = 0; variety->has_all_uids && node < nodes; number /= ++node) {
        int64_t place = node - number % (node + 1);

        values[node] = values[place];
        values[place] = node;
    }
    if (variety->has_all_uids)
        add_list(one, OPTION_UIDS, values, nodes);
}

void cases_free(struct exploration *exploration)
{
    struct one_case *one = (struct one_case *)exploration;

    if (!one)
        return;
    exploration_free(exploration);
    arguments_free(&one->arguments);
    arena_free(&one->arena);
    free(one);
}

static void add_to_counts(struct survey *survey, const struct search *search)
{
    survey->variety.states += search->states;
    survey->variety.schedules += search->board->schedules;
    survey->variety.walked += search->is_walked;
    survey->proved += search->exhaustive;
    survey->outcomes += search->outcomes;
    survey->is_pruned |= search->is_pruned;
    if (search->shortfall && !*survey->shortfall)
        snprintf(survey->shortfall, sizeof survey->shortfall, "%s", search->shortfall);
}

static void keep_better(struct survey *survey, struct exploration *exploration)
{
    struct exploration *dropped = survey->kept;

    if (dropped && dropped->search.found && !exploration->search.found) {
        dropped = exploration;
        search_inherit(&survey->kept->search, &exploration->search);
    } else {
        survey->kept = exploration;
    }
    cases_free(dropped);
}

/* With no schedules it goes through the states instead. */
static bool search_case(struct survey *survey, int64_t number, int64_t schedules, int64_t until_us)
{
    const struct exploration *plain = survey->plain;
    struct one_case *one = allocate(1, sizeof *one);
    struct exploration *exploration = &one->exploration;
    struct search *search = &exploration->search;

    one->arguments = arguments_copy(plain->arguments);
    spell_case(one, &survey->variety, plain->setup.topology.node_count, number);
    exploration->arguments = &one->arguments;
    exploration->variety = survey->variety;

    bool well = exploration_prepare(exploration, plain->setup.algorithm, survey->failure);

    if (well) {
        search->progress = plain->search.progress;
        search->budget_us = most(MILLISECOND, until_us - monotonic_us());
        search->part = (struct search_part){survey->variety.schedules,
                                            schedules ? schedules : LEAST_SCHEDULES, !schedules};
        if (survey->kept)
            search_inherit(search, &survey->kept->search);
        well = exploration_search(exploration, survey->failure);
    }
    if (well)
        add_to_counts(survey, search);
    keep_better(survey, exploration);
    return well;
}

static bool is_settled(const struct survey *survey)
{
    const struct search *search = survey->kept ? &survey->kept->search : NULL;

    return search && search->found &&
           (search->explorer->goal.kind != GOAL_MAXIMUM || search->board->failure.status);
}

/* In an order that jumps about, in case the time runs out. The step is a prime above any number of cases. */
static bool go_round(struct survey *survey, int64_t schedules, int64_t until_us)
{
    enum { STEP = 1000003 };

    for (int64_t i = 0;
         i < survey->variety.cases && !is_settled(survey) && (!survey->kept || monotonic_us() < until_us);
         i++)
        if (!search_case(survey, i * STEP % survey->variety.cases, survey->kept ? schedules : FIRST_SCHEDULES,
                         until_us))
            return false;
    return true;
}

static void sum_up(const struct survey *survey)
{
    struct exploration *exploration = survey->kept;
    struct search *search = &exploration->search;

    exploration->variety = survey->variety;
    search->states = survey->variety.states;
    search->board->schedules = survey->variety.schedules;
    search->outcomes = survey->outcomes;
    search->is_pruned = survey->is_pruned;
    search->is_walked = survey->variety.walked == survey->variety.cases;
    search->exhaustive = survey->proved == survey->variety.cases;
    search->shortfall = search->exhaustive || is_settled(survey) ? NULL
                        : *survey->shortfall
                            ? arena_format(&exploration->setup.arena, "%s", survey->shortfall)
                            : walk_out_of_time;
}

/* A few schedules of each case find most bugs. Then come the walks, and then more schedules. */
struct exploration *cases_search(const struct exploration *plain, struct failure *failure)
{
    struct survey survey = {plain, failure};
    int64_t began_us = monotonic_us(), budget_us = plain->search.budget_us;

    bool well = check_not_given(plain->arguments, OPTION_ALL_INPUTS, OPTION_INPUTS, failure) &&
                check_not_given(plain->arguments, OPTION_ALL_UIDS, OPTION_UIDS, failure) &&
                count_cases(plain, &survey.variety, failure) &&
                go_round(&survey, most(LEAST_SCHEDULES, FIRST_SCHEDULES / survey.variety.cases),
                         began_us + budget_us / 4) &&
                go_round(&survey, 0, began_us + budget_us / 8 * 7);

    while (well && survey.proved < survey.variety.cases && !is_settled(&survey) &&
           monotonic_us() < began_us + budget_us)
        well = go_round(&survey, LATER_SCHEDULES, began_us + budget_us);
    if (!well) {
        cases_free(survey.kept);
        return NULL;
    }
    sum_up(&survey);
    return survey.kept;
}
