#include <stdlib.h>

#include "cli/commands.h"
#include "cli/lab/fan_out.h"
#include "cli/lab/shell.h"

static int execute(const struct lab *lab, const char *nodes, char **command, struct failure *failure)
{
    int32_t node;

    if (lab_parse_node(lab, nodes, &node, &(struct failure){0}))
        return shell_become(lab, node, -1, command);

    bool *chosen = lab_parse_nodes(lab, nodes, failure);
    bool valid =
        chosen &&
        ((command && *command) ||
         REFUSE(failure, "a shell is in one node; for several, write `asynet exec %s -- COMMAND`", nodes));
    int status = valid ? fan_out(lab, chosen, command, failure) : (int)failure->status;

    free(chosen);
    return status;
}

int command_exec(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    bool joined = (arguments->words.count == 1 || REFUSE(failure, "write `asynet exec NODE -- COMMAND`")) &&
                  shell_join(&lab, arguments, failure);
    int status =
        joined ? execute(&lab, arguments->words.at[0], arguments->command, failure) : (int)failure->status;

    lab_free(&lab);
    return status;
}
