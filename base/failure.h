/* Why something could not be done, in words for the user, with the exit status that goes with it. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <stdbool.h>

#include "base/memory.h"

enum status { STATUS_OK, STATUS_VIOLATED, STATUS_BAD_INPUT, STATUS_FAILED };

struct failure {
    enum status status;
    char text[1024];
};

void failure_set(struct failure *failure, enum status status, const char *format, ...) PRINTF(3);
void failure_prefix(struct failure *failure, const char *format, ...) PRINTF(2);

static inline bool failure_false(void)
{
    return false;
}

/* Each is false, so that a function can end with `return REFUSE(failure, ...)`. REFUSE blames the input, FAIL
 * the system or the run, and WITHIN puts a place before a failure that is already set. */
#define REFUSE(failure, ...) (failure_set(failure, STATUS_BAD_INPUT, __VA_ARGS__), failure_false())
#define FAIL(failure, ...) (failure_set(failure, STATUS_FAILED, __VA_ARGS__), failure_false())
#define WITHIN(failure, ...) (failure_prefix(failure, __VA_ARGS__), failure_false())

#endif
