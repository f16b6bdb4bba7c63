#include "drivers/explore/walk/local/log.h"

#include "base/os/processes.h"

struct step_log *step_log_create(size_t most_bytes)
{
    struct step_log *log = shared_allocate(sizeof *log + most_bytes);

    log->most_bytes = most_bytes;
    return log;
}

void step_log_free(struct step_log *log)
{
    shared_free(log, sizeof *log + log->most_bytes);
}

void *step_log_allocate(struct step_log *log, size_t size)
{
    size_t rounded = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1),
           at = atomic_fetch_add(&log->used, rounded);

    return at + rounded <= log->most_bytes ? log->bytes + at : NULL;
}

void step_log_publish(struct step_log *log, struct logged_step *step)
{
    step->earlier = log->latest;
    while (!atomic_compare_exchange_weak(&log->latest, &step->earlier, step))
        continue;
}
