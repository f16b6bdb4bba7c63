/* Decides whether a history is allowed by a consistency model. docs/storage.md tells how. */
#ifndef HISTORY_CHECK_H
#define HISTORY_CHECK_H

#include "history/history.h"

/* Strongest first: each implies the next. */
enum history_model {
    HISTORY_LINEARIZABLE,
    HISTORY_SEQUENTIAL,
    HISTORY_CAUSAL, /* causal convergence; undecided but for reads and uniquely valued writes */
    HISTORY_MODELS,
};

enum history_verdict { HISTORY_HOLDS, HISTORY_VIOLATED, HISTORY_UNDECIDED };

extern const char *const history_model_names[];   /* linearizable, sequential, causal, NULL */
extern const char *const history_verdict_names[]; /* holds, violated, undecided, NULL */

/* A member that is zero sets no limit. */
struct history_budget {
    int64_t work;                /* operations looked at; the same on every machine, some 10^8 a second */
    size_t memory_bytes;         /* for what can grow faster than the history */
    bool (*stop)(void *context); /* asked about every millisecond */
    void *context;
};

struct history_result {
    enum history_verdict verdict;
    char *explanation; /* why it is violated or undecided: a clause, without a capital or a full stop */
    /* Of a violation: operations that cannot be ordered, whatever the others did, as ascending indices. If
     * the budget ends while they are being narrowed down, there are more than need be. */
    VECTOR(int32_t) witness;
    int64_t work;
};

/* A history with no operation holds. Free the result with history_result_free(). */
struct history_result history_check(const struct history *history, enum history_model model,
                                    struct history_budget budget);
void history_result_free(struct history_result *result);
/* If a violation is no more than a first read of a value that nobody had written, the index of its text. Else
 * -1. */
int32_t history_guess_initial(const struct history *history, const struct history_result *result);

#endif
