/* Histories for the checker's tests. */
#ifndef TESTS_HISTORY_SUPPORT_H
#define TESTS_HISTORY_SUPPORT_H

#include "base/numbers.h"
#include "history/check.h"
#include "tests/support.h"

static inline void add(struct history *history, struct history_event event)
{
    struct failure failure;

    if (!history_add(history, &event, &failure))
        cr_assert_fail("%s", failure.text);
}

#endif
