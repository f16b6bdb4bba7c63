#include "views/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/text.h"
#include "engine/values/value_json.h"

enum { PAGE_COLUMNS = 100, PROGRESS_AFTER_US = 700000, PROGRESS_EVERY_US = 100000 };

static int64_t progress_due_us;
static bool progress_is_shown;

bool wants_colour(FILE *file)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return isatty(fileno(file)) && !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void print_list(FILE *file, enum colour colour, const char *format, va_list arguments)
{
    char *text = format_text_list(format, arguments);
    bool coloured = colour != PLAIN && wants_colour(file);

    if (coloured)
        fprintf(file, "\033[%dm", colour);
    text_print(file, text);
    if (coloured)
        fputs("\033[0m", file);
    free(text);
}

void print(FILE *file, enum colour colour, const char *format, ...)
{
    va_list arguments;

    progress_clear();
    va_start(arguments, format);
    print_list(file, colour, format, arguments);
    va_end(arguments);
}

void print_wrapped(FILE *file, const char *text, int column, int indent)
{
    char *copy = format_text("%s", text), *rest = copy;

    for (char *word; (word = strsep(&rest, " "));) {
        int columns = text_columns(word);

        if (column > indent && column + 1 + columns > PAGE_COLUMNS) {
            putc('\n', file);
            column = 0;
        }

        int gap = column < indent ? indent - column : column > 0;

        print(file, PLAIN, "%*s%s", gap, "", word);
        column += gap + columns;
    }
    putc('\n', file);
    free(copy);
}

void print_json(json_t *json)
{
    progress_clear();
    json_dumpf(json, stdout, JSON_STYLE);
    putchar('\n');
    json_decref(json);
}

static void remark_list(const char *format, va_list arguments)
{
    print(stderr, DIM, "asynet: ");
    print_list(stderr, PLAIN, format, arguments);
    putc('\n', stderr);
}

void remark(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    remark_list(format, arguments);
    va_end(arguments);
}

void remark_once(const char *format, ...)
{
    static VECTOR(const char *) made;
    va_list arguments;

    for (size_t i = 0; i < made.count; i++)
        if (made.at[i] == format)
            return;
    PUSH(made, format);
    va_start(arguments, format);
    remark_list(format, arguments);
    va_end(arguments);
}

enum status report_failure(const struct failure *failure)
{
    remark("%s", failure->text);
    return failure->status;
}

bool progress_is_due(void)
{
    if (!progress_due_us)
        progress_due_us = isatty(STDERR_FILENO) ? monotonic_us() + PROGRESS_AFTER_US : NEVER;
    return progress_due_us != NEVER && monotonic_us() >= progress_due_us;
}

void progress_show(const char *format, ...)
{
    va_list arguments;

    fputs("\r\033[K", stderr);
    va_start(arguments, format);
    print_list(stderr, DIM, format, arguments);
    va_end(arguments);
    fflush(stderr);
    progress_is_shown = true;
    progress_due_us = monotonic_us() + PROGRESS_EVERY_US;
}

void progress_clear(void)
{
    if (!progress_is_shown)
        return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    progress_is_shown = false;
}
