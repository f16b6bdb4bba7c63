/* A function for each kind of request, as docs/studio-protocol.md describes them. Each adds its members to
 * the reply, and is false after a failure. */
#ifndef CLI_STUDIO_ANSWERS_KINDS_H
#define CLI_STUDIO_ANSWERS_KINDS_H

#include "cli/studio/answers/reply.h"

bool answer_catalogue(struct reply *reply);
bool answer_explain(struct reply *reply);

bool answer_network(struct reply *reply);
/* To an answer that failed, so that the page still has something to draw and to edit. */
void add_network_if_any(struct reply *reply);

/* `run` and `choose` also answer `page`. */
bool answer_run(struct reply *reply);
bool answer_real(struct reply *reply);
bool answer_outcomes(struct reply *reply);

bool answer_choose(struct reply *reply);
bool answer_search(struct reply *reply);

#endif
