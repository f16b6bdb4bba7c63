/* Users' text: splitting it, matching it, and showing it safely. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/failure.h"

/* Cuts `*rest` at the first of `separators` that is outside double quotes, in place, and returns the trimmed
 * piece before it. After the last piece `*rest` is NULL, and NULL comes back. */
char *text_split(char **rest, const char *separators);
char *text_trim(char *text);
/* Takes the double quotes off a quoted text, in place. Within them, "" stands for one. */
char *text_unquote(char *text);
/* The reverse, for a text that holds any of `special`. */
const char *text_quote(struct arena *arena, const char *text, const char *special);
const char *text_shell_quote(struct arena *arena, const char *text);

/* For XML and HTML, in text or in a quoted attribute. Control characters become spaces, and what XML
 * cannot hold becomes U+FFFD. */
const char *text_markup(struct arena *arena, const char *text);
/* A cell of a CSV file, which a spreadsheet will not take for a formula. */
const char *text_cell(struct arena *arena, const char *text);
/* For the inside of a quoted label in DOT. */
const char *text_dot_label(struct arena *arena, const char *text);
/* Where the text begins, after any byte-order mark. */
char *text_skip_mark(char *text);
/* The index of `word` in a list that ends with NULL, in any letter case, or -1. */
int text_find(const char *word, const char *const *words);
#define TEXT_IS_ANY(word, ...) (text_find(word, (const char *const[]){__VA_ARGS__, NULL}) >= 0)

int text_columns(const char *text);
/* Writes to a terminal, with a ? for each control character but the newline, and for each that changes the
 * direction of writing. */
void text_print(FILE *file, const char *text);

/* Finds the candidate that a mistyped word was most likely meant to be. Start with {.typed = word}. */
struct nearest {
    const char *typed, *best;
    size_t distance;
};

void nearest_consider(struct nearest *nearest, const char *candidate);

#endif
