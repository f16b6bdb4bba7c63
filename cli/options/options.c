#include "cli/options/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "engine/scenario/settings.h"
#include "engine/values/value_json.h"
#include "views/terminal.h"

enum { HELP_COLUMN = 26 };

const struct option_spec option_specs[OPTION_COUNT] = {
#define OPTION(id, name, letter, value, groups, help) {name, letter, value, GROUP_##groups, help},
#include "cli/options/options.def"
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

/* A negative number and "-" are values. */
static bool looks_like_option(const char *word)
{
    if (word[0] != '-' || !word[1])
        return false;
    for (const struct option_spec *spec = option_specs; spec < option_specs + OPTION_COUNT; spec++)
        if (word[1] == spec->letter)
            return true;
    return word[1] == '-';
}

/* Then the word after --csv is its file, and not the algorithm. */
static bool varies_the_algorithm(char **argv)
{
    for (; *argv; argv++)
        if (strcasestr(*argv, "algorithm=") == *argv || strcasestr(*argv, "--vary=algorithm=") == *argv)
            return true;
    return false;
}

bool arguments_parse(struct arguments *arguments, char **argv, unsigned groups, struct failure *failure)
{
    bool needs_no_word = varies_the_algorithm(argv);

    arguments->groups = groups;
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
        /* A value in brackets may be left out. */
        if (!value && spec->value && strcmp(spec->value, "[FILE]") == 0 &&
            (!*argv || **argv == '-' || !(arguments->words.count || needs_no_word)))
            value = *argv && strcmp(*argv, "-") == 0 ? *argv++ : "-";
        if (!value && spec->value && !*argv)
            return REFUSE(failure, "--%s needs a value: --%s %s", spec->name, spec->name, spec->value);
        if (!value && spec->value && looks_like_option(*argv))
            return REFUSE(
                failure,
                "--%1$s needs a value, but %2$s follows it; write --%1$s %3$s, or --%1$s=%2$s if that is meant",
                spec->name, *argv, spec->value);
        PUSH(arguments->options, (struct argument){option, value         ? value + (*value == '=')
                                                           : spec->value ? *argv++
                                                                         : ""});
    }
    return true;
}

struct arguments arguments_copy(const struct arguments *arguments)
{
    struct arguments copy = {.command = arguments->command, .groups = arguments->groups};

    for (size_t i = 0; i < arguments->options.count; i++)
        PUSH(copy.options, arguments->options.at[i]);
    for (size_t i = 0; i < arguments->words.count; i++)
        PUSH(copy.words, arguments->words.at[i]);
    return copy;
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

bool option_integer(const struct arguments *arguments, enum option option, int64_t low, int64_t high,
                    int64_t *value, struct failure *failure)
{
    const char *text = option_value(arguments, option);

    return !text || parse_integer(text, low, high, value, failure) || blame_option(option, text, failure);
}

bool option_choice(const struct arguments *arguments, enum option option, const char *const *choices,
                   int *index, struct failure *failure)
{
    const char *text = option_value(arguments, option);

    *index = 0;
    return !text || parse_choice(text, choices, index, failure) || blame_option(option, text, failure);
}

bool option_duration(const struct arguments *arguments, enum option option, int64_t *duration_us,
                     struct failure *failure)
{
    const char *text = option_value(arguments, option);

    return !text ||
           (parse_duration(text, duration_us, failure) &&
            (*duration_us > 0 || REFUSE(failure, "it must be longer than 0"))) ||
           blame_option(option, text, failure);
}

void command_add(json_t *words, enum option option, const char *value)
{
    const struct option_spec *spec = &option_specs[option];

    if (spec->value && looks_like_option(value)) {
        char *word = format_text("--%s=%s", spec->name, value);

        json_array_append_new(words, text_to_json(word));
        free(word);
        return;
    }
    json_array_append_new(words, spec->letter ? json_sprintf("-%c", spec->letter)
                                              : json_sprintf("--%s", spec->name));
    if (spec->value)
        json_array_append_new(words, text_to_json(value));
}

char *command_spell(const json_t *words)
{
    struct arena arena = {0};
    char *text;
    size_t size, i;
    FILE *file = open_memstream(&text, &size);
    json_t *word;

    json_array_foreach (words, i, word)
        fprintf(file, "%s%s", i ? " " : "", text_shell_quote(&arena, json_string_value(word)));
    fclose(file);
    arena_free(&arena);
    return text;
}

bool option_is_taken(const struct option_spec *spec, unsigned groups)
{
    for (const struct option_spec *earlier = option_specs; earlier < spec; earlier++)
        if (earlier->groups & groups && strcmp(earlier->name, spec->name) == 0)
            return false;
    return spec->groups & groups;
}

const char *option_help(const struct option_spec *spec, struct arena *arena)
{
    const char *help = spec->help;

    for (const struct fault_kind *kind = fault_kinds; spec == &option_specs[OPTION_AT] && kind->name; kind++)
        help = arena_format(arena, "%s %s%s%s%s", help, kind->name, *kind->usage ? " " : "", kind->usage,
                            kind[1].name ? "," : "");
    return help;
}

void options_print_help(unsigned groups, FILE *file)
{
    struct arena arena = {0};

    for (const struct option_spec *spec = option_specs; spec < option_specs + OPTION_COUNT; spec++) {
        if (!option_is_taken(spec, groups))
            continue;

        int column = spec->letter ? fprintf(file, "  -%c, ", spec->letter) : fprintf(file, "  ");

        column += fprintf(file, "--%s %s", spec->name, spec->value ? spec->value : "");
        print_wrapped(file, option_help(spec, &arena), column, HELP_COLUMN);
    }
    arena_free(&arena);
}
