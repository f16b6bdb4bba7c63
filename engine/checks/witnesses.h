/* What a violation points to: the nodes, messages and steps that its words name. */
#ifndef ENGINE_CHECKS_WITNESSES_H
#define ENGINE_CHECKS_WITNESSES_H

#include "engine/run/run.h"

/* The running check has made a name for this witness, which counts if a violation comes to use it. Both last
 * as long as the run's scratch memory. Returns the name. */
const char *witness_offer(struct asynet_run *run, struct witness witness, const char *name);
void witness_offer_node(struct asynet_run *run, asynet_id id, const char *name);
const char *witness_offer_mishap(struct asynet_run *run, const struct mishap *mishap);

/* Makes the verdict a violation with these words and a note of when, and finds its step and witnesses. */
void witnesses_explain(struct asynet_run *run, struct verdict *verdict, const char *words);
/* The same, for words that already say when. */
void witnesses_attach(struct asynet_run *run, struct verdict *verdict, const char *words, int64_t step);

json_t *witnesses_describe(const struct asynet_run *run, const struct verdict *verdict);

#endif
