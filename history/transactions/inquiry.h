/* What the parts of the search for an anomaly share. Each part is false once it has found one. */
#ifndef HISTORY_TRANSACTIONS_INQUIRY_H
#define HISTORY_TRANSACTIONS_INQUIRY_H

#include "history/transactions/anomalies.h"
#include "history/transactions/graph.h"

struct inquiry {
    const struct transactions *history;
    enum isolation isolation;
    bool *committed; /* per transaction: it is ok, or in doubt and shown by a read to have committed */
    struct dependency_graph graph;
    struct anomaly anomaly;
};

/* reads.c: the anomalies that one read shows. It also learns which transactions committed. */
bool inquiry_check_reads(struct inquiry *inquiry);
/* Of one or two transactions; `other` may be NO_INDEX. It is false. */
bool inquiry_accuse(struct inquiry *inquiry, const char *name, int32_t culprit, int32_t other,
                    const char *format, ...) PRINTF(5);

/* dependencies.c: builds the graph, from the reads that passed. */
bool inquiry_find_dependencies(struct inquiry *inquiry);

#endif
