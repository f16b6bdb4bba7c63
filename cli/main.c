#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "base/os/watchdog.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/options/manual.h"
#include "drivers/guard.h"
#include "topology/generators/generate.h"
#include "views/terminal.h"

static void print_version(void)
{
    puts("asynet " ASYNET_VERSION);
}

static const struct {
    const char *option;
    void (*print)(void);
} leaflets[] = {{"--version", print_version},
                {"--manual", manual_print_page},
                {"--bash-completion", manual_print_bash},
                {"--zsh-completion", manual_print_zsh}};

static void print_overview(FILE *file)
{
    fputs("asynet runs distributed algorithms on networks of Linux namespaces, and checks their theorems.\n\n"
          "  asynet run spanning-tree -t ring:6 --delay 10ms --link 0-5:delay=200ms\n\nCommands\n",
          file);
    for (size_t i = 0; commands[i].name; i++)
        print_wrapped(file, commands[i].summary,
                      fprintf(file, "  %s %s", commands[i].name, commands[i].words), 30);
    fputs(
        "\n`asynet COMMAND --help` lists a command's options.\n"
        "`asynet --version`, --manual, --bash-completion and --zsh-completion print what they say.\n"
        "Exit status: 0 no property is violated; 1 one is; 2 bad usage or input; 3 a failure or a timeout.\n",
        file);
}

static void print_help(const struct command *command)
{
    printf("asynet %s %s%s[OPTION]...: %s\n\n", command->name, command->words, *command->words ? " " : "",
           command->summary);
    options_print_help(command->groups | GROUP_EVERY_COMMAND, stdout);
    for (size_t i = 0; command->groups & GROUP_GRAPH && generator_usage(i); i++)
        printf("%s %s:%s%s", i ? "" : "\nTopologies:\n ", generator_usage(i)->name,
               generator_usage(i)->arguments,
               !generator_usage(i + 1) ? "\n"
               : i == 6                ? "\n "
                                       : "");
}

static void tell_last_words(const struct failure *failure)
{
    report_failure(failure);
}

static int perform(const struct command *command, char **argv, struct failure *failure)
{
    struct arguments arguments = {0};
    int status = STATUS_BAD_INPUT;

    if (!arguments_parse(&arguments, argv, command->groups | GROUP_EVERY_COMMAND, failure)) {
        failure_prefix(failure, "%s", command->name);
    } else if (option_value(&arguments, OPTION_HELP)) {
        print_help(command);
        status = STATUS_OK;
    } else if (arguments.words.count && (!*command->words || strncmp(command->words, "[-- ", 4) == 0)) {
        failure_set(failure, STATUS_BAD_INPUT, "%s: \"%s\" is a word too many", command->name,
                    arguments.words.at[0]);
    } else if (arguments.command && !strstr(command->words, "--")) {
        failure_set(failure, STATUS_BAD_INPUT, "%s takes nothing after --", command->name);
    } else {
        guard_watch_process();
        watchdog_start(failure, tell_last_words);
        status = command->perform(&arguments, failure);
        watchdog_hold();
    }
    arguments_free(&arguments);
    return status;
}

static int dispatch(char **argv, struct failure *failure)
{
    bool wants_help = !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help");
    struct nearest nearest = {.typed = argv[wants_help]};

    for (size_t i = 0; i < COUNT_OF(leaflets); i++)
        if (strcmp(argv[0], leaflets[i].option) == 0) {
            leaflets[i].print();
            return STATUS_OK;
        }
    if (!nearest.typed) {
        print_overview(stdout);
        return STATUS_OK;
    }
    for (size_t i = 0; commands[i].name; i++) {
        if (strcmp(nearest.typed, commands[i].name) == 0)
            return perform(&commands[i], wants_help ? (char *[]){"--help", NULL} : argv + 1, failure);
        nearest_consider(&nearest, commands[i].name);
    }
    failure_set(failure, STATUS_BAD_INPUT,
                "there is no command \"%s\"; did you mean %s? `asynet --help` lists them", nearest.typed,
                nearest.best);
    return STATUS_BAD_INPUT;
}

/* A closed one would be given to the next file or socket that is opened, which would then be taken for it.
 * Opened only for reading, /dev/null is an empty input, and an output that fails as a closed one does. */
static bool reserve_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY) != descriptor)
            return false;
    return true;
}

int main(int argc, char **argv)
{
    static char error_buffer[BUFSIZ]; /* as the watchdog may speak from within malloc() */
    struct failure failure = {0};

    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
    if (!reserve_standard_descriptors()) {
        remark("a standard stream is closed, and /dev/null cannot stand in for it: %s", strerror(errno));
        return STATUS_FAILED;
    }
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }

    int status = dispatch(uv_setup_args(argc, argv) + 1, &failure);

    progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        remark("cannot write the output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    if (status != STATUS_OK && status == (int)failure.status)
        report_failure(&failure);
    return status;
}
