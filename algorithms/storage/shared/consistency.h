/* Which consistency models a store's run has met, as found by a search of its history. */
#ifndef ALGORITHMS_STORAGE_SHARED_CONSISTENCY_H
#define ALGORITHMS_STORAGE_SHARED_CONSISTENCY_H

#include "algorithms/storage/history.h"

enum { EXPLANATION_BYTES = 512 };

struct storage_finding {
    enum history_verdict verdict;
    char explanation[EXPLANATION_BYTES];
    ASYNET_LIST(int32_t) witness;
};

static const struct asynet_record finding_record =
    ASYNET_RECORD(struct storage_finding, ASYNET_FIELD(struct storage_finding, verdict, ASYNET_INT),
                  ASYNET_FIELD(struct storage_finding, explanation, ASYNET_TEXT),
                  ASYNET_LIST_OF(struct storage_finding, witness, ASYNET_INT));

/* At the end of a run. The search is made once. */
const struct storage_finding *storage_finding(struct asynet_run *run, enum history_model model);

/* The property that the run meets this model. It does not apply unless the store claims to. */
void storage_check_model(struct asynet_run *run, enum history_model model, bool claimed);

#endif
