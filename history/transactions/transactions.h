/* A history of transactions over registers or over lists. No value is written to a key twice, so a read names
 * the transaction that it read from. Events are added in the order of real time. */
#ifndef HISTORY_TRANSACTIONS_TRANSACTIONS_H
#define HISTORY_TRANSACTIONS_TRANSACTIONS_H

#include <jansson.h>

#include "history/formats/edn.h"
#include "history/history.h"

enum { NO_INDEX = -1 };

enum datatype { DATATYPE_UNSEEN, DATATYPE_REGISTERS, DATATYPE_LISTS };

/* A value of one key, or an element of its list. */
struct version {
    const char *text;
    int32_t key;
    int32_t writer;      /* NO_INDEX if it was only read */
    int32_t previous;    /* its writer's write to this key before it, or NO_INDEX */
    bool is_overwritten; /* by its own writer */
};

struct transaction_step {
    bool writes;
    int32_t key;
    int32_t first, count; /* in `mentions`: the version written, or those read, of which nil has none */
};

struct transaction {
    const char *process;
    enum history_type outcome; /* only if it is ok are its reads known */
    int32_t first_step, step_count;
    struct history_moment invoked, completed;
};

struct transaction_key {
    const char *text;
    json_t *versions;   /* their indices, by text */
    int32_t last_write; /* a version, or NO_INDEX */
};

/* It starts as zeros. */
struct transactions {
    enum datatype datatype;
    VECTOR(struct transaction) all; /* in the order of their invocations */
    VECTOR(struct transaction_step) steps;
    VECTOR(int32_t) mentions;
    VECTOR(struct version) versions;
    VECTOR(struct transaction_key) keys;
    int32_t event_count;
    bool has_only_ends; /* no invocations, as in Elle's examples, and so no order of real time */
    struct history_moment latest_end; /* by its time */
    int32_t early_line;         /* the first that begins a transaction after a line with a later end; or 0 */
    json_t *key_indices, *open; /* by text, and by process */
    struct arena arena;
};

struct transaction_event {
    enum history_type type;
    const char *process;
    const struct edn *steps; /* as [[:r 1 nil] [:append 2 7]]; of a completion, they count only if it is ok */
    int32_t line;
    int64_t time_us;
};

/* The caller adds the event's place to a failure. A completion that is refused leaves its transaction in
 * doubt. */
bool transactions_add(struct transactions *history, const struct transaction_event *event,
                      struct failure *failure);
void transactions_free(struct transactions *history);

/* "T3, by process 1: r 1 [7 8], append 2 9". Long ones are cut short. */
const char *transaction_describe(const struct transactions *history, const struct transaction *transaction,
                                 struct arena *arena);
/* nil, 7 or [7 8] */
const char *transaction_describe_value(const struct transactions *history,
                                       const struct transaction_step *step, struct arena *arena);

static inline const struct version *step_version(const struct transactions *history,
                                                 const struct transaction_step *step, int32_t index)
{
    return &history->versions.at[history->mentions.at[step->first + index]];
}

#define FOR_EACH_STEP(step, history, transaction)                                                        \
    for (const struct transaction_step *(step) =                                                         \
             (transaction)->step_count ? &(history)->steps.at[(transaction)->first_step] : NULL;         \
         (step) && (step) < (history)->steps.at + (transaction)->first_step + (transaction)->step_count; \
         (step)++)

#endif
