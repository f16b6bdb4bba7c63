/* Handing this process over to a user's command. */
#ifndef CLI_SHELL_H
#define CLI_SHELL_H

/* Without a command, to the user's shell. The host gets this name, and `asynet` means this very program.
 * Returns only if that fails, with the status that a shell would give. */
int shell_become(const char *host, char **command);

#endif
