#include "cli/sweep/variation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/run/configure.h"
#include "engine/scenario/settings.h"

#define DIGITS "0123456789."

/* In the unit of the range's start. */
static bool parse_bound(const char *text, const char *unit, double *value, struct failure *failure)
{
    struct failure no_time;
    int64_t duration_us, unit_us;
    char *rest, one[32];

    snprintf(one, sizeof one, "1%s", unit);
    *value = strtod(text, &rest);
    if (rest != text && (!*rest || strcasecmp(rest, unit) == 0))
        return true;
    if (!parse_duration(text, &duration_us, &no_time) || !parse_duration(one, &unit_us, &no_time) || !unit_us)
        return REFUSE(failure, "\"%s\" does not fit the start of the range", text);
    *value = (double)duration_us / (double)unit_us;
    return true;
}

/* [PREFIX]FIRST..LAST[:STEP], as in ring:8..32:8. Times need the step, as --delay takes a range itself. */
static bool add_range(struct variation *variation, value_list *values, char *text, struct failure *failure)
{
    char *dots = strstr(text, ".."), *colon = dots ? strchr(dots, ':') : NULL, *number = dots, *unit;
    double first, last, step = 1;

    if (!dots || (!colon && dots[2 + strspn(dots + 2, DIGITS)])) {
        PUSH(*values, text);
        return true;
    }
    *dots = '\0';
    if (colon)
        *colon = '\0';
    while (number > text && !strchr(DIGITS, number[-1]))
        number--;
    while (number > text && strchr(DIGITS, number[-1]))
        number--;
    first = strtod(number, &unit);
    if (unit == number)
        return REFUSE(failure, "a range is FIRST..LAST:STEP, as in 10ms..100ms:10ms");
    if (!*unit)
        unit = dots + 2 + strspn(dots + 2, DIGITS);
    if (!parse_bound(dots + 2, unit, &last, failure) ||
        (colon && !parse_bound(colon + 1, unit, &step, failure)))
        return false;
    if (!(step > 0 && last >= first))
        return REFUSE(failure, "a range goes upwards, by a step above 0");
    if ((last - first) / step + (double)values->count >= SWEEP_VALUE_LIMIT)
        return REFUSE(failure, "that is more than %s values", show_number(SWEEP_VALUE_LIMIT).text);
    for (int i = 0, steps = (int)floor((last - first) / step + 1e-9); i <= steps; i++)
        PUSH(*values, arena_format(&variation->arena, "%.*s%.15g%s", (int)(number - text), text,
                                   round((first + i * step) * 1e9) / 1e9, unit));
    return true;
}

/* In `topology=random:8,0.3` the comma belongs to the one value. */
static const char *choose_separators(const char *text, enum option option)
{
    const char *comma = strchr(text, ',');

    if (strchr(text, ';') || option == OPTION_AT || option == OPTION_EXEC)
        return ";";
    if (strchr(text, ' '))
        return " ";
    return option == OPTION_TOPOLOGY && comma && (strchr(DIGITS, comma[1]) || !strpbrk(comma, ":.")) ? ";"
                                                                                                     : ",";
}

static bool parse_values(struct variation *variation, value_list *values, char *text, enum option option,
                         struct failure *failure)
{
    const char *separators = choose_separators(text, option);

    for (char *value; (value = text_split(&text, separators));) {
        size_t length = strlen(value);

        if (length && value[length - 1] == ',')
            value[length - 1] = '\0';
        if (*value && !add_range(variation, values, value, failure))
            return false;
    }
    return values->count || REFUSE(failure, "there is no value");
}

/* What follows the prefix, or NULL. */
static const char *after(const char *prefix, const char *name)
{
    return strncasecmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* One that sets up a run and takes a value, or OPTION_COUNT. */
static enum option find_run_option(const char *name)
{
    enum option option = 0;

    while (option < OPTION_COUNT &&
           !(option_specs[option].groups & (GROUPS_OF_A_RUN | GROUP_HOSTING) && option_specs[option].value &&
             strcasecmp(name, option_specs[option].name) == 0))
        option++;
    return option;
}

/* Those of --vary algorithm=, or else the command's own. */
static bool list_algorithms(struct variation *variation, value_list *names, struct failure *failure)
{
    const struct arguments *arguments = variation->arguments;

    for (size_t i = 0; i < arguments->options.count; i++) {
        char *values = arena_format(&variation->arena, "%s", arguments->options.at[i].value);

        if (arguments->options.at[i].option == OPTION_VARY &&
            strcasecmp(text_split(&values, "="), "algorithm") == 0 && values)
            return parse_values(variation, names, text_trim(values), OPTION_COUNT, failure);
    }
    if (arguments->words.count)
        PUSH(*names, arguments->words.at[0]);
    return true;
}

static bool find_setting(struct variation *variation, const char *name, bool *found, struct failure *failure)
{
    value_list names = {0};
    bool well = list_algorithms(variation, &names, failure);

    for (size_t i = 0; well && !*found && i < names.count; i++) {
        const struct asynet_algorithm *algorithm = find_algorithm(names.at[i], failure);

        well = algorithm != NULL;
        *found = well && settings_find(algorithm, name, &variation->arena);
    }
    free(names.at);
    return well;
}

static bool name_option(struct target *target, const char *name, struct failure *failure)
{
    target->option = find_run_option(name);
    if (target->option == OPTION_COUNT)
        return REFUSE(failure, "a run has no option --%s that takes a value", name);
    return target->option != OPTION_SEED || REFUSE(failure, "seeds vary with --seeds");
}

static bool name_link(struct variation *variation, struct target *target, const char *name,
                      struct failure *failure)
{
    const char *dot = strrchr(name, '.');

    if (!dot || dot == name)
        return REFUSE(failure, "write link.a-b.delay, or another setting of the link");
    target->option = OPTION_LINK;
    target->prefix = arena_format(&variation->arena, "%.*s:%s=", (int)(dot - name), name, dot + 1);
    return true;
}

/* A bare name that is both a setting and an option means the setting. */
static bool parse_name(struct variation *variation, struct target *target, const char *name,
                       struct failure *failure)
{
    bool is_setting = find_run_option(name) == OPTION_COUNT;

    target->option = OPTION_COUNT;
    target->prefix = "";
    if (strcasecmp(name, "algorithm") == 0)
        return true;
    if (after("link.", name))
        return name_link(variation, target, after("link.", name), failure);
    if (after("option.", name))
        return name_option(target, after("option.", name), failure);
    if (!is_setting && !find_setting(variation, name, &is_setting, failure))
        return false;
    if (!is_setting)
        return name_option(target, name, failure);
    target->option = OPTION_SET;
    target->prefix = arena_format(&variation->arena, "%s=", after("set.", name) ? after("set.", name) : name);
    return true;
}

static enum variable_kind kind_of(enum option option)
{
    if (option == OPTION_SET || option == OPTION_TOPOLOGY)
        return option == OPTION_SET ? VARIES_SETTING : VARIES_TOPOLOGY;
    return option != OPTION_COUNT && option != OPTION_DELAY && option_specs[option].groups & GROUP_LINKS
               ? VARIES_IMPAIRMENT
               : VARIES_OTHER;
}

static bool is_varied(const struct variation *variation, struct target target)
{
    for (size_t i = 0; i < variation->targets.count; i++)
        if (variation->targets.at[i].option == target.option &&
            strcasecmp(variation->targets.at[i].prefix, target.prefix) == 0)
            return true;
    return false;
}

static bool add_variable(struct variation *variation, const char *text, struct failure *failure)
{
    struct grid *grid = &variation->grid;
    char *values = arena_format(&variation->arena, "%s", text);
    const char *name = text_split(&values, "=");
    struct target target;

    if (!values)
        return REFUSE(failure, "write NAME=VALUES, as in loss=0%%,5%%,20%%");
    if (!parse_name(variation, &target, name, failure))
        return false;
    if (is_varied(variation, target))
        return REFUSE(failure, "%s is varied twice", name);
    PUSH(variation->targets, target);
    PUSH(grid->variables, (struct variable){name, kind_of(target.option)});
    return parse_values(variation, &grid->variables.at[grid->variables.count - 1].values, text_trim(values),
                        target.option, failure);
}

static bool read_seeds(struct variation *variation, struct failure *failure)
{
    const char *seeds = option_value(variation->arguments, OPTION_SEEDS),
               *seed = option_value(variation->arguments, OPTION_SEED);

    if (seeds && seed)
        return REFUSE(failure, "give --seed or --seeds, not both");
    if (!seeds) {
        PUSH(variation->grid.seeds, seed ? seed : "1");
        return true;
    }
    return parse_values(
               variation, &variation->grid.seeds,
               arena_format(&variation->arena, "%s%s",
                            seeds[strspn(seeds, "0123456789")] || strcmp(seeds, "0") == 0 ? "" : "1..",
                            seeds),
               OPTION_SEEDS, failure) ||
           blame_option(OPTION_SEEDS, seeds, failure);
}

/* Share N is share 0, so job arrays may count from either. */
static bool read_shard(struct variation *variation, struct failure *failure)
{
    struct grid *grid = &variation->grid;
    const char *text = option_value(variation->arguments, OPTION_SHARD);
    char *rest = arena_format(&variation->arena, "%s", text ? text : "1/1"), *share = text_split(&rest, "/");

    if (!(rest || REFUSE(failure, "write I/N, as in 2/8")) ||
        !parse_integer(rest, 1, SWEEP_RUN_LIMIT, &grid->stride, failure) ||
        !parse_integer(share, 0, grid->stride, &grid->first, failure))
        return blame_option(OPTION_SHARD, text, failure);
    grid->first = (grid->first + grid->stride - 1) % grid->stride;
    return true;
}

bool variation_init(struct variation *variation, const struct arguments *arguments, struct failure *failure)
{
    struct grid *grid = &variation->grid;

    variation->arguments = arguments;
    for (size_t i = 0; i < arguments->options.count; i++)
        if (arguments->options.at[i].option == OPTION_VARY &&
            !add_variable(variation, arguments->options.at[i].value, failure))
            return blame_option(OPTION_VARY, arguments->options.at[i].value, failure);
    if (!read_seeds(variation, failure) || !read_shard(variation, failure))
        return false;

    int64_t total = (int64_t)grid->seeds.count;

    for (size_t i = 0; i < grid->variables.count; i++)
        if ((total *= (int64_t)grid->variables.at[i].values.count) > SWEEP_RUN_LIMIT)
            return REFUSE(failure, "a sweep takes at most %s runs", show_number(SWEEP_RUN_LIMIT).text);
    grid->count = (total - grid->first + grid->stride - 1) / grid->stride;
    return true;
}

void variation_free(struct variation *variation)
{
    grid_free(&variation->grid);
    free(variation->targets.at);
    arena_free(&variation->arena);
}

struct arguments variation_all_arguments(const struct variation *variation, struct arena *arena)
{
    struct arguments all = arguments_copy(variation->arguments);

    for (size_t variable = 0; variable < variation->targets.count; variable++) {
        const struct target *target = &variation->targets.at[variable];
        const value_list *values = &variation->grid.variables.at[variable].values;

        for (size_t i = 0; i < values->count; i++)
            if (target->option == OPTION_COUNT)
                PUSH(all.words, values->at[i]);
            else
                PUSH(all.options,
                     (struct argument){target->option,
                                       arena_format(arena, "%s%s", target->prefix, values->at[i])});
    }
    return all;
}

struct arguments variation_arguments(const struct variation *variation, int64_t run, struct arena *arena)
{
    const struct grid *grid = &variation->grid;
    struct arguments arguments = {0};
    const char *algorithm = NULL;

    for (size_t i = 0; i < variation->arguments->options.count; i++) {
        struct argument argument = variation->arguments->options.at[i];

        if (option_specs[argument.option].groups & (GROUPS_OF_A_RUN | GROUP_HOSTING) &&
            argument.option != OPTION_SEED)
            PUSH(arguments.options, argument);
    }
    for (size_t i = 0; i < grid->variables.count; i++) {
        const struct target *target = &variation->targets.at[i];

        if (target->option == OPTION_COUNT)
            algorithm = grid_value(grid, run, i);
        else
            PUSH(arguments.options,
                 (struct argument){target->option,
                                   arena_format(arena, "%s%s", target->prefix, grid_value(grid, run, i))});
    }
    if (!option_value(&arguments, OPTION_NET))
        PUSH(arguments.options,
             (struct argument){OPTION_NET, option_value(&arguments, OPTION_EXEC) ? "udp" : "sim"});
    PUSH(arguments.options, (struct argument){OPTION_SEED, grid_seed(grid, run)});
    if (algorithm)
        PUSH(arguments.words, algorithm);
    for (size_t i = algorithm != NULL; i < variation->arguments->words.count; i++)
        PUSH(arguments.words, variation->arguments->words.at[i]);
    return arguments;
}
