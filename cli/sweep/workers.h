/* Workers take the runs in turn, and each sends its results down a pipe. Reading the pipes in the same turn
 * keeps the output in order, however many workers there are. */
#ifndef CLI_SWEEP_WORKERS_H
#define CLI_SWEEP_WORKERS_H

#include <sys/types.h>

#include "base/os/lines.h"
#include "cli/run/hosted.h"
#include "cli/sweep/variation.h"

struct worker {
    pid_t process; /* 0 once it has died with no run left to do */
    int pipe;
    struct lines lines;
};

/* It starts as zeros. Call sweep_workers_end() even after a failure. */
struct sweep_workers {
    const struct variation *variation;
    int64_t count;
    struct worker *at;
    struct failure *last_words; /* of each, in shared memory */
};

bool sweep_workers_start(struct sweep_workers *workers, const struct variation *variation, int64_t count,
                         struct failure *failure);
/* The runs are awaited in order. This gives the summary of one, or for one that failed its `vary`, `seed`,
 * `status` and `error`; NULL if the sweep cannot go on. `line` gets the JSON that the command asks for, to
 * free. */
json_t *sweep_workers_await(struct sweep_workers *workers, int64_t run, char **line, struct failure *failure);
void sweep_workers_end(struct sweep_workers *workers);

/* Of an algorithm, or of hosted programs. All three start as zeros, and are the caller's to free. */
bool sweep_prepare_run(struct asynet_run *run, struct setup *setup, struct session *session,
                       const struct arguments *arguments, struct failure *failure);

#endif
