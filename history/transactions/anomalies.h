/* Looks for what a level of isolation forbids, as in Adya's thesis and in Kingsbury and Alvaro's Elle: first
 * for a read that is wrong by itself, and then for a cycle of dependencies. docs/transactions.md tells how.
 */
#ifndef HISTORY_TRANSACTIONS_ANOMALIES_H
#define HISTORY_TRANSACTIONS_ANOMALIES_H

#include "history/transactions/transactions.h"

/* Strongest first: each implies the next. */
enum isolation {
    STRICT_SERIALIZABLE,
    SERIALIZABLE,
    SNAPSHOT_ISOLATION,
    READ_COMMITTED,
    READ_UNCOMMITTED,
    ISOLATIONS
};

extern const char *const isolation_names[]; /* up to NULL */

struct culprit {
    int32_t transaction;
    const char *reason; /* in a cycle: why it comes before the next; else NULL */
};

struct anomaly {
    const char *name;        /* such as G1c; NULL if there is none */
    const char *explanation; /* a clause. Without an anomaly, it says what was checked */
    VECTOR(struct culprit) witness;
    struct arena arena;
};

/* One of the gravest kind that is there. */
struct anomaly anomaly_find(const struct transactions *history, enum isolation isolation);
void anomaly_free(struct anomaly *anomaly);

#endif
