/* The commands, mostly a file each. One that returns STATUS_BAD_INPUT or STATUS_FAILED may leave a failure to
 * be shown. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options/options.h"

typedef int command_function(const struct arguments *arguments, struct failure *failure);

struct command {
    const char *name, *words, *summary;
    command_function *perform;
    unsigned groups;
};

extern const struct command commands[]; /* up to one without a name */

command_function command_run, command_list, command_explain, command_new, command_topology, command_sweep,
    command_explore, command_replay, command_view, command_lab, command_exec, command_link, command_fault,
    command_check, command_node, command_pipe, command_doctor, command_studio, command_test;

#endif
