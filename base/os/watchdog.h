/* Ends a process that computes on after a signal or past its time limit, so that no loop has to look for
 * either. Nothing is left behind: outputs are drafts, namespaces have no names, and children die with their
 * parent.
 *
 * Code that does look can say more, and gets a tenth of a second of processor time to do so. Waiting costs
 * none of that, and neither does a busy machine. */
#ifndef BASE_OS_WATCHDOG_H
#define BASE_OS_WATCHDOG_H

#include <stdint.h>

#include "base/failure.h"

/* Until this, and in a child until it calls this too, the others have no effect. `tell` is called in a signal
 * handler, just before the end, with `known` if that is set, and else with the watchdog's own words. */
void watchdog_start(const struct failure *known, void (*tell)(const struct failure *failure));

/* The deadline is by monotonic_us(), and the limit is how the user put it. */
void watchdog_set_limit(int64_t limit_us, int64_t deadline_us);
void watchdog_lift_limit(void);

/* `doing` follows "while". A phase that is `abrupt` ends at the deadline itself, even if it only waits. */
void watchdog_enter(const char *doing, bool abrupt);

/* Around what must not be left half done. */
void watchdog_hold(void);
void watchdog_release(void);
/* A file to remove at the end, or NULL. */
void watchdog_set_litter(const char *path);

#endif
