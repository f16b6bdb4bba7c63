/* A command's arguments, sorted into options and other words but not yet interpreted. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdio.h>

#include "base/failure.h"

/* A command takes the options of the groups that it names. */
enum option_group {
    GROUP_GRAPH = 1 << 0,
    GROUP_LINKS = 1 << 1,
    GROUP_RUN = 1 << 2,
    GROUP_TIMED = 1 << 3,
    GROUP_DATA = 1 << 4,
    GROUP_ALL = 0xffffff,
};

enum option {
#define OPTION(id, ...) OPTION_##id,
#include "cli/options.def"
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
    char **command; /* what follows --, or NULL */
};

/* `argv` ends with NULL. */
bool arguments_parse(struct arguments *arguments, char **argv, unsigned groups, struct failure *failure);
void arguments_free(struct arguments *arguments);
/* The last one given, or NULL. */
const char *option_value(const struct arguments *arguments, enum option option);
/* Puts the option and its value before a failure, and is false. */
bool blame_option(enum option option, const char *value, struct failure *failure);

void options_print_help(unsigned groups, FILE *file);

#endif
