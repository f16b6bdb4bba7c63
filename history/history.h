/* A history: what concurrent processes asked of a register or a key-value map, and what they were told.
 *
 * Events are added in the order of real time. That order alone counts; times and lines are only for showing.
 * A register starts as nil, unless the history has another initial value. So does each key of a map, where
 * nil and "" are the same value. */
#ifndef HISTORY_HISTORY_H
#define HISTORY_HISTORY_H

#include <stdint.h>

#include "base/failure.h"

enum history_function { HISTORY_READ, HISTORY_WRITE, HISTORY_CAS, HISTORY_APPEND };

enum history_type {
    HISTORY_INVOKE,
    HISTORY_OK,
    HISTORY_FAIL,    /* it had no effect; so ends a compare-and-set that found another value */
    HISTORY_UNKNOWN, /* it may take effect at any later time or never, as may one that never ends */
};

extern const char *const history_function_names[]; /* read, write, cas, append, NULL */
extern const char *const history_type_names[];     /* invoke, ok, fail, unknown, NULL */

/* A completion belongs to its process's open invocation. Of its texts, only the process and the value of a
 * read that is ok are used; a key, if it has one, must be the invocation's. */
struct history_event {
    enum history_type type;
    enum history_function function;
    const char *process;
    const char *key;      /* NULL for the register */
    const char *value;    /* read, written, set or appended; NULL for nil */
    const char *expected; /* by a compare-and-set; NULL for nil */
    bool timed;
    int64_t time_us;
    int32_t line; /* in its file, from 1; or 0 */
};

struct history_moment {
    int32_t event; /* its index, or HISTORY_NEVER */
    int32_t line;
    int64_t time_us; /* or HISTORY_NO_TIME */
};

/* An operation's times alone. */
struct history_span {
    int64_t invoked_us, length_us;
    enum history_type outcome;
};

#define HISTORY_NEVER INT32_MAX
#define HISTORY_NO_TIME INT64_MIN

struct history_operation {
    enum history_function function;
    enum history_type outcome;             /* HISTORY_UNKNOWN while it is open */
    int32_t process, key, value, expected; /* indices of texts */
    struct history_moment invoked, completed;
};

struct history_text {
    const char *text;
    uint32_t hash;
    int32_t open; /* the open operation of the process with this name, or -1 */
};

/* It starts as zeros, and only the functions below change it, but for `spelled`. */
struct history {
    VECTOR(struct history_operation) operations; /* in the order of their invocations */
    VECTOR(int32_t) events;                      /* the operation of each */
    VECTOR(struct history_text) texts;           /* each once; the first is nil */
    int32_t *slots;                              /* a hash table of texts */
    size_t slot_count;
    int32_t initial; /* the index of a text */
    bool spelled;    /* values and keys are EDN, in which a string has its quotes */
    struct arena arena;
};

/* Copies the event. Refuses a completion that matches no invocation, an invocation by a process that has one
 * open, and an append to the register. The caller adds the event's place to the failure. */
bool history_add(struct history *history, const struct history_event *event, struct failure *failure);
void history_set_initial(struct history *history, const char *value); /* of the register and of every key */
void history_free(struct history *history);

/* What this key, or the register, holds at the start. Both are indices of texts. */
int32_t history_initial(const struct history *history, int32_t key);
const char *history_text(const struct history *history, int32_t index); /* NULL for nil */
/* An event as history_add() takes it, with the texts of its operation. */
struct history_event history_event_at(const struct history *history, size_t index);

bool history_is_number(const char *text);
/* nil, 7 or "seven". A long one is cut short. */
const char *history_describe_value(const struct history *history, int32_t value, struct arena *arena);
/* "process 3", or "alice": a name that is a number needs the noun. */
const char *history_describe_process(const struct history *history, int32_t process, struct arena *arena);
/* "alice writes x = 1", "process 3 reads nil". Long texts are cut short. */
const char *history_describe(const struct history *history, const struct history_operation *operation,
                             struct arena *arena);

#endif
