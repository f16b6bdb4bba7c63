/* What the readers of the formats share. Whatever its format, an event becomes the same few EDN values, and
 * is then understood in one place. */
#ifndef HISTORY_FORMATS_READER_H
#define HISTORY_FORMATS_READER_H

#include "history/formats/edn.h"
#include "history/formats/files.h"

enum member { PROCESS, TYPE, FUNCTION, VALUE, KEY, TIME_NS, TIME_MS, MEMBERS };

/* How a file's values are meant. Any event may reveal it, and the file is then read again. */
struct dialect {
    bool keyed;   /* Jepsen's independent keys: each value is [key value] */
    bool json;    /* "1" is 1, since asynet itself writes every value as a string */
    bool typed;   /* JSON with more than strings and numbers, as asynet never writes: "true" is not true */
    bool appends; /* values are texts, which appends join */
};

/* The kinds that were seen, among keys or among values. */
struct kinds {
    bool number, digits; /* 1 and "1" */
    bool word, text;     /* true and "true" */
};

struct reader {
    struct edn_reader edn;
    struct history *history;
    struct history_doubts *doubts;
    struct dialect dialect;
    struct transactions *transactions; /* if the events go there, and not to the history */
    bool must_begin_again;

    int line; /* on which the event begins */
    const struct edn *members[MEMBERS];

    struct history_moment latest, latest_answered; /* invocations, by their times */
    int latest_answer_line;
    bool saw_unpaired, saw_keyed_cas, saw_plain_value;
    struct kinds keys, values;
};

/* events.c */
void reader_begin_event(struct reader *reader);
bool reader_add_members(struct reader *reader, struct failure *failure);
bool reader_add_map(struct reader *reader, const struct edn *map, struct failure *failure);
void reader_learn(struct reader *reader, bool *trait); /* of its dialect */
/* The text by which the history knows a value; NULL for nil. */
const char *reader_text(struct reader *reader, const struct edn *value);

/* log.c */
bool reader_read_log(struct reader *reader, struct failure *failure);

#endif
