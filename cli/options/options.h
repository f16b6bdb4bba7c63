/* A command's arguments, sorted into options and other words but not yet interpreted. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#include "base/failure.h"

/* A command takes the options of the groups that it names. */
enum option_group {
    GROUP_GRAPH = 1 << 0,
    GROUP_LINKS = 1 << 1,
    GROUP_RUN = 1 << 2,
    GROUP_SHAPER = 1 << 3,
    GROUP_TIMED = 1 << 4,
    GROUP_HOSTING = 1 << 5,
    GROUP_SWEEP = 1 << 6,
    GROUP_JOBS = 1 << 7,
    GROUP_EXPLORE = 1 << 8,
    GROUP_CHECK = 1 << 9,
    GROUP_SEARCH = 1 << 10,
    GROUP_PIPE = 1 << 11,
    GROUP_KEY = 1 << 12,
    GROUP_CLUSTER = 1 << 13,
    GROUP_CONVERT = 1 << 14,
    GROUP_DATA = 1 << 15,
    GROUP_SUMMARY = 1 << 16,
    GROUP_RECORD = 1 << 17,
    GROUP_PAGE = 1 << 18,
    GROUP_SVG = 1 << 19,
    GROUP_DOT = 1 << 20,
    GROUP_WATCH = 1 << 21,
    GROUP_DIAGRAM = 1 << 22,
    GROUP_STUDIO = 1 << 23,
    GROUP_NEW = 1 << 24,
    GROUP_LAB = 1 << 25,
    GROUP_IN_LAB = 1 << 26,
    GROUP_TEST = 1 << 27,
    GROUP_EVERY_COMMAND = 1 << 28, /* so that --help belongs to a command with no other options */
    GROUP_ALL = 0x1fffffff,
    GROUP_RUN_OR_LAB = GROUP_RUN | GROUP_LAB,
    GROUP_HOSTING_OR_LAB = GROUP_HOSTING | GROUP_LAB,
    GROUP_FAULTS = GROUP_RUN_OR_LAB | GROUP_TEST,
    GROUP_CLIENTS = GROUP_HOSTING | GROUP_TEST,

    GROUPS_OF_A_RUN = GROUP_GRAPH | GROUP_LINKS | GROUP_RUN | GROUP_SHAPER | GROUP_TIMED,
    GROUPS_OF_PICTURES = GROUP_PAGE | GROUP_SVG | GROUP_DOT | GROUP_DIAGRAM,
    GROUPS_OF_OUTPUT = GROUP_DATA | GROUP_SUMMARY | GROUP_RECORD | GROUP_WATCH | GROUPS_OF_PICTURES,
};

enum option {
#define OPTION(id, ...) OPTION_##id,
#include "cli/options/options.def"
#undef OPTION
    OPTION_COUNT
};

struct option_spec {
    const char *name;
    char letter;
    const char *value; /* NULL for a flag */
    unsigned groups;
    const char *help;
};

extern const struct option_spec option_specs[OPTION_COUNT];

struct argument {
    enum option option;
    const char *value; /* "" for a flag */
};

/* It starts as zeros, and borrows its texts. */
struct arguments {
    VECTOR(struct argument) options;
    VECTOR(const char *) words;
    char **command;  /* what follows --, or NULL */
    unsigned groups; /* of the command */
};

/* `argv` ends with NULL. */
bool arguments_parse(struct arguments *arguments, char **argv, unsigned groups, struct failure *failure);
struct arguments arguments_copy(const struct arguments *arguments);
void arguments_free(struct arguments *arguments);
/* The last one given, or NULL. */
const char *option_value(const struct arguments *arguments, enum option option);
/* Puts the option and its value before a failure, and is false. */
bool blame_option(enum option option, const char *value, struct failure *failure);

/* An integer option within limits, or what `value` holds if it is not given. */
bool option_integer(const struct arguments *arguments, enum option option, int64_t low, int64_t high,
                    int64_t *value, struct failure *failure);
/* The same for one of some choices, which by default is the first. */
bool option_choice(const struct arguments *arguments, enum option option, const char *const *choices,
                   int *index, struct failure *failure);
/* The same for a duration above 0. */
bool option_duration(const struct arguments *arguments, enum option option, int64_t *duration_us,
                     struct failure *failure);

/* Adds an option, and its value if it has one, to a JSON array of words. */
void command_add(json_t *words, enum option option, const char *value);
/* Such an array as it is typed, for the caller to free. */
char *command_spell(const json_t *words);

/* Of two options with one name, a command takes the first that is in its groups. */
bool option_is_taken(const struct option_spec *spec, unsigned groups);
const char *option_help(const struct option_spec *spec, struct arena *arena);
void options_print_help(unsigned groups, FILE *file);

#endif
