#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/os/files.h"
#include "cli/commands.h"
#include "views/terminal.h"

#define PLACEHOLDER "my_tree"

EMBED(starter, "examples/my_tree.c");

static void write_starter(const char *name, FILE *file)
{
    const char *rest = starter;

    for (const char *found; (found = strstr(rest, PLACEHOLDER)); rest = found + strlen(PLACEHOLDER))
        fprintf(file, "%.*s%s", (int)(found - rest), rest, name);
    fputs(rest, file);
}

static bool create(const char *stem, struct failure *failure)
{
    const char *name = basename(stem);
    char *path = format_text("%s.c", stem);
    struct draft draft = {0};
    bool well = ((*name && *name != '-' &&
                  !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")]) ||
                 REFUSE(failure, "\"%s\" is no name; use letters, digits, _ and -", name)) &&
                (access(path, F_OK) != 0 || REFUSE(failure, "%s exists already", path)) &&
                draft_open(&draft, path, failure);

    if (well)
        write_starter(name, draft.file);
    well = well && draft_commit(&draft, failure);
    if (well)
        remark("wrote %s; try `asynet run %s%s`", path, strchr(path, '/') ? "" : "./", path);
    draft_close(&draft);
    free(path);
    return well;
}

int command_new(const struct arguments *arguments, struct failure *failure)
{
    const char *word = arguments->words.count == 1 ? arguments->words.at[0] : NULL;
    size_t length = word ? strlen(word) : 0;
    char *stem =
        format_text("%.*s", (int)(length > 2 && strcmp(word + length - 2, ".c") == 0 ? length - 2 : length),
                    word ? word : "");
    bool well = word ? create(stem, failure) : REFUSE(failure, "give one name, as in `asynet new mine`");

    free(stem);
    return well ? STATUS_OK : (int)failure->status;
}
