/* Takes the records of a real run in order of time, runs each step again in the run's world, and finds the
 * end.
 *
 * Mostly the end is a count: every message sent has been delivered. Where messages may be lost, it takes two
 * roll calls. After the first, all that was sent has left; then the links empty; after the second, all that
 * came has been delivered. The rest is lost. */
#ifndef DRIVERS_REAL_AUDITOR_H
#define DRIVERS_REAL_AUDITOR_H

#include "drivers/real/journal.h"
#include "engine/run/run.h"

struct auditor_owner {
    void (*call)(void *context, int32_t process, int64_t roll_call, bool thorough);
    bool (*links_are_busy)(void *context);
    void *context;
};

struct auditor {
    struct asynet_run *run;
    struct auditor_owner owner;
    enum { AUDIT_RUNNING, AUDIT_LEAVING, AUDIT_TRAVELLING, AUDIT_ARRIVING, AUDIT_CLOSING, AUDIT_OVER } phase;
    int64_t phase_us;
    uint64_t digest;

    int32_t process_count, last_process;
    enum attendance { PRESENT, AWAITED, ABSENT /* dead, or stopped */ } * processes;
    int32_t awaited;
    int64_t roll_call;
};

void auditor_init(struct auditor *auditor, struct asynet_run *run, int32_t process_count,
                  struct auditor_owner owner);
void auditor_free(struct auditor *auditor);
void auditor_take(struct auditor *auditor, const struct record *record);

static inline bool auditor_is_done(const struct auditor *auditor)
{
    return auditor->phase == AUDIT_OVER || auditor->run->failed;
}

#endif
