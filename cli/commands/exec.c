#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/shell.h"
#include "netns/lab.h"

static bool find_node(const struct lab *lab, const char *name, int32_t *node, struct failure *failure)
{
    char *copy = format_text("%s", name);
    bool found = topology_parse_node(&lab->topology, copy, node, failure);

    for (int32_t other = 0; !found && other < lab->topology.node_count; other++)
        if ((found = strcasecmp(name, lab->board->nodes[other].host) == 0))
            *node = other;
    free(copy);
    return found;
}

int command_exec(const struct arguments *arguments, struct failure *failure)
{
    struct lab lab = {0};
    int32_t node;
    bool entered = (arguments->words.count == 1 || REFUSE(failure, "write `asynet exec NODE -- COMMAND`")) &&
                   lab_join(&lab, failure) && find_node(&lab, arguments->words.at[0], &node, failure) &&
                   fabric_enter(&lab.fabric, node, failure);

    int status =
        entered ? shell_become(lab.board->nodes[node].host, arguments->command) : (int)failure->status;

    lab_free(&lab);
    return status;
}
