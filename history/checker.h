/* What the parts of the checker share. */
#ifndef HISTORY_CHECKER_H
#define HISTORY_CHECKER_H

#include "history/check.h"

enum {
    NO_OP = -1,
    UNSEEN = 0, /* the content that stands for every value that nothing in the history observes */
};

/* An operation that can matter: not one that failed, nor a read without an answer. */
struct op {
    int32_t operation; /* in the history */
    enum history_function function;
    int32_t process, key;      /* indices of texts; the process is NO_OP if no order binds the operation */
    int32_t needs, leaves;     /* contents: what a read or a cas observes, what a write or a cas stores */
    int32_t invoked, returned; /* events; one that is optional returns at HISTORY_NEVER */
    int32_t stale_before;      /* what returned before this event was overwritten before the invocation */
    int32_t next_writer;       /* the op before it that leaves the same content, or on an appended key any */
    bool admitted;             /* to the excerpt that is being made */
};

typedef VECTOR(struct op) op_list; /* in the order of invocation */
typedef VECTOR(int32_t) index_list;

/* One value of one key. The contents of a key with appends form a trie of the values observed there. */
struct content {
    const char *text; /* the value is its first `length` bytes */
    int32_t length, child, sibling;
    int32_t last_writer; /* of all ops, the start of a chain through `next_writer` */

    /* A search's own counts: of the ops that it has yet to place, and of the writers that it has placed. */
    int32_t readers, optional_readers, writers, written;
    int32_t first_reader, only_writer; /* among a search's ops, or NO_OP */
};

struct key {
    int32_t first;            /* of its contents, and the root of its trie if it has one */
    int32_t initial, current; /* contents; `current` is a search's own */
    int32_t last_writer;
    bool appended;
};

/* Keys and processes are found by the indices of their texts. A search borrows the members that are its own,
 * and prepares only those that its ops name, so a short search is cheap however long the history. */
struct checker {
    const struct history *history;
    op_list ops;
    index_list by_key; /* the ops again, those of each key together */
    VECTOR(struct content) contents;
    struct key *keys;
    int32_t *latest_of_process; /* a search's own */
    int32_t not_causal;         /* an operation that puts the history beyond the causal check, or NO_OP */

    struct history_budget budget;
    int64_t work, next_stop_work;
    int64_t allowance; /* the work at which the search in hand gives up */
    bool stopped, out_of_memory;
    struct arena arena;
};

static inline bool op_is_optional(const struct op *op)
{
    return op->returned == HISTORY_NEVER;
}

static inline bool op_observes(const struct op *op)
{
    return op->function == HISTORY_READ || op->function == HISTORY_CAS;
}

static inline bool op_overwrites(const struct op *op)
{
    return op->function == HISTORY_WRITE || op->function == HISTORY_CAS;
}

/* checker.c */
void checker_init(struct checker *checker, const struct history *history, struct history_budget budget);
void checker_free(struct checker *checker);
size_t checker_end_of_key(const struct checker *checker, size_t first); /* both index `by_key` */
/* For each of these ops, the one before it in its process that is not optional. The caller frees them. */
int32_t *checker_predecessors(struct checker *checker, const op_list *ops);
const char *checker_value(const struct checker *checker, const struct op *op); /* "" for nil */
const char *checker_describe(struct checker *checker, const struct op *op);
int32_t content_after(const struct checker *checker, int32_t content, const struct op *op);
bool content_is_prefix(const struct checker *checker, int32_t prefix, int32_t whole);

/* The budget. A search goes on while checker_spend() and checker_can_hold() are true. */
void checker_allow(struct checker *checker, int64_t work);
bool checker_spend(struct checker *checker, int64_t work);
bool checker_can_hold(struct checker *checker, size_t bytes);
bool checker_is_spent(const struct checker *checker);

struct finding {
    enum history_verdict verdict;
    size_t stuck;    /* unless it holds: the op near which the trouble seems to lie */
    const char *why; /* of a violation, if the search can tell */
};

/* order.c: is there one legal order of these ops? In real time, they must all have one key. */
struct finding find_order(struct checker *checker, const op_list *ops, bool real_time);

/* causal.c */
struct finding find_causal_order(struct checker *checker, const op_list *ops);

/* witness.c. `suspects` are ascending indices of the checker's ops. */
struct finding judge_ops(struct checker *checker, enum history_model model, const op_list *ops);
/* Keeps only the suspects about `stuck`, if these alone violate the model. */
bool narrow_suspects(struct checker *checker, enum history_model model, index_list *suspects, size_t stuck);
/* From suspects that violate the model, the result's witness and explanation. */
void name_witness(struct checker *checker, enum history_model model, index_list *suspects,
                  struct history_result *result);

#endif
