/* What --timeout covers. One that is given counts from when the algorithm is loaded until the files are
 * written. The default counts only the run and its checks, so that it never throws away a result. */
#ifndef CLI_RUN_TIME_LIMIT_H
#define CLI_RUN_TIME_LIMIT_H

#include "cli/options/options.h"
#include "engine/run/run.h"

struct time_limit {
    int64_t timeout_us, began_us; /* NEVER and 0 without --timeout */
};

/* Limits a phase that looks at no clock, and returns the time from which that counts. `is_guarded`: users'
 * code may run. */
int64_t time_limit_prepare(const char *doing, int64_t timeout_us, bool is_guarded);
/* Reads --timeout, and so limits the preparation of a network. */
bool time_limit_read(struct time_limit *limit, const struct arguments *arguments, bool is_guarded,
                     struct failure *failure);
/* The same for a run, before its setup is built. */
bool time_limit_begin(struct setup *setup, const struct asynet_algorithm *algorithm,
                      const struct arguments *arguments, struct failure *failure);
/* Once the run is prepared. */
void time_limit_follow(const struct asynet_run *run);
/* Once it has its verdicts. */
void time_limit_cover_files(const struct arguments *arguments);

#endif
