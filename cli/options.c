#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/terminal.h"

enum { HELP_COLUMN = 26 };

const struct option_spec option_specs[OPTION_COUNT] = {
#define OPTION(id, name, letter, value, groups, help) {name, letter, value, GROUP_##groups, help},
#include "cli/options.def"
#undef OPTION
};

static bool find_option(const char *word, unsigned groups, enum option *option, struct failure *failure)
{
    bool is_long = word[1] == '-';
    char *name = format_text("%.*s", (int)strcspn(word, "="), word);
    struct nearest nearest = {.typed = name + 1 + is_long};
    bool elsewhere = false;

    for (*option = 0; *option < OPTION_COUNT; ++*option) {
        const struct option_spec *spec = &option_specs[*option];
        bool matches = is_long ? strcmp(nearest.typed, spec->name) == 0 : word[1] == spec->letter;

        if (matches && spec->groups & groups)
            break;
        elsewhere |= matches;
        if (spec->groups & groups)
            nearest_consider(&nearest, spec->name);
    }
    if (*option == OPTION_COUNT && elsewhere)
        failure_set(failure, STATUS_BAD_INPUT, "this command does not take %s", name);
    else if (*option == OPTION_COUNT)
        failure_set(failure, STATUS_BAD_INPUT, "there is no option %s; the nearest is --%s", name,
                    nearest.best);
    free(name);
    return *option < OPTION_COUNT;
}

bool arguments_parse(struct arguments *arguments, char **argv, unsigned groups, struct failure *failure)
{
    while (*argv) {
        const char *word = *argv++;
        enum option option;

        if (strcmp(word, "--") == 0) {
            arguments->command = argv;
            break;
        }
        if (word[0] != '-' || !word[1]) {
            PUSH(arguments->words, word);
            continue;
        }
        if (!find_option(word, groups, &option, failure))
            return false;

        const struct option_spec *spec = &option_specs[option];
        const char *value = word[1] == '-' ? strchr(word, '=') : word[2] ? word + 2 : NULL;

        if (value && !spec->value)
            return REFUSE(failure, "--%s takes no value", spec->name);
        if (!value && spec->value && !*argv)
            return REFUSE(failure, "--%s needs a value: --%s %s", spec->name, spec->name, spec->value);
        PUSH(arguments->options, (struct argument){option, value         ? value + (*value == '=')
                                                           : spec->value ? *argv++
                                                                         : ""});
    }
    return true;
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->options.at);
    free(arguments->words.at);
}

const char *option_value(const struct arguments *arguments, enum option option)
{
    for (size_t i = arguments->options.count; i--;)
        if (arguments->options.at[i].option == option)
            return arguments->options.at[i].value;
    return NULL;
}

bool blame_option(enum option option, const char *value, struct failure *failure)
{
    struct arena arena = {0};

    failure_prefix(failure, "--%s %s", option_specs[option].name, text_shell_quote(&arena, value));
    arena_free(&arena);
    return false;
}

void options_print_help(unsigned groups, FILE *file)
{
    for (const struct option_spec *spec = option_specs; spec < option_specs + OPTION_COUNT; spec++) {
        if (!(spec->groups & groups))
            continue;

        int column = spec->letter ? fprintf(file, "  -%c, ", spec->letter) : fprintf(file, "  ");

        column += fprintf(file, "--%s %s", spec->name, spec->value ? spec->value : "");
        print_wrapped(file, spec->help, column, HELP_COLUMN);
    }
}
