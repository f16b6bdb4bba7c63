#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/os/files.h"
#include "cli/commands.h"
#include "views/terminal.h"

#define PLACEHOLDER "my_tree"

EMBED(c_starter, "examples/my_tree.c");
EMBED(python_starter, "examples/my_tree.py");

static void write_starter(const char *starter, const char *name, FILE *file)
{
    const char *rest = starter;

    for (const char *found; (found = strstr(rest, PLACEHOLDER)); rest = found + strlen(PLACEHOLDER))
        fprintf(file, "%.*s%s", (int)(found - rest), rest, name);
    fputs(rest, file);
}

static bool create(const char *stem, bool in_python, struct failure *failure)
{
    const char *name = basename(stem);
    char *path = format_text("%s.%s", stem, in_python ? "py" : "c");
    struct draft draft = {0};
    bool well = ((*name && *name != '-' &&
                  !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")]) ||
                 REFUSE(failure, "\"%s\" is no name; use letters, digits, _ and -", name)) &&
                (access(path, F_OK) != 0 || REFUSE(failure, "%s exists already", path)) &&
                draft_open(&draft, path, failure);

    if (well)
        write_starter(in_python ? python_starter : c_starter, name, draft.file);
    well = well && draft_commit(&draft, failure);
    if (well)
        remark("wrote %s; try `asynet run %s%s`", path, strchr(path, '/') ? "" : "./", path);
    draft_close(&draft);
    free(path);
    return well;
}

/* Takes the ending off, if it is there. */
static bool cut_ending(char *name, const char *ending)
{
    char *dot = strrchr(name, '.');
    bool is_there = dot && dot > name && strcmp(dot, ending) == 0;

    if (is_there)
        *dot = '\0';
    return is_there;
}

int command_new(const struct arguments *arguments, struct failure *failure)
{
    if (arguments->words.count != 1) {
        failure_set(failure, STATUS_BAD_INPUT, "give one name, as in `asynet new mine`");
        return STATUS_BAD_INPUT;
    }

    char *stem = format_text("%s", arguments->words.at[0]);
    bool in_python = cut_ending(stem, ".py") || option_value(arguments, OPTION_PYTHON);

    if (!in_python)
        cut_ending(stem, ".c");

    bool well = create(stem, in_python, failure);

    free(stem);
    return well ? STATUS_OK : (int)failure->status;
}
