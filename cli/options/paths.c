#include "cli/options/paths.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/text.h"
#include "cli/options/endings.h"

static const enum option output_options[] = {OPTION_TRACE, OPTION_HISTORY, OPTION_HTML, OPTION_SVG,
                                             OPTION_DOT,   OPTION_DIAGRAM, OPTION_CSV,  OPTION_OUTPUT};

/* A file that exists is known by its inode, and one that does not by its folder's and its name. */
struct identity {
    bool known;
    struct stat status;
    const char *name; /* in that folder, or "" */
};

/* "-" is the given standard stream. */
static struct identity identify(const char *path, int stream)
{
    struct identity identity = {.name = ""};

    identity.known =
        (strcmp(path, "-") == 0 ? fstat(stream, &identity.status) : stat(path, &identity.status)) == 0;
    if (identity.known)
        return identity;

    char *copy = format_text("%s", path);

    identity.name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    identity.known = stat(dirname(copy), &identity.status) == 0;
    free(copy);
    return identity;
}

static bool is_same(struct identity a, struct identity b)
{
    return a.known && b.known && a.status.st_dev == b.status.st_dev && a.status.st_ino == b.status.st_ino &&
           strcmp(a.name, b.name) == 0;
}

/* One output, while it is held against the inputs. */
struct output {
    const char *what, *path;
    struct identity identity;
    struct failure *failure;
};

static bool spares(const struct output *output, const char *input)
{
    return !S_ISREG(output->identity.status.st_mode) ||
           !is_same(output->identity, identify(input, STDIN_FILENO)) ||
           REFUSE(output->failure, "%s %s would overwrite %s, which this command reads; choose another name",
                  output->what, output->path, strcmp(input, "-") == 0 ? "the file on standard input" : input);
}

/* A name without a dot or a slash is of the catalogue. */
static bool spares_algorithm(const struct output *output, const char *name)
{
    return !strpbrk(name, "./") || spares(output, name);
}

static bool spares_setting(const struct output *output, const char *assignment)
{
    char *copy = format_text("%s", assignment), *value = copy;

    text_split(&value, "=");
    value = value ? text_trim(value) : NULL;

    bool spared = !value || *value != '@' || spares(output, value + 1);

    free(copy);
    return spared;
}

static bool spares_program(const struct output *output, const char *word)
{
    struct arena arena = {0};
    char *folders = getenv("PATH") && !strchr(word, '/') ? arena_format(&arena, "%s", getenv("PATH")) : NULL;
    bool spared = spares(output, word);

    for (char *folder; spared && (folder = strsep(&folders, ":"));)
        spared = spares(output, arena_format(&arena, "%s/%s", folder, word));
    arena_free(&arena);
    return spared;
}

/* Any word of a shell command may name a file: as the shell expands it, or within a longer one, as in
 * `sh -c 'python3 node.py'` or --script=node.py. */
static bool spares_command(const struct output *output, const char *command)
{
    char *copy = format_text("%s", command), *rest = copy;
    bool spared = true;
    wordexp_t words;

    if (wordexp(command, &words, WRDE_NOCMD) == 0) {
        for (size_t i = 0; spared && i < words.we_wordc; i++)
            spared = spares_program(output, words.we_wordv[i]);
        wordfree(&words);
    }
    for (char *word; spared && (word = strsep(&rest, " \t\n'\"`;&|<>()="));)
        spared = !*word || spares_program(output, word);
    free(copy);
    return spared;
}

static bool spares_option(const struct output *output, const struct argument *argument)
{
    switch (argument->option) {
    case OPTION_TOPOLOGY:
    case OPTION_KEY_FILE:
    case OPTION_CHECKS:
        return spares(output, argument->value);
    case OPTION_SET:
        return spares_setting(output, argument->value);
    case OPTION_EXEC:
    case OPTION_SERVICE:
    case OPTION_READY:
        return spares_command(output, argument->value);
    default:
        return true;
    }
}

static bool spares_inputs(const struct output *output, const struct arguments *arguments)
{
    bool spared = true;

    for (size_t i = 0; spared && i < arguments->words.count; i++)
        spared = (arguments->groups & GROUP_RUN ? spares_algorithm : spares)(output, arguments->words.at[i]);
    for (size_t i = 0; spared && i < arguments->options.count; i++)
        spared = spares_option(output, &arguments->options.at[i]);
    return spared;
}

/* A device such as /dev/null keeps nothing, so outputs may share it. */
static bool spares_outputs(const struct output *output, const struct arguments *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *other = option_value(arguments, output_options[i]);

        if (other && ((strcmp(other, "-") == 0 && strcmp(output->path, "-") == 0) ||
                      (is_same(output->identity, identify(other, STDOUT_FILENO)) &&
                       !S_ISCHR(output->identity.status.st_mode))))
            return REFUSE(output->failure, "--%s and %s both name %s; give each a file of its own",
                          option_specs[output_options[i]].name, output->what, output->path);
    }
    return true;
}

/* As after `--trace out > out`. A link such as /dev/stdout says that the same file is meant. */
static bool spares_standard_output(const struct output *output)
{
    struct stat status;

    return strcmp(output->path, "-") == 0 || lstat(output->path, &status) != 0 || !S_ISREG(status.st_mode) ||
           !is_same(output->identity, identify("-", STDOUT_FILENO)) ||
           REFUSE(output->failure, "%s and standard output both go to %s; give each a file of its own",
                  output->what, output->path);
}

/* Against the inputs, and so many of the output options. */
static bool check_output(const struct arguments *arguments, const char *what, const char *path, size_t others,
                         struct failure *failure)
{
    struct output output = {what, path, identify(path, STDOUT_FILENO), failure};

    return (!S_ISREG(output.identity.status.st_mode) || spares_inputs(&output, arguments)) &&
           spares_outputs(&output, arguments, others) && spares_standard_output(&output);
}

bool paths_check_output(const struct arguments *arguments, const char *what, const char *path,
                        struct failure *failure)
{
    return check_output(arguments, what, path, COUNT_OF(output_options), failure);
}

/* The arguments do not name all that a command reads, such as a header. And `--html *.edn` takes the first
 * input for the output. What the shell made standard output is the user's to lose. */
static bool spares_other_work(enum option option, const char *path, struct failure *failure)
{
    struct identity identity = identify(path, STDOUT_FILENO);

    if (!S_ISREG(identity.status.st_mode) || !identity.status.st_size ||
        is_same(identity, identify("-", STDOUT_FILENO)))
        return true;

    char *target = realpath(path, NULL);
    const char *kind = ending_foreign_to(option, path);

    if (!kind && target)
        kind = ending_foreign_to(option, target);
    free(target);
    return !kind ||
           REFUSE(
               failure,
               "--%s %s would overwrite what seems to be %s; choose another name, or remove the file first",
               option_specs[option].name, path, kind);
}

bool paths_check(const struct arguments *arguments, struct failure *failure)
{
    struct arena arena = {0};
    bool apart = true;

    for (size_t i = 0; apart && i < COUNT_OF(output_options); i++) {
        const char *path = option_value(arguments, output_options[i]);

        apart = !path ||
                (check_output(arguments, arena_format(&arena, "--%s", option_specs[output_options[i]].name),
                              path, i, failure) &&
                 spares_other_work(output_options[i], path, failure));
    }
    arena_free(&arena);
    return apart;
}

bool paths_check_input(const struct arguments *arguments, const char *path, struct failure *failure)
{
    return paths_check(&(struct arguments){.options = {arguments->options.at, arguments->options.count},
                                           .words = {&path, 1}},
                       failure);
}
