#include "cli/run/configure.h"

#include <stdlib.h>
#include <string.h>

#include "algorithms/catalogue.h"
#include "base/text.h"
#include "cli/plugin/plugin.h"
#include "cli/run/network.h"
#include "cli/run/problems.h"
#include "engine/scenario/scenario.h"
#include "views/terminal.h"

const struct asynet_algorithm *choose_algorithm(const struct arguments *arguments, struct failure *failure)
{
    if (arguments->words.count != 1) {
        if (arguments->words.count)
            failure_set(failure, STATUS_BAD_INPUT, "\"%s\" is a word too many; name one algorithm",
                        arguments->words.at[1]);
        else
            failure_set(failure, STATUS_BAD_INPUT,
                        "name an algorithm, such as spanning-tree; `asynet list` shows them");
        return NULL;
    }

    return find_algorithm(arguments->words.at[0], failure);
}

const struct asynet_algorithm *find_algorithm(const char *name, struct failure *failure)
{
    struct nearest nearest = {.typed = name};
    const struct asynet_algorithm *algorithm;

    if (strpbrk(name, "./"))
        return plugin_load(name, failure);
    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        if (strcasecmp(algorithm->name, nearest.typed) == 0)
            return algorithm;
        nearest_consider(&nearest, algorithm->name);
    }
    failure_set(failure, STATUS_BAD_INPUT,
                "there is no algorithm \"%s\"; did you mean %s? `asynet list` shows them all", nearest.typed,
                nearest.best);
    return NULL;
}

static bool add_checks(struct setup *setup, const struct arguments *arguments, struct failure *failure)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct argument *argument = &arguments->options.at[i];

        if (argument->option != OPTION_CHECKS)
            continue;
        if (setup->marking.file.path)
            return REFUSE(failure, "--checks takes one file, which can import others");
        if (!plugin_add_checks(setup, argument->value, failure))
            return WITHIN(failure, "--checks");
    }
    return true;
}

bool configure_algorithm(struct setup *setup, const struct asynet_algorithm *algorithm,
                         const struct arguments *arguments, struct failure *failure)
{
    struct scenario_choice *choices = allocate(arguments->options.count, sizeof *choices);
    struct scenario scenario = {algorithm, choices, .problems = standard_problems,
                                .read_file = confinement.read_file};

    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct argument *argument = &arguments->options.at[i];
        const char *name = option_specs[argument->option].name;

        if (scenario_has_option(name))
            choices[scenario.choice_count++] = (struct scenario_choice){name, argument->value};
    }
    plugin_prepare_setup(setup, algorithm);

    bool built = add_checks(setup, arguments, failure) && scenario_build(&scenario, setup, failure);

    free(choices);
    return built;
}

/* A process is in one lab, for good. */
bool configure_lab(struct setup *setup, const struct arguments *arguments, struct failure *failure)
{
    static struct lab lab;
    static bool is_joined;

    if (option_value(arguments, OPTION_TOPOLOGY) || !getenv(LAB_VARIABLE))
        return true;
    setup->lab = &lab;
    return is_joined || (is_joined = lab_join(&lab, failure));
}

/* As far as it is known before the network is built. */
static bool uses_weights(const struct asynet_algorithm *algorithm, const struct arguments *arguments)
{
    const char *chosen = option_value(arguments, OPTION_PROBLEM);

    for (const struct problem *problem = standard_problems; chosen && problem->name; problem++)
        if (strcasecmp(chosen, problem->name) == 0 && checks_read_weights(problem->checks))
            return true;
    return plugin_reads_weights(algorithm) || checks_read_weights(algorithm->problem);
}

bool configure_run(struct setup *setup, const struct asynet_algorithm *algorithm,
                   const struct arguments *arguments, struct failure *failure)
{
    const char *spec = option_value(arguments, OPTION_TOPOLOGY);

    if (!configure_lab(setup, arguments, failure))
        return false;
    setup->topology_name = spec                ? spec
                           : setup->lab        ? "the lab"
                           : algorithm->sample ? algorithm->sample
                                               : "ring:6";
    setup->weighted = uses_weights(algorithm, arguments);
    if (!read_seed(arguments, &setup->seed, failure) || !build_network_of_run(arguments, setup, failure) ||
        !configure_algorithm(setup, algorithm, arguments, failure))
        return false;
    if (!setup->weighted && option_value(arguments, OPTION_WEIGHT))
        remark_once("%s reads no weights, so --weight changes nothing", algorithm->name);
    if (setup->source && marking_is_chosen(&setup->marking) && setup->topology_name == algorithm->sample)
        remark_once("%s chose its own topology, %s; to mark it, choose one with -t", algorithm->name,
                    algorithm->sample);
    return true;
}
