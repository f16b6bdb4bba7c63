/* Histories in files: our own JSON Lines, and Jepsen's logs and EDN. docs/storage.md describes them. */
#ifndef HISTORY_FORMATS_FILES_H
#define HISTORY_FORMATS_FILES_H

#include <stdio.h>

#include "history/history.h"
#include "history/transactions/transactions.h"

enum { HISTORY_FORMAT = 1, HISTORY_FILE_LIMIT = 1 << 30, HISTORY_IGNORED_NAMED = 12 };

struct history_file {
    const char *name;
    const char *bytes; /* they end with a zero */
    size_t size;
    const char *initial; /* the value at the start, as the user typed it; or NULL */
};

/* What a verdict on the file does not cover. A line that is 0 stands for none. */
struct history_doubts {
    const char *ignored[HISTORY_IGNORED_NAMED]; /* members of events; they last as long as the history */
    int ignored_count;
    int unended_line;          /* the last event's, if its value may be cut short */
    int early_line, late_line; /* by their times the first ended before the second began, but not by order */
    int quoting_line;          /* the first with an operation in the middle of some message */
    bool run_unfinished;       /* the log tells of the run's beginning, and not of its end */
    bool mixes_numbers;        /* with strings of digits, where values are compared as text */
    bool mixes_words;          /* such as true, with strings, where values are compared as text */
    bool may_have_keys;        /* each value could be [key value], but nothing shows that it is */
};

/* Fills in an empty history, whatever the format. A failure begins with the file's name and the line. */
bool history_read(struct history *history, const struct history_file *file, struct history_doubts *doubts,
                  struct failure *failure);
bool transactions_read(struct transactions *transactions, const struct history_file *file,
                       struct failure *failure);
/* Their names in quotes, with commas between. */
const char *history_list_ignored(const struct history_doubts *doubts, struct arena *arena);
void history_write(const struct history *history, FILE *file);

#endif
