/* The manual page and the shells' completions, from the tables of commands, options and algorithms. */
#ifndef CLI_OPTIONS_MANUAL_H
#define CLI_OPTIONS_MANUAL_H

void manual_print_page(void);
void manual_print_bash(void);
void manual_print_zsh(void);

#endif
