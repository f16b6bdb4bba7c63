#include "cli/options/manual.h"

#include <string.h>

#include "algorithms/catalogue.h"
#include "cli/commands.h"
#include "cli/run/problems.h"

static bool takes(const struct command *command, const struct option_spec *option)
{
    return option_is_taken(option, command->groups | GROUP_EVERY_COMMAND);
}

static void print_roff(const char *before, const char *text)
{
    fputs(before, stdout);
    for (fputs("\\&", stdout); *text; text++)
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text == '`' ? '"' : *text);
}

static void print_commands(void)
{
    puts(".SH COMMANDS");
    for (const struct command *command = commands; command->name; command++) {
        printf(".TP\n\\fB%s\\fR", command->name);
        print_roff(" ", command->words);
        print_roff("\n", command->summary);
        fputs(".\n.br\nOptions:", stdout);
        for (const struct option_spec *option = option_specs; option < option_specs + OPTION_COUNT; option++)
            if (takes(command, option))
                print_roff(" \\-\\-", option->name);
        putchar('\n');
    }
}

void manual_print_page(void)
{
    const struct asynet_algorithm *algorithm;

    puts(
        ".TH ASYNET 1 \"\" \"asynet " ASYNET_VERSION
        "\"\n.ad l\n.nh\n.SH NAME\nasynet \\- run distributed algorithms on networks of Linux namespaces\n"
        ".SH SYNOPSIS\n\\fBasynet\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n.SH DESCRIPTION\n"
        "asynet builds a topology out of network namespaces, delays its links, and runs an algorithm on it as a process for each node.\n"
        "It shows what asynchrony did, and checks the algorithm's theorems. It needs no root, and leaves nothing behind.\n"
        "The same algorithms run on loopback, in a simulator, and under a search of schedules.\n.PP\n.EX");
    print_roff("", "asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms\n.EE\n");
    print_commands();
    puts(".SH OPTIONS");
    for (const struct option_spec *option = option_specs; option < option_specs + OPTION_COUNT; option++) {
        fputs(".TP\n", stdout);
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_roff("\\fB\\-\\-", option->name);
        print_roff("\\fR ", option->value ? option->value : "");

        struct arena arena = {0};

        print_roff("\n", option_help(option, &arena));
        arena_free(&arena);
        putchar('\n');
    }
    puts(".SH ALGORITHMS");
    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++) {
        print_roff(".TP\n\\fB", algorithm->name);
        print_roff("\\fR\n", algorithm->summary);
        putchar('\n');
    }
    puts(
        ".SH EXIT STATUS\n0: no property is violated. 1: one is. 2: bad usage or input. 3: the system or the run failed, or it timed out.\n"
        ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns colour off.\n.TP\n.BR CC \", \" CFLAGS\ncompile your own algorithm.\n"
        ".TP\n.B ASYNET_LAB\nis set inside a lab.\n.SH SEE ALSO\n.BR tc\\-netem (8),\n.BR network_namespaces (7),\nand the guides in the folder share/doc/asynet.");
}

/* Bash and zsh write `case` alike. This sets `offers` from `command`, `before` and `word`; none means files.
 */
static void print_choice_of_offers(void)
{
    const struct asynet_algorithm *algorithm;

    fputs("  case $command/$before/$word in\n    /*) offers='", stdout);
    for (const struct command *command = commands; command->name; command++)
        printf("%s ", command->name);
    puts(
        "--help --version' ;;\n    */--net/*) offers='auto netns udp sim' ;;\n    */--shaper/*) offers='auto netem builtin' ;;\n"
        "    */--routing/*) offers='fixed hops delay' ;;\n"
        "    */--channel/*) offers='reliable raw' ;;\n    */--model/*) offers='linearizable sequential causal strict-serializable serializable snapshot-isolation read-committed read-uncommitted' ;;");
    fputs("    */--problem/*) offers='", stdout);
    for (const struct problem *problem = standard_problems; problem->name; problem++)
        printf("%s ", problem->name);
    puts("' ;;");
    for (const struct command *command = commands; command->name; command++) {
        printf("    %s/*/-*) offers='", command->name);
        for (const struct option_spec *option = option_specs; option < option_specs + OPTION_COUNT; option++)
            if (takes(command, option))
                printf("--%s ", option->name);
        puts("' ;;");
    }
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(command->words, "ALGORITHM") == 0)
            printf("%s%s/%s/*", command == commands ? "    " : " | ", command->name, command->name);
    fputs(") offers='", stdout);
    for (size_t i = 0; (algorithm = catalogue_at(i, NULL)); i++)
        printf("%s ", algorithm->name);
    puts("' ;;\n  esac");
}

void manual_print_bash(void)
{
    puts(
        "_asynet() {\n  local command='' before=$3 word=$2 offers=''\n  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}");
    print_choice_of_offers();
    puts(
        "  mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$word\")\n}\ncomplete -o default -F _asynet asynet");
}

void manual_print_zsh(void)
{
    puts(
        "#compdef asynet\n  local command='' before=${words[CURRENT-1]} word=${words[CURRENT]} offers=''\n  ((CURRENT > 2)) && command=${words[2]}");
    print_choice_of_offers();
    puts("  compadd -- ${=offers} || _files");
}
