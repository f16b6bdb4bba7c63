/* What the clients have learnt from the answers of hosted programs, and what the workloads share. */
#ifndef DRIVERS_HOSTED_WORKLOADS_EVIDENCE_H
#define DRIVERS_HOSTED_WORKLOADS_EVIDENCE_H

#include <jansson.h>

#include "base/numbers.h"
#include "base/units.h"
#include "history/history.h"
#include "history/transactions/anomalies.h"

enum error_code { NOT_SUPPORTED = 10, MALFORMED = 12, NO_SUCH_KEY = 20, PRECONDITION_FAILED = 22 };

struct request {
    json_t *body; /* NULL while its client is idle */
    int32_t node, client;
    int64_t number, sent_us;
    bool final;         /* a read after the work is over */
    int64_t calm_spell; /* the number of the time without faults in which it was made, or 0 */
};

struct element {
    enum history_type outcome;
    int32_t node;
    int64_t sent_us, absent_us, seen_by; /* `absent_us`: of the last read that lacked it */
};

/* One node's answers to a round of final reads. */
struct final_reads {
    int right, wrong;
    char *shortage; /* what the latest wrong one lacked */
};

/* Of logs and transactions. A key that has had its writes gives its place to a new one. */
struct key_space {
    int64_t count, most_writes, longest_transaction;
    struct key_in_use {
        int64_t key, writes;
    } * in_use;
};

struct counter {
    int64_t lowest, highest;  /* the sums of the negative and of the positive adds that may have happened */
    int64_t acknowledged;     /* a sum too */
    VECTOR(int64_t) in_doubt; /* adds */
};

/* It starts as zeros but for the first part. */
struct evidence {
    struct random random;
    int32_t nodes;
    struct key_space keys;
    enum isolation isolation;

    int64_t now_us;
    char *flaw;                 /* the first wrong answer */
    struct final_reads *finals; /* per node */
    json_t *ids;
    VECTOR(struct element) elements;
    struct counter counter;
    struct history history;
    int64_t latest_values[2];
    struct logs *logs;
    struct transactions transactions;
};

bool request_awaits(const struct request *request, const json_t *reply);
/* Its client's name in a history: "c3 at n1". */
struct shown request_process(const struct request *request);

void evidence_blame(struct evidence *evidence, const char *format, ...) PRINTF(2);
/* "n1 answered the read at 2 s with VALUE, WHY" */
void evidence_blame_value(struct evidence *evidence, const struct request *request, const json_t *value,
                          const char *why);
/* Takes over the text, which is NULL if the final read was right. */
void evidence_judge_final(struct evidence *evidence, const struct request *request, char *shortage);
void evidence_forget_finals(struct evidence *evidence);
void evidence_free(struct evidence *evidence);

/* Half of the work, and all final requests. */
bool evidence_wants_read(struct evidence *evidence, const struct request *request);
/* A key at random. For a write, its `writes` is a value that is new to it. */
struct key_in_use evidence_draw_key(struct evidence *evidence, bool writes);
char *evidence_spell(const json_t *value); /* for the caller to free */
/* 3 and 3.0, but neither 3.5 nor "3". */
bool read_whole_number(const json_t *json, int64_t *number);

#endif
