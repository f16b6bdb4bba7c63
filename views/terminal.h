/* Text for people. Whatever goes through here is safe to show, even if users wrote it. */
#ifndef VIEWS_TERMINAL_H
#define VIEWS_TERMINAL_H

#include <jansson.h>
#include <stdio.h>

#include "base/failure.h"

enum colour { PLAIN = 0, BOLD = 1, DIM = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 };

/* On a terminal, unless NO_COLOR is set. */
bool wants_colour(FILE *file);
void print(FILE *file, enum colour colour, const char *format, ...) PRINTF(3);
/* A paragraph and a newline, indented, starting at the column that the line has reached. */
void print_wrapped(FILE *file, const char *text, int column, int indent);
/* One line of standard output. It takes the reference. */
void print_json(json_t *json);

/* A line on standard error. */
void remark(const char *format, ...) PRINTF(1);
/* The same, unless one with this very format was made before. */
void remark_once(const char *format, ...) PRINTF(1);
enum status report_failure(const struct failure *failure);

/* One line on standard error that rewrites itself, if that is a terminal and the job has lasted a while. */
bool progress_is_due(void);
void progress_show(const char *format, ...) PRINTF(1);
void progress_clear(void);

#endif
