/* What a request's own process does. */
#ifndef CLI_STUDIO_ANSWERS_ANSWERS_H
#define CLI_STUDIO_ANSWERS_ANSWERS_H

#include "cli/studio/request.h"

/* Of the last line, and of no other. */
#define ANSWER_BEGINNING "{\"status\":"

/* Confines this process, and writes the answer's lines to CHILD_OUTPUT. */
_Noreturn void answer_and_exit(struct request *request, const struct studio *studio);

#endif
